import type { Database } from '../database.ts';

export const ANSWERS_TABLE = `
  CREATE TABLE answers (
    key TEXT PRIMARY KEY,
    at INTEGER NOT NULL,
    model TEXT,
    text TEXT NOT NULL
  ) STRICT;
  CREATE INDEX answers_by_time ON answers (at)`;

/** The cached answer to a bare call. */
export interface CachedAnswer {
  model: string | null;
  text: string;
}

export function findAnswer(history: Database, key: string, ttlMs: number): CachedAnswer | undefined {
  return history
    .prepare<[string, number], CachedAnswer>('SELECT model, text FROM answers WHERE key = ? AND at > ?')
    .get(key, Date.now() - ttlMs);
}

/** Stores an answer, and drops those that have expired. */
export function saveAnswer(history: Database, key: string, { model, text }: CachedAnswer, ttlMs: number): void {
  history.prepare('DELETE FROM answers WHERE at <= ?').run(Date.now() - ttlMs);
  history.prepare('INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?)').run(key, Date.now(), model, text);
}
