import { posix } from 'node:path';

// The one place that says which files are tests: by their names and, where the checks have run, by their ledgers.

const CODE = String.raw`\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|scala|groovy|php|[cf]s|vb|swift|c|cc|cpp|cxx|mm?|exs?|erl|dart|lua|hs|ml|jl|zig|clj|[rR]|p[lm])$`;

/** The names that runners look for, and those of the files that set them up. */
const TEST_NAMES = [
  String.raw`(?:[._-](?:test|spec(?!\.(?:py|go|rs|java)$)|cy)|[._]tests|\.test-d)${CODE}`,
  String.raw`^(?:tests?|spec)${CODE}|^test[_-].*${CODE}`,
  String.raw`(?:^Test[A-Z_]\w*|Tests?|TestCase)\.(?:java|kt|scala|groovy|php|[cf]s|vb|swift|c|cc|cpp|mm?)$`,
  String.raw`Spec\.(?:kt|scala|groovy|swift|hs)$`,
  String.raw`^(?:conftest|sitecustomize)\.py$|\.(?:t|bats|feature|snap)$`,
].map((source) => new RegExp(source));
const SET_UP = /(?:^|[._-])(?:jest|vitest|mocha|tests?)[._-]?(?:setup|util|helper)|setup[._-]?(?:tests?|jest|vitest)/i;

/** Deeper down, `testing/` is what a library offers to the tests of its users. */
const TEST_FOLDER =
  /^(?:testing|.*?(?:^|\/)(?:tests?|specs?|e2e|__(?:tests|mocks|snapshots)__|testdata|_*fixtures_*|\w*test_?(?:utils?|helpers?|support)|[\w.]+\.tests?))(?=\/)|^(?:.*\/)?src\/\w*test\w*(?=\/(?:java|kotlin|resources)\/)/i;
/** Code in such a folder is a product's. */
const SNAPSHOT = new RegExp(String.raw`(?:^|\/)snapshots\/(?!.*${CODE})`, 'i');
const SHIPPED = /(?:^|\/)src\/main\//;
/** A product may have a part of this name, as `django/test/client.py` and `src/spec/parser.ts` are. */
const MAY_BE_PRODUCT = new RegExp(String.raw`\/test\/.*\.py$|(?:^|\/)specs?\/.*${CODE}`);

/** So it may of these, unless tests stand beside them. */
const MAY_BE_A_PART = /\/(?:snapshots|e2e|fixtures)$/;

/** Whether a file is a test, or a test's set-up or data, as far as its path tells. */
export function isTestPath(path: string): boolean {
  return !SHIPPED.test(path) && (hasTestName(path) || TEST_FOLDER.test(path) || SNAPSHOT.test(path));
}

/** Whether it is named as a file of tests, and not of their set-up or data. */
export function holdsTests(path: string): boolean {
  return /(?:^test_.*|[._](?:test|spec))\.(?:[cm]?[jt]sx?|py|go)$/.test(posix.basename(path));
}

function hasTestName(path: string): boolean {
  const name = posix.basename(path);
  return TEST_NAMES.some((pattern) => pattern.test(name)) || (SET_UP.test(name) && new RegExp(CODE).test(name));
}

const NEAR_TESTS = [
  /(^|[/._-])(tests?|specs?|e2e|fixtures?|mocks?|snapshots?|testdata)_*\/|(^|\/)(tests?[._-]|conftest\.)/i,
  /[._-](test|spec)s?\.|[a-z\d](Tests?|Spec)[./]/,
];

/** A wider net, for a ranking, where a wrong guess costs a file only some of its score. */
export function resemblesTest(path: string): boolean {
  return NEAR_TESTS.some((pattern) => pattern.test(path)) || isTestPath(path);
}

/** What a ledger says of a test. */
interface RanTest {
  file: string;
  name: string;
  /** It stands in the code that it tests, as a doctest does. */
  isInline?: boolean;
}

/** Whether a file is tests throughout, given the tests that were seen to run. With none, its path decides. */
export function testFilesGiven(ran: readonly RanTest[]): (path: string) => boolean {
  // Rust's unit tests always stand in the code that they test.
  const apart = ran.filter(({ file, name, isInline }) => name && !isInline && !file.endsWith('.rs'));
  const files = new Set(apart.map(({ file }) => file));
  const folders = new Set([...files].map((file) => TEST_FOLDER.exec(file)?.[0]));
  const isPart = (path: string, folder: string) =>
    MAY_BE_A_PART.test(folder) &&
    new RegExp(CODE).test(path) &&
    ![...files].some((file) => file.startsWith(`${posix.dirname(folder)}/`));
  const isIdle = (path: string) => {
    const folder = TEST_FOLDER.exec(path)?.[0] ?? '';
    const mayBeProduct = MAY_BE_PRODUCT.test(path) || isPart(path, folder);
    return files.size > 0 && mayBeProduct && !hasTestName(path) && !folders.has(folder);
  };
  return (path) => files.has(path) || (isTestPath(path) && !isIdle(path));
}
