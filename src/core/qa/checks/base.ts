import { namedAs } from '../ledger/identity.ts';
import { byKey, testKey, type TestResult, withStatus } from '../ledger/ledger.ts';
import { hasRun } from '../ledger/losses.ts';
import type { Check } from './check.ts';
import type { CheckResult } from './result.ts';
import type { ChangeRunner } from './change-runner.ts';

/** With more than this to confirm, the whole check is hardly slower. */
const MAX_CONFIRMED = 200;

/**
 * How a check does at the base, under the names that its tests have now. The machine may have changed since a result
 * was saved, so whatever in that would blame or excuse the change is seen again first.
 */
export async function resultAtBase(
  check: Check,
  now: CheckResult,
  runner: ChangeRunner,
): Promise<CheckResult | undefined> {
  const changed = new Set(runner.change.paths);
  const aligned = (base: CheckResult): CheckResult => {
    const mayRename = ({ file, status }: TestResult) => status === 'passed' || !changed.has(file);
    return { ...base, ledger: base.ledger && namedAs(now.ledger?.tests ?? [], base.ledger, mayRename) };
  };
  const base = await runner.resultAtBase(check, async (saved) => {
    const only = decisiveTests(now, aligned(saved), changed);
    if (!only || only.length > MAX_CONFIRMED) return false;
    const seen = byKey(only.length > 0 ? (await runner.runAtBase(check, { only }))?.ledger?.tests : []);
    return only.every((test) => seen.get(testKey(test))?.status === test.status);
  });
  return base && aligned(base);
}

/** The tests of a saved result on which the verdict would rest. Undefined if it would rest on the whole of it. */
function decisiveTests(now: CheckResult, saved: CheckResult, changed: ReadonlySet<string>): TestResult[] | undefined {
  const isToldByTests = ({ status, ledger }: CheckResult) => {
    const failed = withStatus(ledger, 'failed');
    return status === 'passed' || (failed.length > 0 && failed.every(({ name }) => name) && !ledger?.flaws.length);
  };
  if (!isToldByTests(now) || !isToldByTests(saved)) return undefined;
  if (!saved.ledger) return now.status === 'passed' ? [] : undefined;
  const current = byKey(now.ledger?.tests);
  return saved.ledger.tests.filter((test) => {
    const status = current.get(testKey(test))?.status;
    return status === 'failed' || (hasRun(test) && (status === 'skipped' || (!status && !changed.has(test.file))));
  });
}
