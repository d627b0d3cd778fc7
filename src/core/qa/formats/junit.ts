import { oneLine, printable } from '../../text/printable.ts';
import { SECOND } from '../../text/units.ts';
import { type CheckResult, hasFailed } from '../checks/result.ts';
import { type Evidence, receiptLines } from '../evidence/receipt.ts';
import type { Finding } from '../finding.ts';
import { describeCheck, describeFinding, describeReview, type GateReport } from '../report.ts';
import type { GateStage } from '../request.ts';
import { describeFailure } from './problems.ts';

interface Case {
  name: string;
  classname?: string;
  file?: string;
  line?: number;
  time?: number;
  failure?: { message: string; type: string; text: string };
  skipped?: string;
  output?: string;
}

/** A suite for each stage, with a case for each check, each test and each finding. */
export function asJunit(report: GateReport): string {
  const { stages, skipped, checks, findings, review, gaps, evidence, error } = report;
  const byReviewer = findings.filter(({ rule }) => rule === 'review').map(findingCase);
  const byGuard = findings.filter(({ rule }) => rule !== 'review').map(findingCase);
  const suites: Record<GateStage | 'evidence', Case[]> = {
    checks: [
      ...(error ? [{ name: 'polaris-qa', failure: { message: error, type: 'not-checked', text: error } }] : []),
      ...checks.flatMap(checkCases),
    ],
    evidence: evidence ? [evidenceCase(evidence, report)] : [],
    guard: byGuard.length === 0 && stages.includes('guard') ? [{ name: 'guard' }] : byGuard,
    review: byReviewer,
  };
  if (review) {
    const failure = { message: describeReview(review), type: 'review', text: review.text };
    suites.review.unshift(
      review.verdict === 'PASS' ? { name: 'review', output: review.text } : { name: 'review', failure },
    );
  }
  for (const { stage, reason } of skipped)
    suites[stage === 'exam' ? 'evidence' : stage].push({ name: stage, skipped: reason });

  suites.checks.push(
    ...gaps
      .filter(({ paths, kind }) => paths.length > 0 && kind !== 'tests-unknown')
      .map(({ kind, message }) => ({ name: kind, skipped: message })),
  );
  const written = Object.entries(suites)
    .filter(([, cases]) => cases.length > 0)
    .map(([name, cases]) =>
      element('testsuite', { name, ...totals(cases) }, lines(cases.map((each) => testcase(name, each)))),
    );
  const { skipped: _, ...all } = totals(Object.values(suites).flat());
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element('testsuites', { name: 'polaris-qa', ...all }, lines(written))}`;
}

/** A check is a case of its own unless its tests tell all. */
function checkCases(check: CheckResult): Case[] {
  const tests = (check.ledger?.tests ?? []).map(({ file, name, status, ms = 0, line, failure }): Case => {
    const failed = failure && {
      message: oneLine(failure.message, 200),
      type: 'failed',
      text: describeFailure(failure),
    };
    const skipped = status === 'skipped' ? 'skipped' : undefined;
    return {
      name: name || file,
      classname: file || check.name,
      file: file || undefined,
      line: failure?.line ?? line,
      time: ms / SECOND,
      failure: failed,
      skipped,
    };
  });
  const isTold =
    tests.length > 0 &&
    (check.status === 'passed' || (tests.some(({ failure }) => failure) && !check.ledger?.flaws.length));
  return isTold ? tests : [checkCase(check), ...tests];
}

function evidenceCase(evidence: Evidence, { isProofRequired }: GateReport): Case {
  const [name, text] = ['evidence', [evidence.level, ...receiptLines(evidence)].join('\n')];
  const fails = evidence.level === 'refuted' || (isProofRequired && evidence.level === 'unproven');
  return fails ? { name, failure: { message: evidence.level, type: name, text } } : { name, output: text };
}

function checkCase(check: CheckResult): Case {
  const { name, status, durationMs, output, failures } = check;
  const first = failures.find(({ path }) => path);
  const failure = !hasFailed(check) ? undefined : { message: describeCheck(check), type: status, text: output };
  return { name, file: first?.path, line: first?.line, time: durationMs / SECOND, failure };
}

function findingCase(finding: Finding): Case {
  const { rule, severity, path, line, message } = finding;
  const place = path ? { name: `${rule} at ${path}:${line}`, file: path, line } : { name: rule };
  const text = describeFinding(finding);
  return severity === 'error' ? { ...place, failure: { message, type: rule, text } } : { ...place, output: text };
}

function totals(cases: readonly Case[]) {
  return {
    tests: cases.length,
    failures: cases.filter(({ failure }) => failure).length,
    errors: 0,
    skipped: cases.filter(({ skipped }) => skipped).length,
    time: cases.reduce((sum, { time = 0 }) => sum + time, 0).toFixed(3),
  };
}

function testcase(
  stage: string,
  { name, classname = `polaris-qa.${stage}`, file, line, time = 0, failure, skipped, output }: Case,
): string {
  const content = [
    failure && element('failure', { message: failure.message, type: failure.type }, escaped(failure.text)),
    skipped && element('skipped', { message: skipped }),
    output && element('system-out', {}, escaped(output)),
  ];
  return element('testcase', { name, classname, file, line, time }, content.join(''));
}

function element(name: string, attributes: Record<string, string | number | undefined>, content = ''): string {
  const written = Object.entries(attributes).map(([key, value]) =>
    value === undefined ? '' : ` ${key}="${escaped(String(value))}"`,
  );
  return `<${name}${written.join('')}>${content}</${name}>`;
}

function lines(elements: readonly string[]): string {
  return `\n${elements.join('\n')}\n`;
}

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** XML has no way to write control characters, lone surrogates or the two non-characters. */
function escaped(text: string): string {
  return printable(text).replace(/[&<>"\p{Surrogate}\ufffe\uffff]/gu, (character) => ENTITIES[character] ?? '\ufffd');
}
