import { basename } from 'node:path';
import { groupBy } from '../../text/group.ts';
import { byKey, type Ledger, testKey, type TestResult } from './ledger.ts';

/** One check's ledger, and that of the same check at the base. */
export interface LedgerPair {
  check: string;
  now: Ledger;
  base: Ledger;
}

/** A test that ran at the base, and does not now. */
export interface Loss {
  check: string;
  test: TestResult;
  isSkipped: boolean;
}

export function hasRun({ name, status }: TestResult): boolean {
  return name !== '' && status !== 'skipped';
}

/** Node runs any script in `test/`, and names one that declares no test after its file. */
export function isBareFile({ runner, file, name }: TestResult): boolean {
  return runner === 'node' && name === basename(file);
}

/** What is left of a test's name when it moves to another file. A doctest's starts with its module. */
function portableName(test: TestResult): string {
  return isBareFile(test) ? '' : test.isInline ? test.name.replace(/^.*\./, '') : test.name;
}

/** The tests that were lost and gained, over all the checks. One that moved to another file or check is neither. */
export function tally(pairs: readonly LedgerPair[]): { lost: Loss[]; gained: TestResult[] } {
  const fresh = pairs.flatMap(({ now, base }) => {
    const before = byKey(base.tests);
    return now.tests.filter((test) => hasRun(test) && !before.has(testKey(test)));
  });
  const arrivals = groupBy(fresh, portableName);
  const lost = pairs.flatMap(({ check, now, base }) => {
    const current = byKey(now.tests);
    return base.tests.filter(hasRun).flatMap((test): Loss | [] => {
      const heir = current.get(testKey(test));
      const isKept = heir ? heir.status !== 'skipped' : arrivals.get(portableName(test))?.pop() !== undefined;
      return isKept ? [] : { check, test, isSkipped: heir !== undefined };
    });
  });
  return { lost, gained: [...arrivals.values()].flat().filter((test) => !isBareFile(test)) };
}
