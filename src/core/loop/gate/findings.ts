import { checkLine } from '../../plan/edit.ts';
import { hasFailed, hasRegressed } from '../../qa/checks/result.ts';
import type { Finding } from '../../qa/finding.ts';
import { checksToMend, describeCheck, describeFinding, describeReview, type GateReport } from '../../qa/report.ts';
import { oneLine } from '../../text/printable.ts';
import { plural } from '../../text/units.ts';
import type { Mending } from '../task/phases.ts';
import { fingerprint } from '../task/progress.ts';

const MAX_FINDINGS = 30;
const QUOTED_LINES = 30;

const isGuardError = ({ severity, rule }: Finding) => severity === 'error' && rule !== 'review';

/** One task for all that a phase's gate found. `mustPass` says that old failures count too. */
export function mendingFor(report: GateReport, label: string, mustPass: boolean): Omit<Mending, 'scope'> {
  const { checks, findings, review } = report;
  const failed = checks.filter(mustPass ? hasFailed : hasRegressed);
  const errors = findings.filter(({ severity }) => severity === 'error');
  const remarks = [...new Set(errors.map((found) => oneLine(describeFinding(found), 600)))];
  const items = [
    ...failed.map(({ name }) => `Make the check ${oneLine(name, 200)} pass`),
    ...remarks.map((each) => `Fix ${each}`),
  ];
  const [only = `Address the review, whose verdict was ${review?.verdict}`, other] = items;

  const details = [
    ...failed.flatMap(({ command, output }) => [
      ...(/[\r\n]/.test(command.trim()) ? [] : [checkLine(command.trim())]),
      ...quote(output.split('\n').slice(-QUOTED_LINES)),
    ]),
    ...(other ? remarks.slice(0, MAX_FINDINGS).map((remark) => `> Fix ${remark}`) : []),
    // Around its findings, a reviewer says how it found them and what it would do.
    ...quote(
      (review?.text ?? '')
        .replace(/^\W*TEST\W*:.*\n+(`{3,})[^]*?\n\1/gm, '')
        .split('\n')
        .filter((line) => !/^\W*(?:VERDICT|FINDING)\W*:/.test(line) && line.trim())
        .slice(-QUOTED_LINES),
    ),
  ];
  const text = other ? `Fix ${plural(items.length, 'finding')} of the review of phase ${label}` : only;
  return { task: { text, details }, signs: (other ? items : [only]).map(fingerprint), owes: review?.owed ?? [] };
}

/** Quoted, so that nothing in a program's or an agent's text can be read as a task, a check or a heading. */
function quote(lines: string[]): string[] {
  return lines.filter((line) => line.trim()).map((line) => `> ${oneLine(line, 600)}`);
}

/** The first thing that is wrong, in a few words. */
export function headline(report: GateReport): string {
  const { findings, review, evidence } = report;
  const finding = findings.find(isGuardError);
  if (finding) return `${finding.check ?? 'the guard'} found ${finding.rule} in ${finding.path}`;
  if (review) return `the reviewer ${describeReview(review)}`;
  const [check] = checksToMend(report);
  if (check) return `${check.name} ${describeCheck({ ...check, atBase: undefined })}`;
  return evidence
    ? `it is ${evidence.level}: ${oneLine(evidence.reasons[0]?.message ?? '', 200).replace(/\.$/, '')}`
    : 'there was no review';
}

/** The first tests that failed, with their errors. Of a check that names none, its last line. */
export function firstFailures(report: GateReport): string[] {
  const lines = checksToMend(report).flatMap(({ failures, output }) =>
    failures.length > 0
      ? failures.map(({ text, message }) => (message ? `${text}: ${message}` : text))
      : (output.trim().split('\n').at(-1) ?? ''),
  );
  return lines.slice(0, 3).flatMap((line) => oneLine(line, 400) || []);
}

/** The allowances that a change has used, each with its reason. */
export function allowancesUsed({ findings }: GateReport): string[] {
  return [
    ...new Set(findings.flatMap(({ rule, path, allowed }) => (allowed ? oneLine(`${rule}:${path}=${allowed}`) : []))),
  ];
}
