import { type CheckResult, type Failure, hasFailed } from '../checks/result.ts';
import { rangesOf } from '../evidence/receipt.ts';
import type { Finding } from '../finding.ts';
import { describeCheck, describeReview, type GateReport } from '../report.ts';

const MAX_PER_CHECK = 50;

/** All that is wrong or unseen, as findings, for the formats that know nothing else. One that has no place has the path ''. */
export function problemsOf(report: GateReport): Finding[] {
  const { checks, findings, review, gaps, evidence, error } = report;
  const isReviewUnexplained =
    review &&
    review.verdict !== 'PASS' &&
    !findings.some(({ severity, rule }) => rule === 'review' && severity === 'error');
  const doubts = (evidence?.reasons ?? []).filter(({ kind }) => !['broken', 'suspect', 'unreached'].includes(kind));
  const severity = evidence?.level === 'refuted' || report.isProofRequired ? 'error' : 'warning';
  return [
    ...(error ? [problem('not-checked', error)] : []),
    ...checks.filter(hasFailed).flatMap(checkProblems),
    ...findings,
    ...doubts.map(({ message }): Finding => ({ ...problem('evidence', message), severity })),
    ...(evidence?.unreached ?? []).flatMap(({ path, lines }) =>
      rangesOf(lines).map(([first, last]): Finding => {
        const message = `No test runs ${first === last ? 'this line' : `these ${last - first + 1} lines`}.`;
        return { ...problem('unreached', message, path, first), severity };
      }),
    ),
    ...(evidence?.unnoticed ?? []).map(({ path, line, what }) =>
      warning('evidence', `No test fails with this mutant: ${what}.`, path, line),
    ),
    ...(isReviewUnexplained ? [problem('review', `The reviewer ${describeReview(review)}.`)] : []),
    ...gaps.flatMap(({ kind, message, paths }) =>
      kind === 'code-uncovered' || kind === 'tests-unread' ? warning(kind, message, paths[0]) : [],
    ),
  ];
}

/** What a test failed with, and the two values if its message does not have them. */
export function describeFailure({
  message = '',
  expected,
  actual,
}: Pick<Failure, 'message' | 'expected' | 'actual'>): string {
  return [message, expected !== undefined && `expected: ${expected}`, actual !== undefined && `actual: ${actual}`]
    .filter(Boolean)
    .join('\n');
}

function checkProblems(check: CheckResult): Finding[] {
  const placed = new Map(
    check.failures.flatMap((failure) => {
      const { text, path, line } = failure;
      const heading = `${check.name}: ${text.replace(`${path}: `, '')}${check.atBase === 'same' ? ' (at the base too)' : ''}`;
      const message = `${heading}\n${describeFailure(failure)}`.trim();
      return path ? [[`${path}:${line}:${text}`, problem('check-failed', message, path, line)] as const] : [];
    }),
  );
  const whole = problem(
    'check-failed',
    `${check.name} ${describeCheck(check)}.\n${check.output}`.trim(),
    check.definedIn,
  );
  const isAllPlaced = placed.size > 0 && check.failures.every(({ path }) => path) && !check.ledger?.flaws.length;
  return [...(isAllPlaced ? [] : [whole]), ...placed.values()].slice(0, MAX_PER_CHECK);
}

function problem(rule: string, message: string, path = '', line = 1): Finding {
  return { rule, severity: 'error', path, line, message };
}

function warning(...parts: Parameters<typeof problem>): Finding {
  return { ...problem(...parts), severity: 'warning' };
}
