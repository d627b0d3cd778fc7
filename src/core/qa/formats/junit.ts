import { printable } from '../../text/printable.ts';
import { SECOND } from '../../text/units.ts';
import type { CheckResult } from '../checks/result.ts';
import type { Finding } from '../finding.ts';
import { describeCheck, describeFinding, describeReview, type GateReport } from '../report.ts';
import type { GateStage } from '../request.ts';

interface Case {
  name: string;
  file?: string;
  line?: number;
  time?: number;
  failure?: { message: string; type: string; text: string };
  skipped?: string;
  output?: string;
}

/** A suite for each stage, with a case for each check and each finding. */
export function asJunit(report: GateReport): string {
  const { stages, skipped, checks, findings, review } = report;
  const byReviewer = findings.filter(({ rule }) => rule === 'review').map(findingCase);
  const byGuard = findings.filter(({ rule }) => rule !== 'review').map(findingCase);
  const suites: Record<GateStage, Case[]> = {
    checks: checks.map(checkCase),
    guard: byGuard.length === 0 && stages.includes('guard') ? [{ name: 'guard' }] : byGuard,
    review: byReviewer,
  };
  if (review) {
    const failure = { message: describeReview(review), type: 'review', text: review.text };
    suites.review.unshift(
      review.verdict === 'PASS' ? { name: 'review', output: review.text } : { name: 'review', failure },
    );
  }
  for (const { stage, reason } of skipped) suites[stage].push({ name: stage, skipped: reason });

  const written = Object.entries(suites)
    .filter(([, cases]) => cases.length > 0)
    .map(([name, cases]) =>
      element('testsuite', { name, ...totals(cases) }, lines(cases.map((each) => testcase(name, each)))),
    );
  const { skipped: _, ...all } = totals(Object.values(suites).flat());
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element('testsuites', { name: 'polaris-qa', ...all }, lines(written))}`;
}

function checkCase(check: CheckResult): Case {
  const { name, status, durationMs, output, failures } = check;
  const first = failures.find(({ path }) => path);
  const failure = status === 'passed' ? undefined : { message: describeCheck(check), type: status, text: output };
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

function testcase(stage: string, { name, file, line, time = 0, failure, skipped, output }: Case): string {
  const content = [
    failure && element('failure', { message: failure.message, type: failure.type }, escaped(failure.text)),
    skipped && element('skipped', { message: skipped }),
    output && element('system-out', {}, escaped(output)),
  ];
  return element('testcase', { name, classname: `polaris-qa.${stage}`, file, line, time }, content.join(''));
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
