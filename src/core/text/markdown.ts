import { oneLine } from './printable.ts';

/** Text on one line that Markdown shows as it is, but for its `code`. On GitHub a backslash does not stop a mention. */
export function escaped(text: string): string {
  return oneLine(text).replace(/(?<=^|[ (])`[^`|]+`(?!`)|[\\`*_[\]<>|&~$@]/g, (sign) =>
    sign.length > 1 ? sign : sign === '@' ? '@<!-- -->' : `\\${sign}`,
  );
}

export function bullets(items: readonly string[]): string {
  return items.map((item) => `- ${escaped(item)}`).join('\n');
}

export function table(headings: string[], rows: string[][]): string {
  return [headings, headings.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.map(escaped).join(' | ')} |`)
    .join('\n');
}
