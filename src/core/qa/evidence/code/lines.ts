import { diffLines } from 'diff';
import type { ChangedFile } from '../../../change/change.ts';
import { SECOND } from '../../../text/units.ts';

/** Lines count from 1. */
export interface ChangedLines {
  added: Set<number>;
  /** The old lines that are gone, in the numbers of the old file. */
  removed: Set<number>;
  /** Those of them that no code has taken the place of. */
  deleted: Set<number>;
}

export function changedLines({ before = '', after = '' }: ChangedFile): ChangedLines {
  const lines: ChangedLines = { added: new Set(), removed: new Set(), deleted: new Set() };
  const parts = diffLines(before, after, { ignoreWhitespace: true, timeout: 2 * SECOND }) ?? [
    { added: false, removed: true, value: before, count: before.split('\n').length },
    { added: true, removed: false, value: after, count: after.split('\n').length },
  ];
  let [oldLine, newLine] = [1, 1];
  for (const [index, { added, removed, count }] of parts.entries()) {
    const next = parts[index + 1];
    const isReplaced = next?.added && !next.value.split('\n').every((line) => line.trim() === '' || isComment(line));
    for (let offset = 0; offset < count; offset++) {
      if (added) lines.added.add(newLine + offset);
      if (removed) lines.removed.add(oldLine + offset);
      if (removed && !isReplaced) lines.deleted.add(oldLine + offset);
    }
    if (!added) oldLine += count;
    if (!removed) newLine += count;
  }
  return lines;
}

/** As far as the line alone tells. */
export function isComment(line: string): boolean {
  return /^\s*(?:\/\/|#(?: |$)|\/?\*(?=[\s*/]|$)(?!.*\*\/\s*\S))/.test(line);
}

export function addedText(file: ChangedFile): { line: number; text: string }[] {
  const { added } = changedLines(file);
  return (file.after ?? '')
    .split('\n')
    .flatMap((text, index) => (added.has(index + 1) ? { line: index + 1, text } : []));
}
