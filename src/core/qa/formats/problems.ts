import type { CheckResult } from '../checks/result.ts';
import type { Finding } from '../finding.ts';
import { describeCheck, describeReview, type GateReport } from '../report.ts';

const MAX_PER_CHECK = 50;

/** All that is wrong, as findings, for the formats that know nothing else. One that has no place has the path ''. */
export function problemsOf({ checks, findings, review }: GateReport): Finding[] {
  const isReviewUnexplained =
    review &&
    review.verdict !== 'PASS' &&
    !findings.some(({ severity, rule }) => rule === 'review' && severity === 'error');
  return [
    ...checks.filter(({ status }) => status !== 'passed').flatMap(checkProblems),
    ...findings,
    ...(isReviewUnexplained ? [problem('review', `The reviewer ${describeReview(review)}.`)] : []),
  ];
}

function checkProblems(check: CheckResult): Finding[] {
  const placed = new Map(
    check.failures.flatMap(({ text, path, line }) => {
      const message = `${check.name}: ${text.replace(`${path}: `, '')}${check.atBase === 'same' ? ' (at the base too)' : ''}`;
      return path ? [[`${path}:${line}:${text}`, problem('check-failed', message, path, line)] as const] : [];
    }),
  );
  const whole = problem('check-failed', `${check.name} ${describeCheck(check)}.\n${check.output}`.trim());
  return [whole, ...placed.values()].slice(0, MAX_PER_CHECK);
}

function problem(rule: string, message: string, path = '', line = 1): Finding {
  return { rule, severity: 'error', path, line, message };
}
