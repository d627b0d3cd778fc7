import { termsOf } from '../indexing/terms.ts';
import type { StoredChunk } from '../store/index/chunks.ts';
import type { Query } from './query.ts';

/** The numbers of a chunk's lines that hold words of the query, the best line first. */
export function matchingLines({ ownText, startLine }: StoredChunk, query: Query): number[] {
  const weightOf = (line: string) =>
    [...new Set(termsOf(line))].reduce((sum, term) => sum + (query.terms.get(term) ?? 0), 0);
  return ownText
    .split('\n')
    .map((line, row) => ({ number: startLine + row, weight: weightOf(line) + Number(line.includes(query.text)) }))
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight)
    .map(({ number }) => number);
}
