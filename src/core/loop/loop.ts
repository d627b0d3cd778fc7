import { PLAN_FILE } from '../config/locations.ts';
import type { Context } from '../context.ts';
import { asExpected, LimitError, type PolarisError } from '../errors.ts';
import { withRemoteAgents } from '../launch/remote-host.ts';
import { openTasks } from '../plan/plan.ts';
import { carryOnto } from '../rebase/onto.ts';
import { CheckoutTaken } from './branch/follow.ts';
import { reviewPhase } from './gate/phase.ts';
import { commitMarks } from './merge/marks.ts';
import { MergeQueue } from './merge/queue.ts';
import type { LoopOptions } from './options.ts';
import { measureBaseline } from './run/baseline.ts';
import { finishRun } from './run/finish.ts';
import { Notifier } from './run/notify.ts';
import { startPulse } from './run/pulse.ts';
import type { Run } from './run/run.ts';
import { nextPhase } from './run/schedule.ts';
import { startRun } from './run/start.ts';
import { Team } from './run/team.ts';
import { lockCheckout } from './state/lock.ts';
import { applyOrder } from './steer/apply.ts';
import { takeSavedEdits } from './steer/edits.ts';
import { Inbox } from './steer/inbox.ts';
import { summarise, type Summary } from './summary.ts';
import { needsOf, stopReasonOf } from './task/needs.ts';
import { planTask } from './turn/plan-task.ts';

/**
 * plan -> next task -> agent turn -- BLOCKED, or stuck --> parked until the user answers
 *             ^            | claim
 *             |   feedback <- refuted <- the gate -> proven, or reviewed -> tick, commit
 *             |                                                               | phase's last task
 *             +-- findings become a task <- not PASS <- checks + guard + review -> PASS -> [APPROVED]
 *
 * Turns and gates run in workspaces. A task is a tree until it is committed, and the branch is then fast-forwarded.
 */
async function cycle(run: Run, team: Team, merges: MergeQueue, inbox: Inbox): Promise<void> {
  let measuring: Promise<void> | undefined;
  // Checks that can't run are better found before any agent is paid.
  const prepare = () => (measuring ??= run.state.baseline ? Promise.resolve() : measureBaseline(run));
  if (run.options.onto !== undefined) await carryOnto(run, run.options.onto);
  if (run.state.plan === undefined) await prepare().then(() => planTask(run));
  for (;;) {
    await inbox.drain();
    await team.resumeWaiting();
    const obstacle = await takeSavedEdits(run);
    const phase = nextPhase(run.tasks.plan, run.options.keepGoing);
    if (!phase && obstacle) run.warn(`your ${PLAN_FILE} has changed, but this run has not followed that: ${obstacle}`);
    if (!phase) break;
    if (run.state.finished) run.store.update((state) => (state.finished = false));
    await prepare();
    await (openTasks(phase).length > 0 ? team.workOn(phase.label) : reviewPhase(run, phase));
  }
  const blocked = stopReasonOf(needsOf(run.store.read()));
  if (blocked) throw new LimitError(blocked);
  if (!run.state.finished) await commitMarks(merges);
}

export interface LoopEnding {
  summary: Summary;
  /** What stopped the loop before every phase was approved. */
  error?: PolarisError;
}

/** A loop that can't start throws, having changed nothing. One that has started ends with its state saved. */
export async function runLoop(here: Context, options: LoopOptions): Promise<LoopEnding> {
  const context = options.on === undefined ? here : await withRemoteAgents(here, options.on, options.signal);
  const lock = await lockCheckout(context.root);
  const run = await startRun(context, options).catch((error: unknown) => {
    lock.release();
    throw error;
  });
  const notifier = new Notifier(run);
  const merges = new MergeQueue(run);
  const team = new Team(run, merges, notifier);
  const inbox = new Inbox(run.root, (order) => applyOrder(order, merges, team));
  const stopPulse = startPulse(run, () => void inbox.drain().catch((error: unknown) => run.abort(error)));
  let error: PolarisError | undefined;
  try {
    error = await cycle(run, team, merges, inbox).then(
      () => undefined,
      (thrown: unknown) => {
        const expected = asExpected(run.signal.aborted ? run.signal.reason : thrown);
        if (!expected) throw thrown;
        return expected;
      },
    );
    await inbox.close();
    // In the user's checkout an approval shows in the plan's file, and can wait for the next commit.
    const mustCommit = error && run.state.own_branch && run.state.approvals.length > 0;
    if (mustCommit && !run.signal.aborted && !(error instanceof CheckoutTaken)) await commitMarks(merges);
    await finishRun(run, error);
  } finally {
    stopPulse();
    await run.pool.close().finally(() => lock.release());
  }
  const summary = summarise(run.state, run.tasks.plan);
  notifier.send({ type: 'summary', ...summary });
  await notifier.sent();
  return { summary, error };
}
