import type { Database } from '../database.ts';

/** Deletes the measurements and cached answers from before a time. Notes and conversations are never pruned. */
export function pruneHistory(history: Database, before: number) {
  const prune = (table: string) => history.prepare(`DELETE FROM ${table} WHERE at < ?`).run(before).changes;
  const pruned = history
    .transaction(() => ({
      calls: prune('calls'),
      outcomes: prune('outcomes'),
      qaRuns: prune('qa_runs'),
      answers: prune('answers'),
    }))
    .immediate();
  history.exec('VACUUM');
  return pruned;
}
