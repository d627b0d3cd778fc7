import type { IndexRun } from '../indexing/events.ts';
import type { Plan, Task } from '../plan/plan.ts';
import { codeContext } from '../search/context.ts';
import { latestNotes } from '../store/history/notes.ts';
import type { Workspace } from '../workspace.ts';
import { CODE_TOKENS, NOTE_COUNT, workerPrompt } from './prompt.ts';
import type { Attempt, LoopState } from './state/schema.ts';
import { wordsOf } from './workers.ts';

export interface Assignment {
  state: LoopState;
  plan: Plan;
  task: Task;
  attempt: Attempt | undefined;
}

/** Gathers what a worker is told: the search's results, the notes, and how the last turn failed. */
export async function briefWorker(
  workspace: Workspace,
  { state, plan, task, attempt }: Assignment,
  search: IndexRun,
): Promise<string> {
  return workerPrompt({
    task,
    plan,
    goal: state.task,
    promise: state.completion_promise,
    checks: state.project.gate.checks.map(({ command }) => command),
    failing: (attempt?.baseline ?? []).flatMap(({ status, command }) => (status === 'passed' ? [] : [command])),
    code: await codeContext(workspace, wordsOf(task), { ...search, maxTokens: CODE_TOKENS }),
    notes: latestNotes(workspace.history(), NOTE_COUNT),
    feedback: attempt?.feedback,
  });
}
