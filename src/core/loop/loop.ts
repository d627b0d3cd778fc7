import { asExpected, type PolarisError } from '../errors.ts';
import { openPhases, openTasks } from '../plan/plan.ts';
import type { Workspace } from '../workspace.ts';
import { noteSetback } from './attempt.ts';
import { measureBaseline } from './baseline.ts';
import { finishRun } from './finish.ts';
import { judgeClaim } from './judge.ts';
import { land } from './land.ts';
import type { LoopOptions } from './options.ts';
import { planTask } from './plan-task.ts';
import { reviewPhase } from './review-phase.ts';
import type { Run } from './run.ts';
import { startRun } from './start.ts';
import { lockCheckout } from './state/lock.ts';
import type { Summary } from './summary.ts';
import { type Job, workOnTasks } from './team/schedule.ts';
import { takeTurn } from './work.ts';

/**
 * plan -> next task -> refresh index -> route -> agent turn
 *             ^                                      | promise
 *             |        feedback <- fail <- checks + guard -> pass -> tick, commit
 *             |                                                          | phase's last task
 *             +-- findings become tasks <- not PASS <- checks + guard + review -> PASS -> [APPROVED]
 */
async function cycle(run: Run): Promise<void> {
  if (run.state.plan === undefined) {
    // Checks that can't run are better found before a planner is paid.
    await measureBaseline(run);
    await planTask(run);
  }
  for (let [phase] = openPhases(run.plan); phase; [phase] = openPhases(run.plan)) {
    await measureBaseline(run);
    if (openTasks(phase).length > 0) await workOnTasks(run, phase.number, completeTask);
    else await reviewPhase(run, phase);
  }
}

/** Each step gives the reason why the task is not done yet, or nothing. */
async function completeTask(job: Job): Promise<void> {
  for (;;) {
    const setback = (await takeTurn(job)) ?? (await judgeClaim(job)) ?? (await land(job));
    if (!setback) return;
    noteSetback(job, setback);
  }
}

export interface Ending {
  summary: Summary;
  /** What stopped the loop before every phase was approved. */
  error?: PolarisError;
}

/** A loop that can't start throws, having changed nothing. One that has started ends with its state saved. */
export async function runLoop(workspace: Workspace, options: LoopOptions): Promise<Ending> {
  const lock = await lockCheckout(workspace.root);
  try {
    const run = await startRun(workspace, options);
    const error = await cycle(run).then(
      () => undefined,
      (thrown: unknown) => {
        const expected = asExpected(run.signal.aborted ? run.signal.reason : thrown);
        if (!expected) throw thrown;
        return expected;
      },
    );
    return { summary: await finishRun(run, error), error };
  } finally {
    lock.release();
  }
}
