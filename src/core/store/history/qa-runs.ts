import type { Database } from '../database.ts';

export const QA_RUNS_TABLE = `
  CREATE TABLE qa_runs (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    verdict TEXT NOT NULL,
    task TEXT,
    reviewer TEXT
  ) STRICT;
  CREATE TABLE qa_checks (
    run INTEGER NOT NULL REFERENCES qa_runs ON DELETE CASCADE,
    name TEXT NOT NULL,
    status TEXT NOT NULL,
    duration_ms INTEGER NOT NULL
  ) STRICT;
  CREATE TABLE qa_findings (
    run INTEGER NOT NULL REFERENCES qa_runs ON DELETE CASCADE,
    rule TEXT NOT NULL,
    severity TEXT NOT NULL,
    path TEXT NOT NULL,
    line INTEGER NOT NULL,
    message TEXT NOT NULL
  ) STRICT`;

const KEPT_RUNS = 200;

/** What the gate made of a change, without the output of its checks. */
export interface QaRun {
  at: number;
  verdict: string;
  task: string | null;
  reviewer: string | null;
  checks: { name: string; status: string; durationMs: number }[];
  findings: { rule: string; severity: string; path: string; line: number; message: string }[];
}

export function recordQaRun(history: Database, { verdict, task, reviewer, checks, findings }: Omit<QaRun, 'at'>): void {
  const addRun = history.prepare('INSERT INTO qa_runs VALUES (NULL, ?, ?, ?, ?)');
  const addCheck = history.prepare('INSERT INTO qa_checks VALUES (?, @name, @status, @durationMs)');
  const addFinding = history.prepare('INSERT INTO qa_findings VALUES (?, @rule, @severity, @path, @line, @message)');
  history
    .transaction(() => {
      const id = addRun.run(Date.now(), verdict, task, reviewer).lastInsertRowid;
      for (const check of checks) addCheck.run(id, check);
      for (const finding of findings) addFinding.run(id, finding);
      history.prepare('DELETE FROM qa_runs WHERE id <= ?').run(Number(id) - KEPT_RUNS);
    })
    .immediate();
}

/** The latest runs, newest first. */
export function latestQaRuns(history: Database, limit: number): QaRun[] {
  const checks = history.prepare<[number], QaRun['checks'][number]>(
    'SELECT name, status, duration_ms AS durationMs FROM qa_checks WHERE run = ? ORDER BY rowid',
  );
  const findings = history.prepare<[number], QaRun['findings'][number]>(
    'SELECT rule, severity, path, line, message FROM qa_findings WHERE run = ? ORDER BY rowid',
  );
  return history
    .prepare<[number], Omit<QaRun, 'checks' | 'findings'> & { id: number }>(
      'SELECT * FROM qa_runs ORDER BY id DESC LIMIT ?',
    )
    .all(limit)
    .map(({ id, ...run }) => ({ ...run, checks: checks.all(id), findings: findings.all(id) }));
}
