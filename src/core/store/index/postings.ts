import type { Database } from '../database.ts';
import { phrase } from './words.ts';

/** A chunk's id and its file's. */
export type Place = [chunk: number, file: number];

/** How often a term occurs in a chunk's body and in its name. `length` is the chunk's, in terms. */
export type ChunkPosting = Record<'chunk' | 'file' | 'length' | 'inBody' | 'inName', number>;

export type PathPosting = [file: number, inFolder: number, inName: number];

function rows<Row>(index: Database, sql: string, ...values: (string | number)[]): Row[] {
  return index
    .prepare<(string | number)[], Row>(sql)
    .raw()
    .all(...values);
}

export function chunkPostings(index: Database, term: string): ChunkPosting[] {
  return rows<number[]>(
    index,
    `SELECT id, file, length, in_body, in_name
     FROM (SELECT doc, sum(col = 'body') AS in_body, sum(col = 'name') AS in_name
           FROM chunk_postings WHERE term = ? GROUP BY doc)
     JOIN chunks ON id = doc`,
    term,
  ).map(([chunk = 0, file = 0, length = 0, inBody = 0, inName = 0]) => ({ chunk, file, length, inBody, inName }));
}

export function pathPostings(index: Database, term: string): PathPosting[] {
  return rows(
    index,
    "SELECT doc, sum(col = 'folder'), sum(col = 'name') FROM path_postings WHERE term = ? GROUP BY doc",
    term,
  );
}

/** The chunks in which `terms` follow each other. */
export function chunksWithPhrase(index: Database, terms: readonly string[]): number[] {
  return index.prepare<[string], number>('SELECT rowid FROM chunk_words WHERE body MATCH ?').pluck().all(phrase(terms));
}

/** The chunks that define `name`, in any case. */
export function chunksDefining(index: Database, name: string): [...Place, name: string][] {
  return rows(index, 'SELECT id, file, name FROM chunks WHERE name = ? COLLATE NOCASE AND NOT continued', name);
}

/** The chunks whose own text holds `text` exactly, ASCII case aside. They are looked for `among` some, or else in all. */
export function chunksContaining(index: Database, text: string, among?: readonly number[]): Place[] {
  const sql = `SELECT id, file FROM chunk_texts JOIN chunks USING (id)
               WHERE instr(lower(coalesce(own_text, content)), lower(?))`;
  if (!among) return rows(index, sql, text);
  return rows(index, `${sql} AND id IN (SELECT value FROM json_each(?))`, text, JSON.stringify(among));
}

/** How many chunks have each of `terms`. */
export function termSpreads(index: Database, terms: readonly string[]): number[] {
  const count = index.prepare<[string], number>('SELECT count(*) FROM chunk_words(?)').pluck();
  return terms.map((term) => count.get(phrase([term])) ?? 0);
}

export function firstChunks(index: Database, files: readonly number[]): Place[] {
  return rows(
    index,
    'SELECT min(id), file FROM chunks WHERE file IN (SELECT value FROM json_each(?)) GROUP BY file',
    JSON.stringify(files),
  );
}
