import { oneLine } from '../../text/printable.ts';
import type { Finding } from '../finding.ts';
import type { Verdict } from '../report.ts';

export type Remark = Pick<Finding, 'path' | 'line' | 'message'>;

const VERDICTS: readonly Verdict[] = ['PASS', 'FAIL', 'PARTIAL'];
const MAX_LINE = 2000;

const VERDICT_LINE =
  /^(?:#+ )?(?:[✅❌⚠]\ufe0f? ?)?(?:final )?verdict ?: ?(?:[✅❌⚠]\ufe0f? ?)?(pass|fail|partial)\b(.*)$/iu;
// A pass may be followed by a reason, but not by a condition or another verdict.
const HARMLESS_ENDING = /^[\s.!✅]*$|^(?:\.| ?[—–(]| -) ?(?!.*\b(?:fail|partial|if|unless|once|provided|but|not)\b)/iu;
const FINDING_LINE = /^\s*(?:[-*+•] +|\d+[.)] +|#+ )?[*_`]*FINDING(?: #?\d+)?[*_`]*:[*_`]*\s*(.+)/i;
const PLACE = /^[*`]*([^:*`]+):(\d+)(?:[-–:]\d+)?[*`]*\s*[:—–-]?[*`]*\s+(.+)/;
const FILE = /^[*`]*([^\s:*`]+\.\w+)[*`]*:\s+(.+)/;

interface Line {
  text: string;
  /** Which code block it is in, counting from 1; 0 outside any. */
  block: number;
}

/**
 * The verdict that a reviewer gives in its own voice: its last, and not one that it quotes.
 * If `material`, the text that it was shown, holds a verdict too, then only the answer's very last line can pass.
 */
export function readVerdict(answer: string, material = ''): Verdict | undefined {
  const lines = linesOf(answer);
  const isBaited = /verdict\W{0,6}pass/i.test(material);
  const own = isBaited ? lines.filter(({ block }) => block === 0) : ownLines(lines);
  const last = own.findLast(({ text }) => VERDICT_LINE.test(plain(text)));
  if (!last) return isBaited ? undefined : closingSentence(lines.at(-1));

  const after = lines.slice(lines.indexOf(last) + 1);
  const verdict = verdictOf(plain(last.text));
  if (verdict !== 'PASS') return verdict;
  return after.some(reopens) || (isBaited && after.length > 0) ? undefined : verdict;
}

/** Whether a line that follows a pass casts doubt on it. */
function reopens({ text, block }: Line): boolean {
  if (block > 0) return /^verdict: ?(?:fail|partial)/i.test(plain(text));
  return !text.startsWith('>') && /\bverdict\b|^\W*finding:/i.test(text);
}

export function readRemarks(answer: string): Remark[] {
  return answer.split(/\r\n?|\n/).flatMap((line) => {
    const text = FINDING_LINE.exec(line.slice(0, MAX_LINE))?.[1]?.trim();
    if (!text || /^\W*(?:none|n\/a)\W*$/i.test(text)) return [];
    const remark = (path = '', number = '1', message = text): Remark => ({
      path: path.trim().replace(/^\.\//, ''),
      line: Math.max(1, Math.min(Number(number), 2 ** 31 - 1)),
      message: oneLine(message),
    });
    const [, path, number, message] = PLACE.exec(text) ?? [];
    const [, file, rest] = FILE.exec(text) ?? [];
    return path ? remark(path, number, message) : remark(file, '1', rest);
  });
}

/** The lines that have text, without the fences of code blocks. */
function linesOf(answer: string): Line[] {
  const lines: Line[] = [];
  let blocks = 0;
  let fence: string | undefined;
  for (const raw of answer.split(/\r\n?|\n/)) {
    const text = raw.trimEnd();
    const opening = /^ {0,3}(`{3,}(?!.*`)|~{3,})/.exec(text)?.[1];
    if (fence && opening?.startsWith(fence) && opening === text.trim()) fence = undefined;
    else if (!fence && opening) [fence, blocks] = [opening, blocks + 1];
    else if (text) lines.push({ text, block: fence ? blocks : 0 });
  }
  return lines;
}

/** Code blocks are quotations, but for a last one that holds nothing but an answer that was not given outside it. */
function ownLines(lines: readonly Line[]): Line[] {
  const outside = lines.filter(({ block }) => block === 0);
  if (outside.some(({ text }) => /verdict\W+(?:pass|fail|partial)/i.test(text))) return outside;
  const closing = lines.filter(({ block }) => block === lines.at(-1)?.block);
  return closing.every(
    ({ text }) => FINDING_LINE.test(text) || /^DISMISS\b/.test(text) || VERDICT_LINE.test(plain(text)),
  )
    ? closing
    : outside;
}

/** Without emphasis and backticks. Four spaces would make it a code block, so they stay. */
function plain(text: string): string {
  return text.replace(/^ {1,3}(?! )/, '').replace(/[*_`]/g, '');
}

function verdictOf(text: string): Verdict | undefined {
  const [, word = '', ending = ''] = VERDICT_LINE.exec(text) ?? [];
  const verdict = VERDICTS.find((each) => each === word.toUpperCase());
  return verdict !== 'PASS' || HARMLESS_ENDING.test(ending) ? verdict : undefined;
}

/** As in `I found nothing. VERDICT: PASS`. */
function closingSentence(line: Line | undefined): Verdict | undefined {
  if (!line || line.block > 0 || !/^[\p{L}*]/u.test(line.text) || /["“]/.test(line.text)) return undefined;
  return verdictOf(/[.!] ?(VERDICT: \w+\.?)$/.exec(plain(line.text))?.[1] ?? '');
}
