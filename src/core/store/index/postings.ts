import { column, type Database } from '../database.ts';
import { phrase } from './words.ts';

/** A chunk's id and its file's. */
export type ChunkInFile = [chunk: number, file: number];

/** Every occurrence of a term, as the id of its chunk. */
export type Occurrences = Record<'body' | 'name', number[]>;

export type PathPosting = [file: number, inFolder: number, inName: number];

function rows<Row>(index: Database, sql: string, ...values: (string | number)[]): Row[] {
  const select = index.prepare<(string | number)[], Row>(sql).raw();
  return select.all(...values);
}

/** A common word has tens of thousands. As one row of lists they take a fraction of the time that rows would. */
function lists(index: Database, sql: string, value: string): number[][] {
  const [row = []] = rows<(string | null)[]>(index, sql, value);
  return row.map((list) => list?.split(',').map(Number) ?? []);
}

export function occurrencesOf(index: Database, term: string): Occurrences {
  const sql = `SELECT group_concat(doc) FILTER (WHERE col = 'body'), group_concat(doc) FILTER (WHERE col = 'name')
               FROM chunk_postings WHERE term = ?`;
  const [body = [], name = []] = lists(index, sql, term);
  return { body, name };
}

export interface Candidates {
  fileOf: Map<number, number>;
  /** In terms. */
  lengthOf: Map<number, number>;
  /** Those that lie outside any definition. */
  nameless: Set<number>;
}

/** The chunks that have any of `terms`. */
export function chunksWithAny(index: Database, terms: readonly string[]): Candidates {
  const sql = `SELECT group_concat(id), group_concat(file), group_concat(length),
                      group_concat(id) FILTER (WHERE chunks.name IS NULL)
               FROM chunk_words(?) JOIN chunks ON id = chunk_words.rowid`;
  const anyTerm = terms.map((term) => phrase([term])).join(' OR ') || phrase([]);
  const [ids = [], files = [], lengths = [], nameless = []] = lists(index, sql, anyTerm);
  const [fileOf, lengthOf] = [new Map<number, number>(), new Map<number, number>()];
  ids.forEach((id, row) => {
    fileOf.set(id, files[row] ?? 0);
    lengthOf.set(id, lengths[row] ?? 0);
  });
  return { fileOf, lengthOf, nameless: new Set(nameless) };
}

export function pathPostings(index: Database, term: string): PathPosting[] {
  const sql = "SELECT doc, sum(col = 'folder'), sum(col = 'name') FROM path_postings WHERE term = ? GROUP BY doc";
  return rows(index, sql, term);
}

/** The chunks in which `terms` follow each other. */
export function chunksWithPhrase(index: Database, terms: readonly string[]): number[] {
  return column(index, 'SELECT rowid FROM chunk_words WHERE body MATCH ?', phrase(terms));
}

/** The chunks whose own text holds `text` exactly, ASCII case aside. They are looked for `among` some, or else in all. */
export function chunksContaining(index: Database, text: string, among?: readonly number[]): ChunkInFile[] {
  const sql = `SELECT id, file FROM chunk_texts JOIN chunks USING (id)
               WHERE instr(lower(coalesce(own_text, content)), lower(?))`;
  if (!among) return rows(index, sql, text);
  return rows(index, `${sql} AND id IN (SELECT value FROM json_each(?))`, text, JSON.stringify(among));
}

/** How many chunks have a term. */
export function documentFrequency(index: Database, term: string): number {
  return column<number>(index, 'SELECT count(*) FROM chunk_words(?)', phrase([term]))[0] ?? 0;
}

export function firstChunks(index: Database, files: readonly number[]): ChunkInFile[] {
  const sql = 'SELECT min(id), file FROM chunks WHERE file IN (SELECT value FROM json_each(?)) GROUP BY file';
  return rows(index, sql, JSON.stringify(files));
}
