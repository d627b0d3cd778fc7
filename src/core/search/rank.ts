import type { Database } from '../store/database.ts';
import { countChunks } from '../store/index/chunks.ts';
import type { IndexedFile } from '../store/index/files.ts';
import { chunkPostings } from '../store/index/postings.ts';
import type { Query } from './query.ts';

/** Chunk ids with their BM25 scores, best first. */
export function rank(index: Database, query: Query, files: IndexedFile[], allowed: Set<number>): [number, number][] {
  const count = countChunks(index);
  const usual = files.reduce((sum, { length }) => sum + length, 0) / count;
  const scores = new Map<number, number>();
  for (const [term, weight] of query.terms) {
    const postings = chunkPostings(index, term);
    const rarity = Math.log(1 + (count - postings.length + 0.5) / (postings.length + 0.5));
    for (const [chunk, file, length, inBody, inName] of postings) {
      if (!allowed.has(file)) continue;
      const times = inBody + 3 * inName;
      const score = (weight * rarity * times) / (times + 1.2 * (0.25 + (0.75 * length) / usual));
      scores.set(chunk, (scores.get(chunk) ?? 0) + score);
    }
  }
  return [...scores].sort((a, b) => b[1] - a[1]);
}
