import { oneLine } from '../../text/printable.ts';
import type { Lines } from './lines.ts';
import { MAX_NAME } from './names.ts';
import { type Definition, type Outline, plainOutline } from './outline.ts';

interface Heading {
  name: string;
  level: number;
  row: number;
}

const FENCE = /^ {0,3}(`{3,}(?=[^`]*$)|~{3,})/;
const HASHES = /^ {0,3}(#{1,6})[ \t]+(\S.*)/;
const UNDERLINE = /^ {0,3}(=+|-+)[ \t]*$/;
const PARAGRAPH = /^ {0,3}(?![-*+>] |\d+[.)] )\S/;

/** A section runs from its heading to the next one of the same or a higher level. */
export function markdownOutline(lines: Lines): Outline {
  const definitions: Definition[] = [];
  let open: { level: number; section: Definition }[] = [];
  for (const { name, level, row } of findHeadings(lines)) {
    for (const each of open) if (each.level >= level) each.section.last = row - 1;
    open = open.filter((each) => each.level < level);
    const section: Definition = {
      name: oneLine(name, MAX_NAME),
      kind: 'section',
      first: row,
      head: row,
      last: lines.all.last,
      children: [],
    };
    (open.at(-1)?.section.children ?? definitions).push(section);
    open.push({ level, section });
  }
  return { ...plainOutline(lines), definitions };
}

function* findHeadings(lines: Lines): Generator<Heading> {
  const { rows } = lines;
  const start = rows[0] === '---' ? rows.indexOf('---', 1) + 1 : 0;
  let fence: string | undefined;
  for (let row = start; row < rows.length; row++) {
    const text = rows[row] ?? '';
    const marks = FENCE.exec(text)?.[1];
    if (fence) {
      if (marks?.startsWith(fence) && text.trim() === marks) fence = undefined;
    } else if (marks) {
      fence = marks;
    } else {
      const heading = headingAt(lines, row, row === start || lines.isBlank(row - 1));
      if (heading) yield heading;
    }
  }
}

function headingAt({ rows }: Lines, row: number, startsParagraph: boolean): Heading | undefined {
  const text = rows[row] ?? '';
  const [, hashes, title] = HASHES.exec(text) ?? [];
  if (hashes && title) return { name: title.replace(/\s#+\s*$/, ''), level: hashes.length, row };
  const underline = UNDERLINE.exec(rows[row + 1] ?? '')?.[1];
  if (!underline || !startsParagraph || !PARAGRAPH.test(text)) return undefined;
  return { name: text, level: underline.startsWith('=') ? 1 : 2, row };
}
