import { asExpected, type PolarisError } from '../errors.ts';
import { taskOf } from './attempt.ts';
import { editPlan } from './edit-plan.ts';
import type { Run } from './run.ts';
import { type Summary, summarise, type Unfinished } from './summary.ts';
import { keepOnBranch, retireWorktree } from './team/worktree.ts';

/** Puts unfinished work where it is safe, and marks the end as clean. */
export async function finishRun(run: Run, error: PolarisError | undefined): Promise<Summary> {
  const { state } = run;
  const unfinished: Unfinished[] = [];
  run.close();
  state.finished = error === undefined;
  state.stop_reason = error?.message;
  try {
    for (const attempt of state.attempts) {
      const branch = attempt.in_worktree ? await keepOnBranch(run, attempt) : undefined;
      if (branch || (!attempt.landed && attempt.tree !== attempt.base)) {
        unfinished.push({ task: taskOf(run, attempt).text, branch: branch ?? null });
      } else if (attempt.in_worktree && attempt.feedback === undefined) await retireWorktree(run, attempt);
    }
    if (state.plan !== undefined) await editPlan(run);
    state.active = state.landing !== undefined;
    run.save();
  } catch (failure) {
    // On a full disk the state stays as it was, and the next run recovers from it as from a crash.
    const expected = asExpected(failure);
    if (!expected || !error) throw failure;
    run.warn(`the end of this run could not be saved: ${expected.message}`);
  }
  return summarise(state, run.plan, unfinished);
}
