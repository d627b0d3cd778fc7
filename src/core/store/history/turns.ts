import type { Database } from '../database.ts';

export const TURNS_TABLE = `
  CREATE TABLE turns (
    id INTEGER PRIMARY KEY,
    run TEXT NOT NULL,
    at INTEGER NOT NULL,
    ended_at INTEGER,
    stage TEXT NOT NULL,
    agent TEXT NOT NULL,
    subject TEXT NOT NULL,
    worker INTEGER NOT NULL,
    transcript TEXT NOT NULL,
    tokens INTEGER NOT NULL DEFAULT 0,
    passed INTEGER,
    result TEXT
  ) STRICT;
  CREATE INDEX turns_by_run ON turns (run, id)`;

const CUT_OFF = 'cut off by a crash';

export interface TurnStart {
  run: string;
  stage: 'plan' | 'work' | 'exam' | 'review';
  agent: string;
  /** The task, or the phase under review. */
  subject: string;
  worker: number;
  /** From the project's top folder. */
  transcript: string;
}

/** One of the loop's turns. A turn that is under way, or that a crash cut off, has no end. */
export interface TurnRecord extends TurnStart {
  id: number;
  at: number;
  endedAt: number | null;
  tokens: number;
  passed: 0 | 1 | null;
  result: string | null;
}

export function recordTurnStart(history: Database, turn: TurnStart): number {
  const insert = history.prepare(
    `INSERT INTO turns (run, at, stage, agent, subject, worker, transcript)
     VALUES (:run, :at, :stage, :agent, :subject, :worker, :transcript)`,
  );
  return Number(insert.run({ ...turn, at: Date.now() }).lastInsertRowid);
}

export function recordTurnEnd(history: Database, id: number, tokens: number): void {
  history.prepare('UPDATE turns SET ended_at = ?, tokens = ? WHERE id = ?').run(Date.now(), tokens, id);
}

/** What came of a turn is known only after the gate, which may be after a restart. */
export function recordTurnResult(history: Database, id: number, passed: boolean | null, result: string): void {
  history
    .prepare('UPDATE turns SET passed = ?, result = ? WHERE id = ?')
    .run(passed === null ? null : +passed, result, id);
}

/** Ends the turns that a crash cut off, so that they are not taken for turns under way. */
export function recordCrash(history: Database, run: string, lastSeen: number): void {
  history
    .prepare(`UPDATE turns SET ended_at = max(at, ?), result = coalesce(result, ?) WHERE run = ? AND ended_at IS NULL`)
    .run(lastSeen, CUT_OFF, run);
}

/** A run's latest turns, oldest first. */
export function turnsOf(history: Database, run: string, limit: number): TurnRecord[] {
  const select = history.prepare<[string, number], TurnRecord>(
    `SELECT id, run, at, ended_at AS endedAt, stage, agent, subject, worker, transcript, tokens, passed, result
     FROM turns WHERE run = ? ORDER BY id DESC LIMIT ?`,
  );
  return select.all(run, limit).reverse();
}

export type StageTokens = Pick<TurnRecord, 'stage' | 'tokens'>;

/** What all of a run's turns have spent. */
export function tokensByStage(history: Database, run: string): StageTokens[] {
  const sql = 'SELECT stage, sum(tokens) AS tokens FROM turns WHERE run = ? GROUP BY stage ORDER BY min(id)';
  return history.prepare<[string], StageTokens>(sql).all(run);
}
