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

/** Longer rewrites are not paired line by line. */
const MAX_PAIRS = 10_000;
const LEAST_LIKENESS = 1 / 3;

export function changedLines({ path, before = '', after = '' }: ChangedFile): ChangedLines {
  const lines: ChangedLines = { added: new Set(), removed: new Set(), deleted: new Set() };
  const parts = diffLines(before, after, { ignoreWhitespace: !path.endsWith('.py'), timeout: 2 * SECOND }) ?? [
    { added: false, removed: true, value: before, count: before.split('\n').length },
    { added: true, removed: false, value: after, count: after.split('\n').length },
  ];
  let [oldLine, newLine] = [1, 1];
  for (const [index, { added, removed, value, count }] of parts.entries()) {
    const next = parts[index + 1];
    const edited = removed && next?.added ? editedInto(value, next.value) : undefined;
    for (let offset = 0; offset < count; offset++) {
      if (added) lines.added.add(newLine + offset);
      if (removed) lines.removed.add(oldLine + offset);
      if (removed && !edited?.has(offset)) lines.deleted.add(oldLine + offset);
    }
    if (!added) oldLine += count;
    if (!removed) newLine += count;
  }
  return lines;
}

/** Which of a hunk's old lines, from 0, have each become one of its new lines of code. */
function editedInto(before: string, after: string): Set<number> {
  const [olds = [], news = []] = [before, after].map((text) =>
    text
      .split('\n')
      .flatMap((line, at) => (line.trim() === '' || isComment(line) ? [] : { at, words: new Set(line.match(/\w+/g)) })),
  );
  if (olds.length * news.length > MAX_PAIRS) return new Set();
  const pairs = olds.flatMap((old) =>
    news.map((current) => {
      const shared = [...old.words].filter((word) => current.words.has(word)).length;
      return {
        old,
        current,
        likeness: olds.length === 1 ? 1 : (2 * shared) / (old.words.size + current.words.size || 1),
      };
    }),
  );
  const [edited, taken] = [new Set<number>(), new Set<number>()];
  for (const { old, current, likeness } of pairs.sort((a, b) => b.likeness - a.likeness)) {
    if (likeness < LEAST_LIKENESS || edited.has(old.at) || taken.has(current.at)) continue;
    edited.add(old.at);
    taken.add(current.at);
  }
  return edited;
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
