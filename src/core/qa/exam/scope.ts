import type { Change, ChangedFile } from '../../change/change.ts';
import { isTestPath } from '../../change/test-files.ts';
import { roleOf } from '../../search/roles.ts';
import type { CheckResult } from '../checks/result.ts';
import type { Evidence } from '../evidence/receipt.ts';

/** The changed files that are the product, and not its tests, docs or settings. */
export function examinedFiles({ files }: Change): ChangedFile[] {
  return files.filter(({ path }) => !isTestPath(path) && !['docs', 'settings'].includes(roleOf(path)));
}

/** Why no examiner should be paid for this change, if there is a reason. */
export function obstacleToExam(change: Change, checks: readonly CheckResult[], evidence: Evidence): string | undefined {
  if (evidence.level === 'refuted') return 'the change has already failed';
  if (examinedFiles(change).length === 0 || evidence.reasons.some(({ kind }) => kind === 'no-code'))
    return 'the change is not to code';
  return checks.some(({ ledger }) => ledger) ? undefined : 'no check reports its tests one by one';
}
