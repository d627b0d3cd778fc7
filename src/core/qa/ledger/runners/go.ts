import { dirname, join, relative } from 'node:path';
import * as z from 'zod/mini';
import { groupBy } from '../../../text/group.ts';
import { parseJson } from '../../../text/json.ts';
import { foldersAround, isWithin } from '../../../text/paths.ts';
import { SECOND } from '../../../text/units.ts';
import type { Project } from '../../projects/project.ts';
import { ENDED_EARLY, type Reading, type Reported, type Runner } from '../runner.ts';

const eventSchema = z.object({
  Action: z.string(),
  Package: z.optional(z.string()),
  ImportPath: z.optional(z.string()),
  Test: z.optional(z.string()),
  Output: z.optional(z.string()),
  Elapsed: z.optional(z.number()),
  FailedBuild: z.optional(z.string()),
});
type GoEvent = z.output<typeof eventSchema>;

const STATUSES: Record<string, Reported['status']> = { pass: 'passed', fail: 'failed', skip: 'skipped' };

/** The events of `go test -json`, as `go doc cmd/test2json` describes them. */
export const go: Runner = {
  name: 'go',
  read(report, { checkout }) {
    const events = report.split('\n').flatMap((line) => eventSchema.safeParse(parseJson(line)).data ?? []);
    const builds = groupBy(events, ({ ImportPath }) => ImportPath);
    const readings = [...groupBy(events, ({ Package }) => Package)].flatMap(([name, own]) =>
      name ? readPackage(own, folderOf(checkout, name), checkout, builds) : [],
    );
    return { tests: readings.flatMap(({ tests }) => tests), flaws: readings.flatMap(({ flaws }) => flaws) };
  },
};

function readPackage(
  events: GoEvent[],
  folder: string,
  checkout: Project,
  builds: Map<string | undefined, GoEvent[]>,
): Reading {
  const byTest = groupBy(events, ({ Test }) => Test ?? '');
  const sources = checkout.files.filter((path) => path.endsWith('_test.go') && dirname(path) === folder);
  const homes = new Map(
    sources.flatMap((path) => [...checkout.read(path).matchAll(/^func (\w+)\(/gm)].map(([, name]) => [name, path])),
  );
  const all = [...byTest].flatMap(([name, own]) => {
    if (!name) return [];
    const [selector = name] = name.split('/');
    const file = homes.get(selector);
    const line = file && checkout.lineOf(file, `func ${selector}(`);
    return { ...outcomeOf(own), name, selector, file: join(checkout.folder, file ?? folder), line: line || undefined };
  });
  const parents = new Set(all.flatMap(({ name }) => foldersAround(name).slice(1)));
  // A test with subtests is only their sum, unless it has a complaint of its own.
  const tests: Reported[] = all.flatMap(({ status = 'failed', ...test }) =>
    parents.has(test.name) && test.complaints.length === 0 ? [] : { ...test, status },
  );
  const whole = byTest.get('') ?? [];
  const build = whole.find(({ FailedBuild }) => FailedBuild)?.FailedBuild;
  if (outcomeOf(whole).status === 'failed' && !tests.some(({ status }) => status === 'failed')) {
    const failure = outcomeOf([...(build ? (builds.get(build) ?? []) : []), ...whole]);
    tests.push({ ...failure, file: join(checkout.folder, folder), name: '', status: 'failed' });
  }
  return { tests, flaws: all.every(({ status }) => status) && outcomeOf(whole).status ? [] : [ENDED_EARLY] };
}

function outcomeOf(events: readonly GoEvent[]) {
  const ending = events.findLast(({ Action }) => Action in STATUSES);
  const lines = events.flatMap(({ Output = '' }) => (/^\s*(?:--- |FAIL\b|# |$)/.test(Output) ? [] : Output.trim()));
  const complaints = lines.flatMap((line) => /^(?:\S+\.go:[\d:]+ |panic: )(.*)/.exec(line)?.[1] ?? []);
  const said = lines.join('\n');
  return {
    status: ending && STATUSES[ending.Action],
    ms: (ending?.Elapsed ?? 0) * SECOND,
    message: said,
    trace: said,
    complaints,
  };
}

function folderOf(checkout: Project, importPath: string): string {
  const modules = checkout.named('go.mod').map((path) => ({
    folder: dirname(path),
    name: /^module\s+"?([^\s"]+)/m.exec(checkout.read(path))?.[1] ?? '',
  }));
  const [owner] = modules
    .filter(({ name }) => isWithin(name, importPath))
    .sort((a, b) => b.name.length - a.name.length);
  return owner ? join(owner.folder, relative(owner.name, importPath)) : importPath;
}
