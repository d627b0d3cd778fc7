import { clip } from '../../text/clip.ts';
import { fenced } from '../../text/fence.ts';
import { bullets, escaped, table } from '../../text/markdown.ts';
import { oneLine, printable } from '../../text/printable.ts';
import { formatCount } from '../../text/units.ts';
import { levelWords, receiptLines } from '../evidence/receipt.ts';
import { allowFlags, describeSteps, type GateReport } from '../report.ts';
import { describeFailure } from './problems.ts';

const MAX_ROWS = 20;
/** GitHub refuses a comment of over 65,536 characters. */
const OUTPUT_BUDGET = 30_000;

/** For a pull request's comment or a job's summary. */
export function asMarkdown(report: GateReport): string {
  const { verdict, checks, findings, review, gaps, evidence, error } = report;
  const steps = describeSteps(report);
  const failures = checks.flatMap(({ failures }) =>
    failures.map((each) => [
      each.path ? `${each.path}:${each.line ?? 1}` : '',
      oneLine(each.text, 200),
      oneLine(describeFailure(each), 200),
    ]),
  );
  const found = findings.map(({ severity, rule, path, line, message }) => [
    severity,
    rule,
    path && `${path}:${line}`,
    oneLine(message, 400),
  ]);
  const outputs = checks.filter(({ output }) => output);
  const allowing = allowFlags(report);
  return [
    `## polaris-qa: ${verdict}`,
    error && `Nothing could be checked: ${escaped(error)}`,
    steps.length > 0 && table(['Step', 'Result'], steps),
    gaps.length > 0 && `**Not seen**\n\n${bullets(gaps.map(({ message }) => message))}`,
    shortTable(['Where', 'Failure', 'Message'], failures),
    shortTable(['Severity', 'Rule', 'Where', 'Finding'], found),
    allowing && `If that is meant, give its reason:\n\n${fenced(allowing, 'sh')}`,
    evidence && `**Evidence: ${levelWords(evidence.level, evidence)}**\n\n${bullets(receiptLines(evidence))}`,
    evidence?.unnoticed.length &&
      folded('Mutants that no test noticed', evidence.unnoticed.map(({ diff }) => clip(diff, 1000)).join('\n'), 'diff'),
    ...outputs.map(({ name, output }) => folded(`Output of ${name}`, clip(output, OUTPUT_BUDGET / outputs.length))),
    review && review.verdict !== 'PASS' && folded('Review', clip(review.text, 10_000)),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function shortTable(headings: string[], rows: string[][]): string {
  const more = rows.length > MAX_ROWS ? `\n\nAnd ${formatCount(rows.length - MAX_ROWS)} more.` : '';
  return rows.length > 0 ? table(headings, rows.slice(0, MAX_ROWS)) + more : '';
}

function folded(summary: string, text: string, language = 'text'): string {
  const title = oneLine(summary, 200)
    .replace(/[<>&]/g, (sign) => `&#${sign.charCodeAt(0)};`)
    .replaceAll('@', '@<!-- -->');
  return `<details><summary>${title}</summary>\n\n${fenced(printable(text), language)}\n\n</details>`;
}
