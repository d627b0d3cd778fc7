import { oneLine, printable } from '../text/printable.ts';
import { plural } from '../text/units.ts';
import type { CheckResult } from './checks/result.ts';
import { clip } from '../text/clip.ts';
import { fenced } from '../text/fence.ts';
import { checksToMend, describeCheck, describeFinding, describeReview, type GateReport } from './report.ts';

const OUTPUT_BUDGET = 9000;
const MAX_CHECKS = 6;
const MAX_FINDINGS = 15;

/** Why the gate did not pass, for an agent's next turn. It is under 20,000 characters. */
export function explainFailure(report: GateReport): string {
  const { findings, review } = report;
  const failed = checksToMend(report);
  const shown = failed.slice(0, MAX_CHECKS);
  const errors = findings.filter(({ severity }) => severity === 'error');
  const listed = errors
    .slice(0, MAX_FINDINGS)
    .map((found) => `- ${oneLine(describeFinding(found), 400)} (${found.rule})`);
  const isReviewUnexplained = review && review.verdict !== 'PASS' && errors.length === 0;
  const more = failed.length - shown.length + errors.length - listed.length;

  return [
    ...shown.map((check) => explainCheck(check, OUTPUT_BUDGET / shown.length)),
    errors.length > 0 && `These findings block the change:\n${listed.join('\n')}`,
    more > 0 && `${plural(more, 'more problem')} did not fit here.`,
    errors.some(({ rule }) => rule !== 'review') &&
      'Restore the tests and checks as they were, and fix the code instead.',
    isReviewUnexplained &&
      `The reviewer ${describeReview(review)}:\n${fenced(clip(printable(review.text), OUTPUT_BUDGET))}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function explainCheck(check: CheckResult, budget: number): string {
  const heading = `The check \`${oneLine(check.command, 200)}\` ${describeCheck(check)}.`;
  return check.output ? `${heading}\n${fenced(clip(check.output, budget))}` : heading;
}
