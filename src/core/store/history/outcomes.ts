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

/** What the gate made of an agent's work. A turn that an outage ended has no outcome. */
export interface Outcome {
  agent: string;
  model?: string;
  taskType: TaskType;
  passed: boolean;
}

export function recordOutcome(history: Database, { agent, model, taskType, passed }: Outcome): void {
  history.prepare('INSERT INTO outcomes VALUES (NULL, ?, ?, ?, ?, ?)').run(Date.now(), agent, model, taskType, +passed);
}

export interface PastOutcome {
  at: number;
  agent: string;
  passed: boolean;
}

/** The latest outcomes for a type of task, newest first. */
export function latestOutcomes(history: Database, taskType: TaskType, limit: number): PastOutcome[] {
  return history
    .prepare<[TaskType, number], { at: number; agent: string; passed: number }>(
      'SELECT at, agent, passed FROM outcomes WHERE task_type = ? ORDER BY id DESC LIMIT ?',
    )
    .all(taskType, limit)
    .map((row) => ({ ...row, passed: row.passed === 1 }));
}

/** The outcomes from a time on. */
export function outcomesSince(history: Database, since: number): (Outcome & { at: number })[] {
  return history
    .prepare<[number], { at: number; agent: string; model: string | null; taskType: TaskType; passed: number }>(
      'SELECT at, agent, model, task_type AS taskType, passed FROM outcomes WHERE at >= ?',
    )
    .all(since)
    .map((row) => ({ ...row, model: row.model ?? undefined, passed: row.passed === 1 }));
}
