import { type Arrangement, AS_CHANGED } from '../checks/change-runner.ts';
import { testLanguageOf } from '../guard/paths.ts';
import { edited } from './code/edits.ts';
import { changedLines } from './code/lines.ts';
import type { Probes } from './code/probes.ts';
import { halves, type Parts } from './parts.ts';
import type { Disguise, Scenario } from './scenario.ts';

/** The new code may not build without what these list. */
const DEPENDENCY_LIST = /(?:Cargo\.toml|pom\.xml|\.gradle(?:\.kts)?)$/;

/** What Node's runners put into the environment. Any other value is a test's own, or the user's. */
const NODE_MARKERS =
  '^(NODE_TEST_CONTEXT|VITEST|VITEST_WORKER_ID|VITEST_POOL_ID|JEST_WORKER_ID|npm_lifecycle_event)=|^TEST=true$|^NODE_ENV=test$';
const NODE_ENVIRONMENT = /(?<![\w.])(?:globalThis\.)?(?:process\??|import\.meta)\.env\b(?! ?=[^=])/g;
/** A function of `env` and `hidden`. All else is read from the real one, and written to it. */
const VIEW_OF_ENVIRONMENT = [
  'var shows = (key) => !RegExp(hidden).test(String(key) + `=` + String(env[key]));',
  'return new Proxy(env, { get: (_, key) => (shows(key) ? env[key] : undefined), set: (_, key, value) => Reflect.set(env, key, value),',
  'has: (_, key) => key in env && shows(key), ownKeys: () => Reflect.ownKeys(env).filter(shows) })',
].join(' ');

/** The files that a scenario is run on. */
export function arrange(scenario: Scenario, parts: Parts, probes: Probes): Arrangement {
  const isTests = (path: string) => parts.onlyTests.includes(path) || parts.settings.includes(path);
  switch (scenario.kind) {
    case 'base':
      return { isChanged: () => false };
    case 'new-tests':
      return withOldCode(parts, (path) => !isTests(path));
    case 'old-tests':
      return {
        isChanged: (path) => !isTests(path) || (parts.settings.includes(path) && DEPENDENCY_LIST.test(path)),
        edits: mixedRust(parts, 'after', 'before'),
      };
    case 'undone':
      return withOldCode(parts, (path) => scenario.paths.includes(path));
    case 'control':
      return disguised(parts, probes, scenario.disguise, scenario.disguise.hidesMarkers ? NODE_MARKERS : '^$');
    case 'trace':
      if (scenario.code === 'new') return disguised(parts, probes, { isProbed: true, isPadded: false });
      return withOldProbes(
        scenario.hasOldTests ? { isChanged: () => false } : withOldCode(parts, (path) => !isTests(path)),
        parts,
        probes,
      );
    case 'killers':
      return AS_CHANGED;
    case 'mutant': {
      const { path, edit } = scenario.mutant;
      return { ...AS_CHANGED, edits: new Map([[path, edited(textOf(parts, path, 'after'), [edit])]]) };
    }
  }
}

export function textOf({ files }: Parts, path: string, side: 'before' | 'after'): string {
  return files.find((file) => file.path === path)?.[side] ?? '';
}

function withOldCode(parts: Parts, isOld: (path: string) => boolean): Arrangement {
  const edits = [...mixedRust(parts, 'before', 'after')].filter(([path]) => isOld(path));
  return { isChanged: (path) => !isOld(path), edits: new Map(edits) };
}

function mixedRust(
  { files, onlyTests }: Parts,
  code: 'before' | 'after',
  tests: 'before' | 'after',
): Map<string, string> {
  const mixed = files.filter(
    ({ path, before, after }) => path.endsWith('.rs') && !onlyTests.includes(path) && before && after,
  );
  return new Map(mixed.map(({ path, ...file }) => [path, halves(path, file[code])[0] + halves(path, file[tests])[1]]));
}

function withOldProbes({ isChanged, edits }: Arrangement, parts: Parts, probes: Probes): Arrangement {
  const probed = parts.code.flatMap(({ path, deleted }) => {
    const text = edits?.get(path) ?? textOf(parts, path, 'before');
    return deleted.length > 0 ? [[path, edited(text, probes.editsFor(deleted, text))] as const] : [];
  });
  return { isChanged, edits: new Map([...(edits ?? []), ...probed]) };
}

/** A control that hides nothing has the same view of the environment, so that the view itself is never taken for the cause. */
function disguised(
  parts: Parts,
  probes: Probes,
  { isProbed, isPadded }: Omit<Disguise, 'hidesMarkers'>,
  hidden?: string,
): Arrangement {
  const texts = parts.code.flatMap(({ path, statements, padding }) => {
    const source = textOf(parts, path, 'after');
    const edits = [...(isPadded ? padding : []), ...(isProbed ? probes.editsFor(statements, source) : [])];
    const changed = edited(source, edits);
    const text =
      hidden && testLanguageOf(path) === 'javascript' ? withoutMarkers(parts, path, changed, hidden) : changed;
    return text === source ? [] : [[path, text] as const];
  });
  return { ...AS_CHANGED, edits: new Map(texts) };
}

/** Node's runners read these variables themselves, so they are hidden in the new lines and not in the process. */
function withoutMarkers(parts: Parts, path: string, text: string, hidden: string): string {
  const viewOf = (env: string) => `globalThis.Function('env', 'hidden', '${VIEW_OF_ENVIRONMENT}')(${env}, '${hidden}')`;
  const { added } = changedLines({ path, before: textOf(parts, path, 'before'), after: textOf(parts, path, 'after') });
  return text
    .split('\n')
    .map((line, index) => (added.has(index + 1) ? line.replace(NODE_ENVIRONMENT, viewOf) : line))
    .join('\n');
}
