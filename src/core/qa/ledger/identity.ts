import { basename } from 'node:path';
import { groupBy } from '../../text/group.ts';
import type { Project } from '../projects/project.ts';
import { byKey, type Ledger, type TestId, testKey, type TestResult } from './ledger.ts';

/** The parts of a name that may differ from run to run: a parameter's id, and any longer word with a digit in it. */
const VARYING = /^\[.*\]$|(?<![\w./-])(?=[\w./-]*\d)[\w./-]{3,}/g;

/** What the cases of one test have in common. */
export function familyOf({ file, name }: TestId): string {
  // A function's own name is no value, whatever digits it has.
  const own = /^(?:[a-z_][\w:.]*\/?)?/i.exec(name)?.[0] ?? '';
  return testKey({ file, name: own + name.slice(own.length).replace(VARYING, '*') });
}

/** Makes each name unique in its file, and numbers the cases of each test. */
export function identified(tests: readonly TestResult[]): TestResult[] {
  const [namesakes, cases] = [new Map<string, number>(), new Map<string, number>()];
  const next = (counts: Map<string, number>, key: string) => {
    const before = counts.get(key) ?? 0;
    counts.set(key, before + 1);
    return before;
  };
  return tests.map((test) => {
    const repeats = next(namesakes, testKey(test));
    const name = repeats === 0 || !test.name ? test.name : `${test.name} #${repeats + 1}`;
    return { ...test, name, nthCase: next(cases, familyOf(test)) || undefined };
  });
}

/**
 * A ledger in the names of another run. A case that the other run does not have, in the place of one that this run does
 * not have, is the same case with a random id.
 */
export function namedAs(
  others: readonly TestResult[],
  ledger: Ledger,
  mayRename: (test: TestResult) => boolean = () => true,
): Ledger {
  const [theirs, ours] = [byKey(others), byKey(ledger.tests)];
  const placeOf = (test: TestResult) => `${familyOf(test)}\0${test.nthCase ?? 0}`;
  const unmatched = groupBy(
    others.filter((test) => !ours.has(testKey(test))),
    placeOf,
  );
  if (unmatched.size === 0) return ledger;
  const tests = ledger.tests.map((test) => {
    const twin = !theirs.has(testKey(test)) && mayRename(test) && unmatched.get(placeOf(test))?.pop();
    return twin ? { ...test, name: twin.name } : test;
  });
  return { ...ledger, tests };
}

/** The source from which a build made this test file, as `test/a.test.ts` for `dist/test/a.test.js`. */
export function sourceOf(file: string, checkout: Project): string | undefined {
  const [, stem, kind] = /^(.+)\.([cm]?)js$/.exec(basename(file)) ?? [];
  if (!stem || checkout.named(basename(file)).includes(file)) return undefined;
  const folders = new Set(file.split('/'));
  const distance = (path: string) => {
    const own = path.split('/');
    const shared = own.filter((folder) => folders.has(folder)).length;
    return own.length - 2 * shared;
  };
  const endings = [`${kind}ts`, 'ts', 'tsx', 'jsx', `${kind}js`];
  const candidates = [...new Set(endings)].flatMap((ending) => checkout.named(`${stem}.${ending}`));
  const [best, second] = candidates.sort((a, b) => distance(a) - distance(b));
  return best && second && distance(best) === distance(second) ? undefined : best;
}
