/** A file's text from `start` to `end` gives way to `text`. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

export function insertion(at: number, text: string): Edit {
  return { start: at, end: at, text };
}

/** The edits must not overlap. Insertions at one place keep their order. */
export function edited(source: string, edits: readonly Edit[]): string {
  const sorted = edits.toSorted((a, b) => a.start - b.start);
  const pieces = sorted.map(({ start, text }, index) => source.slice(sorted[index - 1]?.end ?? 0, start) + text);
  return pieces.join('') + source.slice(sorted.at(-1)?.end ?? 0);
}
