import type { Change, ChangedFile } from '../../change/change.ts';
import { isTestPath } from '../../change/test-files.ts';
import { roleOf } from '../../search/roles.ts';
import type { ChangeRunner } from '../checks/change-runner.ts';
import { whatToGrant } from '../checks/confinement.ts';
import type { CheckResult } from '../checks/result.ts';
import type { Evidence } from '../evidence/receipt.ts';
import { withStatus } from '../ledger/ledger.ts';

const TESTS_TRIED = 10;

/** The changed files that are the product, and not its tests, docs or settings. */
export function examinedFiles({ files }: Change): ChangedFile[] {
  return files.filter(({ path }) => !isTestPath(path) && !['docs', 'settings'].includes(roleOf(path)));
}

/** Why no examiner should be paid for this change, if there is a reason. A fault of the set-up is in the evidence too. */
export async function screenForExam(
  runner: ChangeRunner,
  checks: readonly CheckResult[],
  evidence: Evidence,
): Promise<{ evidence: Evidence; obstacleToExam?: string }> {
  if (evidence.level === 'refuted') return { evidence, obstacleToExam: 'the change has already failed' };
  if (examinedFiles(runner.change).length === 0 || evidence.reasons.some(({ kind }) => kind === 'no-code'))
    return { evidence, obstacleToExam: 'the change is not to code' };
  const obstacleToExam = await obstacleToTests(runner, checks, evidence);
  if (!obstacleToExam) return { evidence };
  return {
    evidence: { ...evidence, not_tried: [...evidence.not_tried, `an exam, since ${obstacleToExam}`] },
    obstacleToExam,
  };
}

/** An exam's tests are run as experiments are. Unless one of those has shown the change, a few tests that pass are tried there. */
async function obstacleToTests(
  runner: ChangeRunner,
  checks: readonly CheckResult[],
  { fail_to_pass }: Evidence,
): Promise<string | undefined> {
  if (!checks.some(({ ledger }) => ledger)) return 'no check reports its tests one by one';
  if (fail_to_pass.length > 0) return undefined;
  let advice: string | undefined;
  for (const check of runner.request.settings.checks) {
    const passed = withStatus(checks.find(({ name }) => name === check.name)?.ledger, 'passed');
    const only = passed.filter((_, index) => index % Math.ceil(passed.length / TESTS_TRIED) === 0);
    if (only.length === 0) continue;
    const tried = await runner.runExperiment(check, { isChanged: () => true }, { only, skipsLinters: true });
    if (withStatus(tried.ledger, 'passed').length > 0) return undefined;
    advice ??= whatToGrant(await runner.confinement(), tried, '');
  }
  return advice === undefined ? undefined : `the tests do not pass where its own would be run. ${advice}`.trim();
}
