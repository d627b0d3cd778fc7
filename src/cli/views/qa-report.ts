import type { ChalkInstance } from 'chalk';
import type { CheckResult } from '../../core/qa/checks/result.ts';
import { examLines, ownTestLines } from '../../core/qa/evidence/receipt.ts';
import type { Finding } from '../../core/qa/finding.ts';
import {
  allowFlags,
  describeCheck,
  describeFinding,
  describeReview,
  type GateReport,
  summarizeEvidence,
  summarizeGuard,
} from '../../core/qa/report.ts';
import { oneLine, printable } from '../../core/text/printable.ts';
import { formatCount, plural } from '../../core/text/units.ts';
import { padding, widthOf } from '../../core/text/width.ts';

const MAX_REVIEW_LINES = 40;
const MAX_TESTS = 10;
const MAX_WARNINGS = 25;

type Mark = 'good' | 'bad' | 'doubtful' | 'skipped';

interface Step {
  mark: Mark;
  name: string;
  summary: string;
  /** Someone else's text, shown as a quotation. */
  quoted?: string;
  details?: readonly string[];
  findings?: readonly Finding[];
}

/** The gate's report for a person: a line for each step, what explains it below, and the verdict last. */
export function asText(report: GateReport, style: ChalkInstance): string {
  const steps = stepsOf(report);
  const width = Math.min(Math.max(0, ...steps.map(({ name }) => widthOf(oneLine(name)))), 24);
  const marks = { good: style.green('✓'), bad: style.red('✗'), doubtful: style.yellow('!'), skipped: style.dim('-') };
  const lines = steps.flatMap(({ mark, name, summary, quoted, details = [], findings = [] }) => [
    `${marks[mark]} ${style.bold(oneLine(name))}${padding(oneLine(name), width)}  ${oneLine(summary)}`,
    ...(quoted ? printable(quoted).split('\n') : []).map((line) => `  ${style.dim('│')} ${line}`.trimEnd()),
    ...details.map((line) => `  ${oneLine(line, 400)}`),
    ...findingLines(findings, style),
  ]);
  const verdict = (report.verdict === 'PASS' ? style.green : style.red).bold(report.verdict);
  const remark = report.verdict === 'FAIL' && !report.regressed ? ' (nothing fails that did not fail at the base)' : '';
  const allowing = allowFlags(report);
  return [
    ...lines,
    '',
    ...(report.error ? [`Nothing could be checked: ${oneLine(report.error)}`] : []),
    ...(allowing ? [`If that is meant, give its reason: ${allowing}`] : []),
    ...report.gaps.map(({ message }) => `${style.yellow('Not seen:')} ${oneLine(message, 400)}`),
    verdict + remark,
  ].join('\n');
}

/** Every error, and then as many warnings as can't bury them. */
function findingLines(findings: readonly Finding[], style: ChalkInstance): string[] {
  const labels = { error: style.red('error'), warning: style.yellow('warning') };
  const errors = findings.filter(({ severity }) => severity === 'error');
  const warnings = findings.filter(({ severity }) => severity === 'warning');
  const lines = [...errors, ...warnings.slice(0, MAX_WARNINGS)].map(
    (finding) => `  ${labels[finding.severity]} ${oneLine(describeFinding(finding))} ${style.dim(`[${finding.rule}]`)}`,
  );
  const more = warnings.length - MAX_WARNINGS;
  return more > 0 ? [...lines, `  and ${plural(more, 'more warning')}, which --json lists`] : lines;
}

function stepsOf(report: GateReport): Step[] {
  const { stages, skipped, checks, findings, evidence, proofs, review } = report;
  const withRule = (wanted: string) => findings.filter(({ rule }) => rule === wanted);
  const [reviewed, unproven] = [withRule('review'), withRule('test-passes-at-base')];
  const guarded = findings.filter(
    (finding) => !finding.check && !reviewed.includes(finding) && !unproven.includes(finding),
  );

  const steps = checks.map((check) =>
    checkStep(
      check,
      findings.filter((finding) => finding.check === check.name),
    ),
  );
  const orphans = findings.filter(({ check }) => check && !checks.some(({ name }) => name === check));
  if (orphans.length > 0)
    steps.push({ mark: markOf(orphans), name: 'tests', summary: 'of checks that are not shown', findings: orphans });
  if (stages.includes('guard'))
    steps.push({ mark: markOf(guarded), name: 'guard', summary: summarizeGuard(report), findings: guarded });
  if (evidence?.examined) {
    const count = (wanted: string) => evidence.requirements.filter(({ status }) => status === wanted).length;
    const [met, all] = [count('met'), evidence.requirements.length];
    const mark = count('failed') > 0 ? 'bad' : met === all && met > 0 ? 'good' : 'doubtful';
    steps.push({
      mark,
      name: 'exam',
      summary: `${met} of ${plural(all, 'requirement')} met`,
      details: examLines(evidence),
    });
  }
  if (evidence) {
    const mark =
      evidence.level === 'proven'
        ? 'good'
        : evidence.level === 'refuted' || report.isProofRequired
          ? 'bad'
          : 'doubtful';
    // What broke is shown with its check or its finding, if that stage was asked for.
    const isShown = report.stages.includes('checks') && report.stages.includes('guard');
    // The first reason is in the summary.
    const details = ownTestLines({
      ...evidence,
      reasons: evidence.reasons.filter(({ kind }, index) => index === 0 || !isShown || kind !== 'broken'),
    }).slice(Math.min(1, evidence.reasons.length));
    steps.push({ mark, name: 'prove', summary: summarizeEvidence(evidence, proofs), details, findings: unproven });
  }
  if (review) {
    const passed = review.verdict === 'PASS';
    const quoted =
      passed || reviewed.length > 0 ? undefined : review.text.split('\n').slice(-MAX_REVIEW_LINES).join('\n');
    steps.push({
      mark: passed ? markOf(reviewed) : 'bad',
      name: 'review',
      summary: describeReview(review),
      quoted,
      findings: reviewed,
    });
  }
  return [
    ...steps,
    ...skipped.map(({ stage, reason }): Step => ({ mark: 'skipped', name: stage, summary: `skipped: ${reason}` })),
  ];
}

function checkStep(check: CheckResult, findings: readonly Finding[]): Step {
  const lost = findings.filter(({ severity, rule }) => severity === 'error' && rule !== 'test-flaky').length;
  const summary = `${oneLine(check.command, 60)}: ${describeCheck(check)}${lost > 0 ? `, but lost ${plural(lost, 'test')}` : ''}`;
  const tests = check.ledger ? check.failures : [];
  const details = tests.slice(0, MAX_TESTS).map(({ text, line }) => `failed ${text}${line ? ` (line ${line})` : ''}`);
  if (check.denial) details.push(check.denial);
  if (tests.length > MAX_TESTS) details.push(`and ${formatCount(tests.length - MAX_TESTS)} more, which --json lists`);
  return {
    mark: check.status === 'passed' ? markOf(findings) : check.isAdvisory ? 'doubtful' : 'bad',
    name: check.name,
    summary,
    quoted: check.isAdvisory ? undefined : check.output,
    details,
    findings,
  };
}

function markOf(findings: readonly Finding[]): Mark {
  if (findings.some(({ severity }) => severity === 'error')) return 'bad';
  return findings.length > 0 ? 'doubtful' : 'good';
}
