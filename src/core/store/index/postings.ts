import type { Database } from '../database.ts';

/** How often a term occurs in a chunk's body and in its name. `length` is the chunk's, in terms. */
export type ChunkPosting = [chunk: number, file: number, length: number, inBody: number, inName: number];

export function chunkPostings(index: Database, term: string): ChunkPosting[] {
  return index
    .prepare<[string], ChunkPosting>(
      `SELECT id, file, length, in_body, in_name
       FROM (SELECT doc, sum(col = 'body') AS in_body, sum(col = 'name') AS in_name
             FROM chunk_postings WHERE term = ? GROUP BY doc)
       JOIN chunks ON id = doc`,
    )
    .raw()
    .all(term);
}
