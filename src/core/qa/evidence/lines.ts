import { diffLines } from 'diff';
import { SECOND } from '../../text/units.ts';
import type { ChangedFile } from '../../change/change.ts';

/** The lines that a change adds to a file, and those that it takes others away from above. They count from 1. */
export function changedLines({ before = '', after = '' }: ChangedFile): { added: Set<number>; cut: Set<number> } {
  const [added, cut] = [new Set<number>(), new Set<number>()];
  const whole = [{ added: true, removed: false, count: after.split('\n').length }];
  let line = 1;
  for (const part of diffLines(before, after, { ignoreWhitespace: true, timeout: 2 * SECOND }) ?? whole) {
    if (part.removed) cut.add(line);
    else for (const end = line + part.count; line < end; line++) if (part.added) added.add(line);
  }
  return { added, cut };
}

export function addedText(file: ChangedFile): { line: number; text: string }[] {
  const { added } = changedLines(file);
  return (file.after ?? '')
    .split('\n')
    .flatMap((text, index) => (added.has(index + 1) ? { line: index + 1, text } : []));
}
