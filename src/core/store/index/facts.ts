import type { Database } from '../database.ts';

export const FACTS_TABLE = 'CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT, WITHOUT ROWID';

/**
 * What the index knows about itself:
 * - `version`: the Polaris that cut the chunks
 * - `head`: the commit whose history is stored
 * - `model`: the embedder that made the vectors
 * - `embedded`: set while every chunk has a vector
 */
type Fact = 'version' | 'head' | 'model' | 'embedded';

export function readFact(index: Database, name: Fact): string | undefined {
  return index.prepare<[string], string>('SELECT value FROM facts WHERE name = ?').pluck().get(name);
}

export function writeFact(index: Database, name: Fact, value: string | undefined): void {
  if (value === undefined) index.prepare('DELETE FROM facts WHERE name = ?').run(name);
  else index.prepare('REPLACE INTO facts VALUES (?, ?)').run(name, value);
}
