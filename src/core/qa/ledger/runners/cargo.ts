import { dirname, join } from 'node:path';
import { groupBy } from '../../../text/group.ts';
import { isWithin } from '../../../text/paths.ts';
import { ENDED_EARLY, type Reported, type RunFolder, type Runner } from '../runner.ts';

const PROGRAM = /^ +(?:Running (?:unittests )?(\S+) \(.*\/([\w-]+)-[\da-f]+\)|Doc-tests (\S+))/;
const RESULT = /^test (.+?)(?: - should panic| - compile(?: fail)?)? \.\.\. (.*)/;
const STATUSES: Record<string, Reported['status']> = { ok: 'passed', FAILED: 'failed', ignored: 'skipped' };

/** The lines of Rust's own test harness, which on a stable toolchain has no other report. */
export const cargo: Runner = {
  name: 'cargo',
  read(report, site) {
    const locate = rustLocator(site);
    const unbuilt = [...report.matchAll(/^error: could not compile `([^`]+)`.*/gm)].map(
      ([message, crate]): Reported => ({ file: locate(crate ?? '', '').file, name: '', status: 'failed', message }),
    );
    const programs = report.split(/^(?= +(?:Running|Doc-tests) )/m).filter((part) => PROGRAM.test(part));
    const tests = programs.flatMap((part) => {
      const [, entry, program = ''] = PROGRAM.exec(part) ?? [];
      const target = targetOf(entry ?? '', program);
      return resultsIn(part).map(({ name, ...test }): Reported => {
        const [, file, item = '', line] = /^(\S+) - (.*?) ?\(line (\d+)\)$/.exec(name) ?? [];
        if (!file) return { ...test, ...locate(program, name, entry), name, selector: name, target };
        const doctest = { name: `doctest ${item}`.trim(), selector: item || file, target: '--doc', isInline: true };
        return { ...test, ...doctest, file, line: Number(line) };
      });
    });
    const isCutShort = programs.some((part) => /^running \d/m.test(part) && !/^test result: /m.test(part));
    return { tests: [...unbuilt, ...tests], flaws: isCutShort ? [ENDED_EARLY] : [] };
  },
};

/** A program's file has `_` where its target may have `-`. */
function targetOf(entry: string, program: string): string | undefined {
  if (entry.startsWith('tests/')) return `--test=${program.replaceAll('_', '?')}`;
  return entry === 'src/lib.rs' ? '--lib' : /^src\/(?:main\.rs|bin\/)/.test(entry) ? '--bins' : undefined;
}

function resultsIn(output: string): Reported[] {
  const said = new Map(
    output
      .split(/^(?=---- |failures:$)/m)
      .map((part) => [/^---- (.+) stdout ----/.exec(part)?.[1], part.replace(/.*/, '').trim()]),
  );
  // With --nocapture, a test's output stands between its name and its result.
  return output.split(/^(?=test (?!result: ))/m).flatMap((part) => {
    const [, name, rest = ''] = RESULT.exec(part) ?? [];
    const status = STATUSES[/^(?:ok$|FAILED|ignored)/.exec(rest)?.[0] ?? /^(?:ok|FAILED)$/m.exec(part)?.[0] ?? ''];
    return name && status ? { name, status, message: said.get(name), trace: said.get(name) } : [];
  });
}

/** Gives a function that finds a test's file, from its program's name, its path in the crate and the crate's entry. */
export function rustLocator({ checkout, cwd }: RunFolder) {
  const sources = checkout.files.filter((path) => path.endsWith('.rs') && isWithin(cwd, path));
  const functions = sources.flatMap((path) =>
    [...checkout.read(path).matchAll(/\bfn (\w+)/g)].map(([, name]) => ({ name, path })),
  );
  const homes = groupBy(functions, ({ name }) => name);
  const crates = new Map(
    checkout.named('Cargo.toml').map((path) => {
      const name = /^name\s*=\s*"([^"]+)/m.exec(checkout.read(path))?.[1];
      return [name?.replaceAll('-', '_'), dirname(path)];
    }),
  );
  return (program: string, test: string, entry = 'src/lib.rs'): Pick<Reported, 'file' | 'line'> => {
    const modules = test.split('::');
    const leaf = modules.pop();
    const crate = crates.get(program.replaceAll('-', '_'));
    const likeness = (path: string) =>
      (crate && isWithin(crate, path) ? 8 : 0) +
      (`/${path}`.includes(`/${dirname(entry)}/`) ? 4 : 0) +
      2 * modules.filter((name) => path.split(/[/.]/).includes(name)).length +
      (path.endsWith(entry) ? 1 : 0);
    const candidates = homes.get(leaf)?.map(({ path }) => path) ?? sources.filter((path) => path.endsWith(entry));
    const [file] = candidates.sort((a, b) => likeness(b) - likeness(a));
    return file ? { file: join(checkout.folder, file), line: checkout.lineOf(file, `fn ${leaf}(`) } : {};
  };
}
