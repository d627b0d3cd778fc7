import type { Answer } from '../models/types.ts';
import { formatDuration, plural } from '../text/units.ts';
import { type CheckResult, NOT_RUNNABLE } from './checks/result.ts';
import type { Finding } from './finding.ts';
import { isGuardRule } from './guard/rules.ts';
import type { GateStage } from './request.ts';

export type Verdict = 'PASS' | 'FAIL' | 'PARTIAL';

export interface Review {
  agent: string;
  /** Undefined if the reviewer gave none. */
  verdict: Verdict | undefined;
  text: string;
  /** One for each part of the diff. */
  answers: Answer[];
}

/** What a new test did when it was run against the base's code. */
export interface Proof {
  path: string;
  line: number;
  name: string;
  status: 'fails_at_base' | 'passes_at_base' | 'not_run';
}

export interface GateReport {
  verdict: Verdict;
  /** False when nothing is wrong but failures that the base had too. */
  regressed: boolean;
  base: string | undefined;
  /** The stages that ran. */
  stages: GateStage[];
  /** The stages that were wanted but did not run. */
  skipped: { stage: GateStage; reason: string }[];
  checks: CheckResult[];
  /** The guard's and the reviewer's. A reviewer's has the rule `review`, and the path '' if it names no file. */
  findings: Finding[];
  proofs?: Proof[];
  review?: Review;
}

export function judge({
  checks,
  findings,
  review,
}: Pick<GateReport, 'checks' | 'findings' | 'review'>): Pick<GateReport, 'verdict' | 'regressed'> {
  const failed = checks.filter(({ status }) => status !== 'passed');
  const isBlocked = findings.some(({ rule, severity }) => severity === 'error' && rule !== 'review');
  const reviewed = review ? (review.verdict ?? 'PARTIAL') : 'PASS';
  return {
    verdict: isBlocked || failed.length > 0 ? 'FAIL' : reviewed,
    regressed: isBlocked || reviewed !== 'PASS' || failed.some(({ atBase }) => atBase !== 'same'),
  };
}

/** The checks that failed. Beside a new failure, an old one would only distract. */
export function checksToMend({ checks, regressed }: GateReport): CheckResult[] {
  return checks.filter(({ status, atBase }) => status !== 'passed' && !(regressed && atBase === 'same'));
}

const AT_BASE = {
  passed: 'it passes at the base',
  same: 'it fails at the base too',
  different: 'it fails in another way at the base',
};

/** Words that follow a check's name, such as `failed with exit code 1; it passes at the base`. */
export function describeCheck({ status, exitCode, durationMs, atBase }: CheckResult): string {
  const outcome = {
    passed: `passed in ${formatDuration(durationMs)}`,
    failed: exitCode === null ? 'failed: it was killed' : `failed with exit code ${exitCode}`,
    timed_out: `timed out after ${formatDuration(durationMs)}`,
    missing: `needs a program that ${exitCode === NOT_RUNNABLE ? "can't be run" : 'was not found'}`,
    no_tests: 'ran no tests',
  }[status];
  return atBase ? `${outcome}; ${AT_BASE[atBase]}` : outcome;
}

/** Words that follow `review`. */
export function describeReview({ agent, verdict, answers }: Review): string {
  const parts = answers.length > 1 ? `, in ${plural(answers.length, 'part')}` : '';
  return `${agent} ${verdict ? `says ${verdict}` : 'gave no verdict'}${parts}`;
}

/** `path:line: message`, or the message alone. */
export function describeFinding({ path, line, message }: Finding): string {
  return path ? `${path}:${line}: ${message}` : message;
}

export function summarizeGuard({ findings, base = '' }: GateReport): string {
  const own = findings.filter(({ rule }) => isGuardRule(rule));
  const errors = own.filter(({ severity }) => severity === 'error').length;
  const counts = [errors > 0 && plural(errors, 'error'), own.length > errors && plural(own.length - errors, 'warning')];
  return `${counts.filter(Boolean).join(' and ') || 'found nothing'} since ${base.slice(0, 7)}`;
}

export function summarizeProofs(proofs: readonly Proof[]): string {
  if (proofs.length === 0) return 'there are no new tests';
  const count = (status: Proof['status']) => proofs.filter((proof) => proof.status === status).length;
  const rest = count('not_run') > 0 ? `; ${count('not_run')} could not be run` : '';
  return `${count('fails_at_base')} of ${plural(proofs.length, 'new test')} failed without the change${rest}`;
}

/** Each step's name, and the words that follow it. */
export function describeSteps(report: GateReport): string[][] {
  const { stages, skipped, checks, proofs, review } = report;
  return [
    ...checks.map((check) => [check.name, describeCheck(check)]),
    ...(stages.includes('guard') ? [['guard', summarizeGuard(report)]] : []),
    ...(proofs ? [['prove', summarizeProofs(proofs)]] : []),
    ...(review ? [['review', describeReview(review)]] : []),
    ...skipped.map(({ stage, reason }) => [stage, `skipped: ${reason}`]),
  ];
}
