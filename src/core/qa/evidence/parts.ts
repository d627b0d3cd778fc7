import { normalize } from 'node:path';
import type { ChangedFile } from '../../change/change.ts';
import { testFilesGiven } from '../../change/test-files.ts';
import { gateFileOf } from '../guard/settings/files.ts';
import type { Mutant } from './code/mutants.ts';
import { type ChangedCode, readChangedCode } from './code/reading.ts';
import type { Statement } from './code/statements.ts';
import type { Subject } from './scenario.ts';

const RUST_TEST_MODULE = /^[ \t]*#\[cfg\((?:all\()?test\b.*\)\]\s*(?:#\[.*\]\s*)*(?:pub )?mod \w+ \{/m;
const PROSE =
  /\.(?:md|mdx|markdown|rst|adoc)$|(?:^|\/)(?:README|CHANGE(?:S|LOG)|NEWS|HISTORY|AUTHORS|CONTRIBUTORS|NOTICE|COPYING|LICEN[CS]E(?:-\w+)?)(?:\.txt)?$|(?:^|\/)(?:docs?|changelog(?:\.d)?|changes|news(?:fragments)?)\/(?!.*requirements).*\.(?:txt|png|svg|jpe?g|gif)$/i;

/** A change, with its tests told from the code that they test, so that either can be run without the other. */
export interface Parts {
  /** The changed files that have text, whole. */
  files: readonly ChangedFile[];
  /** Those that are neither tests nor their settings, with Rust's own tests cut off. */
  product: readonly ChangedFile[];
  /** The changed files that hold tests, or their set-up or data. */
  tests: readonly string[];
  /** Those of them that are tests throughout. */
  onlyTests: readonly string[];
  /** The changed files that decide what the checks run. */
  settings: readonly string[];
  /** The product's files that are in a language which Polaris can trace. */
  code: readonly ChangedCode[];
  statements: readonly Statement[];
  deleted: readonly Statement[];
  mutants: readonly Mutant[];
  /** Every changed file that may bear on what the project does. Tests, prose, comments and types don't. */
  effective: readonly string[];
}

export async function partsOf(
  changed: readonly string[],
  files: readonly ChangedFile[],
  subjects: readonly Subject[],
): Promise<Parts> {
  const isTestFile = testFilesGiven(subjects.flatMap(({ now }) => now.ledger?.tests ?? []));
  // A script that a check runs is a part of the check.
  const scripts = subjects.flatMap(
    ({ check }) => /^(?:\w*sh|node|python3?|ruby) +(\S+)|^\.\/(\S+)/.exec(check.command)?.slice(1) ?? [],
  );
  const isTests = (path: string) => isTestFile(path) || scripts.some((script) => script && normalize(script) === path);
  const onlyTests = changed.filter(isTests);
  const inline = files.filter(({ path, before, after }) => halves(path, before)[1] !== halves(path, after)[1]);
  const settings = changed.filter((path) => !isTests(path) && !path.endsWith('sh') && gateFileOf(path));
  const cut = files
    .filter(({ path }) => !isTests(path) && !settings.includes(path))
    .map(({ path, before, after }) => ({
      path,
      before: before && halves(path, before)[0],
      after: after && halves(path, after)[0],
    }));
  const product = cut.filter(({ before, after }) => before !== after);
  const code: ChangedCode[] = [];
  for (const file of product) code.push(...[await readChangedCode(file)].filter((each) => each !== undefined));
  const idle = new Set([
    ...onlyTests,
    ...cut.filter((file) => !product.includes(file)).map(({ path }) => path),
    // Even an empty file may be imported.
    ...code.flatMap(({ path, depth }) => (depth === 'code' || isDeleted(files, path) ? [] : path)),
  ]);
  return {
    files,
    product,
    tests: [...new Set([...onlyTests, ...inline.map(({ path }) => path)])],
    onlyTests,
    settings,
    code,
    statements: code.flatMap(({ statements }) => statements),
    deleted: code.flatMap(({ deleted }) => deleted),
    mutants: code.flatMap(({ mutants }) => mutants),
    effective: changed.filter((path) => !idle.has(path) && !isProse(path)),
  };
}

export function isProse(path: string): boolean {
  return PROSE.test(path);
}

export function isDeleted(files: readonly ChangedFile[], path: string): boolean {
  return files.some((file) => file.path === path && file.after === undefined);
}

/** Rust keeps unit tests at the end of the file that they test. */
export function halves(path: string, text = ''): [code: string, tests: string] {
  const at = path.endsWith('.rs') ? text.search(RUST_TEST_MODULE) : -1;
  return at < 0 ? [text, ''] : [text.slice(0, at), text.slice(at)];
}
