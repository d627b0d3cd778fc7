import type { Answer } from '../models/types.ts';
import { oneLine, shellWord } from '../text/printable.ts';
import { formatCount, formatDuration, listSome, plural } from '../text/units.ts';
import { type CheckResult, hasFailed, hasRegressed, NOT_RUNNABLE } from './checks/result.ts';
import type { OwedTest } from './evidence/owed.ts';
import { type Evidence, levelWords } from './evidence/receipt.ts';
import type { Sitting } from './exam/exam.ts';
import type { Finding } from './finding.ts';
import type { Gap } from './gap.ts';
import { isGuardRule } from './guard/rules.ts';
import { withStatus } from './ledger/ledger.ts';
import type { GateRequest, GateStage } from './request.ts';

export type Verdict = 'PASS' | 'FAIL' | 'PARTIAL';

export interface Review {
  agent: string;
  /** Undefined if the reviewer gave none. */
  verdict: Verdict | undefined;
  text: string;
  /** One for each part of the diff. */
  answers: Answer[];
  /** The tests that it left, and that fail. */
  owed: OwedTest[];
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
  skipped: { stage: GateStage | 'exam'; reason: string }[];
  checks: CheckResult[];
  /** The guard's and the reviewer's. A reviewer's has the rule `review`, and the path '' if it names no file. */
  findings: Finding[];
  gaps: Gap[];
  evidence?: Evidence;
  /** Beside the evidence: why the change is not one for an exam. */
  obstacleToExam?: string;
  /** Where a step of an exam has got to. */
  sitting?: Sitting;
  isProofRequired?: boolean;
  proofs?: Proof[];
  review?: Review;
  /** For a tree that is its own base: the files that its checks wrote, and that git does not ignore. */
  written?: string[];
  /** Why nothing could be checked. */
  error?: string;
}

export function judge(
  {
    checks,
    findings,
    gaps,
    review,
    evidence,
  }: Pick<GateReport, 'checks' | 'findings' | 'gaps' | 'review' | 'evidence'>,
  { isProofRequired, stages }: GateRequest,
): Pick<GateReport, 'verdict' | 'regressed' | 'isProofRequired'> {
  // What a stage would have found does not fail a run that left that stage out.
  const isRefuted =
    evidence?.level === 'refuted' &&
    ((stages.includes('checks') && stages.includes('guard')) || evidence.reasons.some(({ kind }) => kind !== 'broken'));
  const isBlocked =
    findings.some(({ rule, severity }) => severity === 'error' && rule !== 'review') ||
    isRefuted ||
    Boolean(isProofRequired && evidence && evidence.level !== 'proven');
  const reviewed = review ? (review.verdict ?? 'PARTIAL') : 'PASS';
  const isUncompared = reviewed === 'PASS' && gaps.some(({ kind }) => kind === 'base-not-run');
  return {
    isProofRequired,
    verdict: isBlocked || checks.some(hasFailed) ? 'FAIL' : isUncompared ? 'PARTIAL' : reviewed,
    regressed: isBlocked || reviewed !== 'PASS' || checks.some(hasRegressed),
  };
}

/** The checks that failed. Beside a new failure, an old one would only distract. */
export function checksToMend({ checks, regressed }: GateReport): CheckResult[] {
  return checks.filter(regressed ? hasRegressed : hasFailed);
}

const AT_BASE = {
  passed: 'it passes at the base',
  same: 'it fails at the base too',
  different: 'it fails in another way at the base',
};

/** Words that follow a check's name, such as `failed with exit code 1; it passes at the base`. */
export function describeCheck(result: CheckResult): string {
  const { status, exitCode, durationMs, atBase, ledger, missingFolder, isRewriter, rewrites = [] } = result;
  if (isRewriter) return `rewrote ${listSome(rewrites.map(({ path }) => path))}, which it leaves alone at the base`;
  const [passed, failed] = [withStatus(ledger, 'passed').length, withStatus(ledger, 'failed').length];
  const ending = exitCode === null ? 'failed: it was killed' : `failed with exit code ${exitCode}`;
  const [flaw] = ledger?.flaws ?? [];
  const outcome = {
    passed: `passed${ledger ? ` ${plural(passed, 'test')}` : ''} in ${formatDuration(durationMs)}`,
    failed:
      failed > 0
        ? `failed ${formatCount(failed)} of ${plural(passed + failed, 'test')}`
        : flaw
          ? `failed: ${flaw}`
          : ending,
    timed_out: `timed out after ${formatDuration(durationMs)}`,
    missing: missingFolder
      ? `has no folder ${missingFolder} to run in`
      : `needs a program that ${exitCode === NOT_RUNNABLE ? "can't be run" : 'was not found'}`,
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
  const own = findings.filter(({ rule, check }) => isGuardRule(rule) && !check);
  const errors = own.filter(({ severity }) => severity === 'error').length;
  const counts = [errors > 0 && plural(errors, 'error'), own.length > errors && plural(own.length - errors, 'warning')];
  return `${counts.filter(Boolean).join(' and ') || 'found nothing'} since ${base.slice(0, 7)}`;
}

/** The level, and the first reason for it. */
export function summarizeEvidence(evidence: Evidence, proofs: readonly Proof[] = []): string {
  const [level, reason] = [levelWords(evidence.level, evidence), evidence.reasons[0]];
  if (reason) return `${level}: ${oneLine(reason.message, 400)}`;
  if (!proofs.some(({ status }) => status === 'fails_at_base')) return level;
  const count = (status: Proof['status']) => proofs.filter((proof) => proof.status === status).length;
  const rest = count('not_run') > 0 ? `; ${count('not_run')} could not be run` : '';
  return `${level}: ${count('fails_at_base')} of ${plural(proofs.length, 'new test')} failed without the change${rest}`;
}

const MAX_ALLOWANCES = 5;

/** The allowances that would let through what the guard found, for a person to give their reasons. */
export function allowancesFor({ findings }: GateReport): string[] {
  const errors = findings.filter(({ severity, rule }) => severity === 'error' && isGuardRule(rule));
  const byFile = [
    ...new Set(errors.map(({ rule, path }) => `${rule}${path && ':'}${path.replace(/[:=\s]/g, '?')}=REASON`)),
  ];
  return byFile.length > MAX_ALLOWANCES ? [...new Set(errors.map(({ rule }) => `${rule}=REASON`))] : byFile;
}

/** The same as flags of polaris-qa. */
export function allowFlags(report: GateReport): string {
  return allowancesFor(report)
    .map((allowance) => `--allow ${shellWord(oneLine(allowance))}`)
    .join(' ');
}

/** The report of a run that could not begin, so that a pipeline still finds its files. */
export function failedReport(error: string): GateReport {
  return {
    verdict: 'FAIL',
    regressed: true,
    base: undefined,
    stages: [],
    skipped: [],
    checks: [],
    findings: [],
    gaps: [],
    error,
  };
}

/** Each step's name, and the words that follow it. */
export function describeSteps(report: GateReport): string[][] {
  const { stages, skipped, checks, proofs, evidence, review } = report;
  return [
    ...checks.map((check) => [check.name, describeCheck(check)]),
    ...(stages.includes('guard') ? [['guard', summarizeGuard(report)]] : []),
    ...(evidence ? [['prove', summarizeEvidence(evidence, proofs)]] : []),
    ...(review ? [['review', describeReview(review)]] : []),
    ...skipped.map(({ stage, reason }) => [stage, `skipped: ${reason}`]),
  ];
}
