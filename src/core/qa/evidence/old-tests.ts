import { mayRunTests } from '../checks/check.ts';
import type { Finding } from '../finding.ts';
import { byKey, isIn, leafName, testKey, withStatus } from '../ledger/ledger.ts';
import { isSource } from '../projects/coverage.ts';
import { changedLines } from './code/lines.ts';
import type { Experiments } from './experiments.ts';
import { type Debts, judgeRewritten } from './owed.ts';
import type { Parts } from './parts.ts';
import type { Reason } from './receipt.ts';
import { baseOf, finishedOf, type Run, type Subject } from './scenario.ts';
import { affordable, editedTests } from './selection.ts';

/** Runs the tests and their settings as the base has them over the new code. */
export async function runOldTests(subjects: readonly Subject[], experiments: Experiments): Promise<void> {
  const { parts, runs } = experiments;
  for (const subject of subjects) {
    const { check, now, isOwn } = subject;
    const before = baseOf(runs, subject)?.ledger?.tests ?? [];
    const testFiles = new Set([...(now.ledger?.tests ?? []), ...before].map(({ file }) => file));
    // Set-up and settings bear on every test. A file of tests bears on its own, and new data on no old test.
    const isNewData = (path: string) =>
      !isSource(path) && parts.files.some((file) => file.path === path && file.before === undefined);
    const isWide = parts.settings.length > 0 || parts.tests.some((path) => !testFiles.has(path) && !isNewData(path));
    const current = byKey(now.ledger?.tests);
    const concerned = before.filter(
      (test) =>
        test.name &&
        test.status !== 'skipped' &&
        current.get(testKey(test))?.status !== 'failed' &&
        (isWide || isIn(parts.tests, test)),
    );
    const edited = editedTests(before, parts, 'removed');
    const expected = affordable(
      concerned,
      now,
      (test) => isWide || edited.has(test) || current.get(testKey(test))?.status !== test.status,
    );
    const mayDiffer = now.ledger
      ? expected.length > 0
      : rewritesTests(parts) && !isOwn && now.status === 'passed' && mayRunTests(check);
    const tests = now.ledger && !isWide ? expected : undefined;
    if (mayDiffer) await experiments.run({ kind: 'old-tests', subject, tests, expected });
  }
}

/** A test that the base has was edited or removed. */
function rewritesTests({ files, tests }: Parts): boolean {
  return files.some((file) => tests.includes(file.path) && file.before && changedLines(file).removed.size > 0);
}

export function judgeOldTests(runs: readonly Run[], debts: Debts): Reason[] {
  return finishedOf(runs, 'old-tests').flatMap(({ scenario: { subject, expected }, outcome }): Reason[] => {
    const { status, ledger } = outcome.result;
    if (status === 'passed') return [];
    if (status === 'missing')
      return [{ kind: 'not-run', message: `With the tests as they were, ${subject.check.name} can't start.` }];
    if (!subject.now.ledger)
      return [{ kind: 'expectation-changed', message: `With the tests as they were, ${subject.check.name} fails.` }];
    const results = byKey(ledger?.tests);
    const isWhole = Boolean(ledger?.tests.length) && !ledger?.flaws.length && ledger?.tests.every(({ name }) => name);
    const failing = expected.filter(
      (test) => (results.get(testKey(test))?.status ?? (isWhole ? 'absent' : 'failed')) === 'failed',
    );
    return failing.length > 0 ? judgeRewritten(failing, debts) : [];
  });
}

/** The guard only reads that a test was reworded or replaced. If it passes as it was written too, that hides nothing. */
export function stillHolds({ rule, path, test, allowed }: Finding, runs: readonly Run[]): boolean {
  const passed = finishedOf(runs, 'old-tests').flatMap(({ outcome }) => withStatus(outcome.result.ledger, 'passed'));
  const isRewritten = rule === 'expectation-changed' || (rule === 'test-removed' && !allowed);
  return isRewritten && passed.some((each) => each.file === path && leafName(each) === test);
}
