import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { errorMessage } from '../../errors.ts';
import { isFile, readText } from '../../text/files.ts';
import { matchesAny } from '../../text/glob.ts';
import { oneLine } from '../../text/printable.ts';
import { MB } from '../../text/units.ts';
import { identified } from './identity.ts';
import { journalOf } from './journal.ts';
import { junit } from './junit.ts';
import type { Ledger } from './ledger.ts';
import { toResult } from './locate.ts';
import type { Reading, RunFolder, Runner } from './runner.ts';
import { cargo } from './runners/cargo.ts';
import { ctest } from './runners/ctest.ts';
import { dotnet } from './runners/dotnet.ts';
import { go } from './runners/go.ts';
import { jest } from './runners/jest.ts';
import { gradle, maven } from './runners/jvm.ts';
import { nextest } from './runners/nextest.ts';
import { phpunit } from './runners/phpunit.ts';

const MAX_REPORT_BYTES = 64 * MB;

const RUNNERS: readonly Runner[] = [
  ...['pytest', 'unittest', 'node', 'vitest', 'mocha', 'rspec', 'minitest'].map(journalOf),
  jest,
  go,
  cargo,
  nextest,
  maven,
  gradle,
  phpunit,
  dotnet,
  ctest,
];

/** Notes the reports that lie in the project before a check, so that only those that it writes are read after it. */
export class Reports {
  private readonly before: Set<string>;

  constructor(
    private readonly site: RunFolder,
    /** Where the reporters write. */
    private readonly folder: string,
    /** The check's own glob for its JUnit files. */
    private readonly results: string | undefined,
  ) {
    this.before = new Set(this.inProject().map(({ path }) => stampOf(path)));
  }

  /** Undefined if no runner has reported. */
  read(): Ledger | undefined {
    const fresh = this.inProject().filter(({ path }) => !this.before.has(stampOf(path)));
    if (this.results !== undefined && fresh.length === 0)
      return { tests: [], flaws: [`it did not write its results, ${this.results}`] };
    const reported = filesIn(this.folder).flatMap((path) =>
      RUNNERS.filter(({ name }) => basename(path).startsWith(`${name}-`)).map((runner) => ({ runner, path })),
    );
    const reports = this.results === undefined ? [...reported, ...fresh] : fresh;
    if (reports.length === 0) return undefined;
    const readings = reports.map(({ runner, path }) => ({ runner: runner.name, ...this.readOne(runner, path) }));
    const tests = readings.flatMap(({ runner, tests }) => tests.map((test) => toResult(runner, test, this.site)));
    return { tests: identified(tests), flaws: [...new Set(readings.flatMap(({ flaws }) => flaws))] };
  }

  private readOne(runner: Runner, path: string): Reading {
    try {
      return runner.read(readText(path, MAX_REPORT_BYTES) ?? '', this.site);
    } catch (error) {
      const name = path.startsWith(this.folder) ? `${runner.name}'s report` : relative(this.site.checkout.folder, path);
      return {
        tests: [],
        flaws: [`${name} is cut off or malformed: ${oneLine(errorMessage(error).split('\n')[0] ?? '', 200)}`],
      };
    }
  }

  private inProject(): { runner: Runner; path: string }[] {
    const { site, results } = this;
    const { folder } = site.checkout;
    if (results === undefined) {
      return RUNNERS.flatMap((runner) =>
        (runner.folders?.(site) ?? [])
          .flatMap((each) => filesIn(join(folder, each)))
          .flatMap((path) => (/\/TEST-[^/]*\.xml$/.test(path) ? { runner, path } : [])),
      );
    }
    // People write it from the check's folder, or from the checkout's top.
    const globs = [...new Set([resolve(folder, site.cwd, results), resolve(folder, results)])];
    const found = globs.flatMap((glob) =>
      isFile(glob)
        ? [glob]
        : filesIn(glob.replace(/\/[^/]*[*?{].*/, '')).filter(
            (path) => path.endsWith('.xml') && matchesAny([glob.slice(1)], path.slice(1)),
          ),
    );
    return [...new Set(found)].map((path) => ({ runner: junit, path }));
  }
}

function filesIn(folder: string): string[] {
  if (!existsSync(folder) || isFile(folder)) return [];
  return readdirSync(folder, { withFileTypes: true })
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      if (!entry.isDirectory()) return join(folder, entry.name);
      return /^(?:node_modules|\.git|\.venv)$/.test(entry.name) ? [] : filesIn(join(folder, entry.name));
    });
}

function stampOf(path: string): string {
  const { mtimeNs, size } = lstatSync(path, { bigint: true });
  return `${path} ${mtimeNs} ${size}`;
}
