import { column, type Database } from '../database.ts';
import { readFact, writeFact } from './facts.ts';

// Keyed by content, so a chunk that moves keeps its vector. It is a plain table that sqlite-vec's functions scan:
// a vec0 table could not even be emptied on a machine where the extension is missing.
export const VECTORS_TABLE = 'CREATE TABLE vectors (hash TEXT PRIMARY KEY, vector BLOB NOT NULL) STRICT';

export function isEmbeddedBy(index: Database, model: string): boolean {
  return readFact(index, 'model') === model && readFact(index, 'embedded') !== undefined;
}

/** Forgets the vectors of any other model. */
export function useModel(index: Database, model: string): void {
  if (readFact(index, 'model') === model) return;
  const forget = index.transaction(() => {
    index.exec('DELETE FROM vectors');
    writeFact(index, 'embedded', undefined);
    writeFact(index, 'model', model);
  });
  forget.immediate();
}

/** One chunk for each content that has no vector. */
export function chunksToEmbed(index: Database): number[] {
  const sql = `SELECT min(id) FROM chunks NOT INDEXED
               WHERE NOT EXISTS (SELECT 1 FROM vectors WHERE vectors.hash = chunks.hash) GROUP BY hash ORDER BY 1`;
  return column(index, sql);
}

export function insertVectors(index: Database, chunks: readonly { hash: string }[], vectors: Float32Array[]): void {
  const insert = index.prepare('REPLACE INTO vectors VALUES (?, ?)');
  index.transaction(() => vectors.forEach((vector, i) => insert.run(chunks[i]?.hash, quantise(vector)))).immediate();
}

/** Records that every chunk has a vector, and drops the vectors that no chunk has any more. */
export function finishVectors(index: Database): void {
  const finish = index.transaction(() => {
    index.exec('DELETE FROM vectors WHERE NOT EXISTS (SELECT 1 FROM chunks WHERE chunks.hash = vectors.hash)');
    writeFact(index, 'embedded', 'all');
  });
  finish.immediate();
}

export function storedDimensions(index: Database): number | undefined {
  return index.prepare<[], number>('SELECT length(vector) FROM vectors LIMIT 1').pluck().get();
}

export interface Neighbour {
  chunk: number;
  file: number;
  /** The cosine. */
  similarity: number;
}

/** The chunks nearest to `vector`, nearest first, from `files` if they are given. sqlite-vec must be loaded. */
export function nearestChunks(index: Database, vector: Float32Array, count: number, files?: number[]): Neighbour[] {
  const inFiles = ':files IS NULL OR file IN (SELECT value FROM json_each(:files))';
  return index
    .prepare<[{ vector: Int8Array; count: number; files: string | null }], Neighbour>(
      `SELECT id AS chunk, file, similarity
       FROM (SELECT hash, 1 - vec_distance_cosine(vec_int8(vector), vec_int8(:vector)) AS similarity FROM vectors
             WHERE :files IS NULL OR hash IN (SELECT hash FROM chunks WHERE ${inFiles})
             ORDER BY similarity DESC, hash LIMIT :count)
       CROSS JOIN chunks USING (hash)
       WHERE similarity > 0 AND (${inFiles}) ORDER BY similarity DESC`,
    )
    .all({ vector: quantise(vector), count, files: files ? JSON.stringify(files) : null });
}

/** One byte a dimension. A cosine ignores length, so each vector is scaled to use the whole range. */
function quantise(vector: Float32Array): Int8Array {
  let largest = Number.MIN_VALUE;
  for (let i = 0; i < vector.length; i++) largest = Math.max(largest, Math.abs(vector[i] ?? 0));
  const bytes = new Int8Array(vector.length);
  for (let i = 0; i < vector.length; i++) bytes[i] = Math.round(((vector[i] ?? 0) / largest) * 127);
  return bytes;
}
