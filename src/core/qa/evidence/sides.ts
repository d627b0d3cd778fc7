import { normalize } from 'node:path';
import { testFilesGiven } from '../../change/test-files.ts';
import type { Check } from '../checks/check.ts';
import type { Arrangement } from '../checks/change-runner.ts';
import type { ChangedFile } from '../../change/change.ts';
import { gateFileOf } from '../guard/settings/files.ts';
import type { TestResult } from '../ledger/ledger.ts';
import { changedLines } from './lines.ts';

const RUST_TEST_MODULE = /^[ \t]*#\[cfg\(test\)\]\s*(?:pub )?mod \w+ \{/m;
/** The new code may not build without what these list. */
const DEPENDENCY_LIST = /(?:Cargo\.toml|pom\.xml|\.gradle(?:\.kts)?)$/;

/** Tells the tests in a change from the code that they test, so that either can be run without the other. */
export class Sides {
  /** The changed files that are neither tests nor their settings, with Rust's own tests cut off. */
  readonly product: ChangedFile[];
  /** The changed files that hold tests, or their set-up or data. */
  readonly tests: string[];
  readonly settings: string[];
  /** The files that are tests throughout. */
  private readonly apart: ReadonlySet<string>;

  constructor(
    changed: readonly string[],
    readonly files: readonly ChangedFile[],
    checks: readonly Check[],
    ran: readonly TestResult[],
  ) {
    const isTestFile = testFilesGiven(ran);
    // A script that a check runs is a part of the check.
    const scripts = checks.flatMap(
      ({ command }) => /^(?:\w*sh|node|python3?|ruby) +(\S+)|^\.\/(\S+)/.exec(command)?.slice(1) ?? [],
    );
    const isTests = (path: string) =>
      isTestFile(path) || scripts.some((script) => script && normalize(script) === path);
    const inline = files.filter(
      (file) => file.path.endsWith('.rs') && halves(file.before)[1] !== halves(file.after)[1],
    );
    this.apart = new Set(changed.filter(isTests));
    this.tests = [...new Set([...this.apart, ...inline.map(({ path }) => path)])];
    this.settings = changed.filter((path) => !isTests(path) && !path.endsWith('sh') && gateFileOf(path));
    this.product = files
      .filter(({ path }) => !isTests(path) && !this.settings.includes(path))
      .map((file) =>
        file.path.endsWith('.rs')
          ? { ...file, before: file.before && halves(file.before)[0], after: file.after && halves(file.after)[0] }
          : file,
      )
      .filter(({ before, after }) => before !== after);
  }

  /** A test that the base has was edited or removed. */
  get rewritesTests(): boolean {
    return this.files.some((file) => this.tests.includes(file.path) && file.before && changedLines(file).cut.size > 0);
  }

  /** The part of a file's text that is tests. */
  testsIn(path: string, text: string): string {
    return path.endsWith('.rs') ? halves(text)[1] || text : text;
  }

  /** The new tests over the old code. */
  get withoutChange(): Arrangement {
    return {
      isChanged: (path) => this.apart.has(path) || this.settings.includes(path),
      edits: this.rust('before', 'after'),
    };
  }

  /** The old tests, and their settings, over the new code. */
  get withOldTests(): Arrangement {
    const isOld = (path: string) =>
      this.apart.has(path) || (this.settings.includes(path) && !DEPENDENCY_LIST.test(path));
    return { isChanged: (path) => !isOld(path), edits: this.rust('after', 'before') };
  }

  /** Rust keeps unit tests at the end of the file that they test. */
  private rust(code: 'before' | 'after', tests: 'before' | 'after'): Map<string, string> {
    const mixed = this.files.filter(
      ({ path, before, after }) => path.endsWith('.rs') && !this.apart.has(path) && before && after,
    );
    return new Map(mixed.map((file) => [file.path, halves(file[code])[0] + halves(file[tests])[1]]));
  }
}

export { isTestPath as holdsOnlyTests } from '../../change/test-files.ts';

function halves(text = ''): [code: string, tests: string] {
  const at = text.search(RUST_TEST_MODULE);
  return at < 0 ? [text, ''] : [text.slice(0, at), text.slice(at)];
}
