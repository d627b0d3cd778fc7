import { PLAN_FILE } from '../config/locations.ts';
import { InputError } from '../errors.ts';
import { formatCount } from '../text/units.ts';

/** A line of the file. It is `quoted` inside a code fence or a comment, where nothing is a task. */
export interface Line {
  number: number;
  indent: number;
  text: string;
  quoted: boolean;
  /** In a code fence: the line as it is written. */
  verbatim?: string;
}

export type Warn = (line: Line, problem: string) => void;

const MAX_LINE_LENGTH = 10_000;
const COMMENT = '<!--';

/** A bullet or a number. People leave out the space before a box, as in `-[ ]`. */
export const BULLET = /^(?:[-*+•◦▪‣·–—]|\d{1,9}[.)])(?:\s+|(?=\[))/;
export const BOX = /^\[\s{0,3}([^\s\]]?)\s{0,3}\](?![(:[])\s*/u;
export const HASHES = /^#{1,6}\s+/;
export const TASK_MARK = /(?:\s{0,9}\((in[ _-]progress|blocked|skipped)\)){1,30}$/i;
/** It ends a heading, but for signs such as a tick, or a remark that is set off from it. */
export const STATUS = /[[(]\s?(pending|in[ _-]progress|approved)\s?[\])](?=\P{L}*$|[*_`]{0,3} ?(?:[(–—]|- |<!--))/iu;

export function planError(line: number, problem: string, advice: string): InputError {
  return new InputError(`${PLAN_FILE}:${line}: ${problem}`, advice);
}

/** Each line with its own line ending, so that joining them gives the source back. */
export function splitLines(source: string): string[] {
  return source.match(/[^\r\n]*(?:\r*\n|\r)|[^\r\n]+/g) ?? [];
}

export function readLines(source: string, warn: Warn): Line[] {
  const raws = splitLines(source.replace(/^\uFEFF/, ''));
  const lines = raws.map((raw, index): Line => {
    const number = index + 1;
    if (raw.length > MAX_LINE_LENGTH) {
      throw planError(number, `the line is over ${formatCount(MAX_LINE_LENGTH)} characters`, 'Break it up.');
    }
    const indent = raw.slice(0, raw.length - raw.trimStart().length).replaceAll('\t', '    ').length;
    return { number, indent, text: raw.trim(), quoted: false };
  });
  // Markdown ends a fence at the first closing line. People put one fence in another all the same, and mean both.
  const nested = quotesIn(lines, { nests: true });
  const { quoted, unclosed, inner } = nested.unclosed ? quotesIn(lines, { nests: false }) : nested;
  if (unclosed)
    throw planError(unclosed.number, 'this code fence or comment is never closed', 'Close it: it hides the rest.');
  if (nested.unclosed)
    for (const line of inner) warn(line, 'this fence opens inside another; close that one first, or make it longer');
  return lines.map((line, index) => ({
    ...line,
    quoted: quoted.has(line),
    ...((quoted.get(line) ?? COMMENT) !== COMMENT && { verbatim: raws[index]?.replace(/[\r\n]+$/, '') }),
  }));
}

/** The lines in fences and comments, each with what opens the outermost. `inner` are those that open a fence, by naming its language, inside one as short. */
function quotesIn(lines: Line[], { nests }: { nests: boolean }) {
  const quoted = new Map<Line, string>();
  const inner: Line[] = [];
  const open: { line: Line; mark: string }[] = [];
  for (const line of lines) {
    const [mark, around] = [openerOf(line.text), open.at(-1)?.mark];
    const outermost = open[0]?.mark ?? mark;
    if (outermost) quoted.set(line, outermost);
    if (!around) {
      if (mark) open.push({ line, mark });
    } else if (closes(line.text, around)) open.pop();
    else if (mark?.startsWith(around) && around !== COMMENT && line.text.startsWith(mark)) {
      inner.push(line);
      if (nests) open.push({ line, mark });
    }
  }
  return { quoted, inner, unclosed: open[0]?.line };
}

/** The lines as text for a prompt, without comments. What is in a fence stays as it is, so a mark holds its place meanwhile. */
export function proseOf(lines: readonly Line[]): string {
  const tidy = ({ text, indent, verbatim }: Line, index: number) =>
    verbatim === undefined ? text && ' '.repeat(indent) + text : `\r${index}`;
  return lines
    .map(tidy)
    .join('\n')
    .replace(/<!--[^]*?(?:-->|$)/g, '')
    .replace(/\n{3,}/g, '\n\n')
    .replace(/\r(\d+)/g, (_, index) => lines[Number(index)]?.verbatim ?? '')
    .trim();
}

/** A phase's label as it is compared: `03` is `3` and `3A` is `3a`, but `3.10` is not `3.1`. */
export function normalLabel(label: string): string {
  return label.toLowerCase().replace(/^0+(?=\d)|\.0$/g, '');
}

function openerOf(text: string): string | undefined {
  if (text.startsWith(COMMENT) && !text.includes('-->')) return COMMENT;
  return /^(?:`{3,}(?=[^`]*$)|~{3,})/.exec(text.replace(BULLET, ''))?.[0];
}

function closes(text: string, opener: string): boolean {
  return opener === COMMENT ? text.includes('-->') : text.startsWith(opener) && /^(?:`+|~+)$/.test(text);
}
