import type { TaskType } from '../../config/vocabulary.ts';
import type { Database } from '../database.ts';

export const OUTCOMES_TABLE = `
  CREATE TABLE outcomes (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    agent TEXT NOT NULL,
    model TEXT,
    task_type TEXT NOT NULL,
    passed INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX outcomes_by_type ON outcomes (task_type, id)`;

export const OUTCOMES_REVIEWED = 'ALTER TABLE outcomes ADD COLUMN reviewed INTEGER NOT NULL DEFAULT 0';

/** What the gate made of an agent's work. A turn that an outage ended has no outcome. */
export interface Outcome {
  agent: string;
  model?: string;
  taskType: TaskType;
  passed: boolean;
  /** It passed on a reviewer's word, and was not proven. */
  isReviewed?: boolean;
}

export function recordOutcome(
  history: Database,
  { agent, model, taskType, passed, isReviewed = false }: Outcome,
): void {
  history
    .prepare('INSERT INTO outcomes VALUES (NULL, ?, ?, ?, ?, ?, ?)')
    .run(Date.now(), agent, model, taskType, +passed, +isReviewed);
}

export type PastOutcome = Outcome & { at: number };

type Row = Pick<PastOutcome, 'at' | 'agent' | 'taskType'> & { model: string | null; passed: number; reviewed: number };

function outcomesWhere(history: Database, condition: string, ...values: (string | number)[]): PastOutcome[] {
  const sql = `SELECT at, agent, model, task_type AS taskType, passed, reviewed FROM outcomes WHERE ${condition}`;
  const rows = history.prepare<unknown[], Row>(sql).all(...values);
  return rows.map((row) => ({
    ...row,
    model: row.model ?? undefined,
    passed: !!row.passed,
    isReviewed: !!row.reviewed,
  }));
}

/** The latest outcomes for a type of task, newest first. */
export function latestOutcomes(history: Database, taskType: TaskType, limit: number): PastOutcome[] {
  return outcomesWhere(history, 'task_type = ? ORDER BY id DESC LIMIT ?', taskType, limit);
}

export function outcomesSince(history: Database, since: number): PastOutcome[] {
  return outcomesWhere(history, 'at >= ?', since);
}
