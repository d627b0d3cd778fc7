import { PLAN_FILE } from '../config/locations.ts';
import { asExpected, LimitError, type PolarisError } from '../errors.ts';
import { openPhases, openTasks, type Phase, type Plan, readyTasks } from '../plan/plan.ts';
import type { Context } from '../context.ts';
import type { Desks } from './desk/desks.ts';
import { withFarAgents } from './desk/far.ts';
import { judgeClaim } from './judge/claim.ts';
import { reviewPhase } from './judge/phase.ts';
import { land } from './land/land.ts';
import { commitMarks } from './land/marks.ts';
import type { LoopOptions } from './options.ts';
import { finishRun } from './run/finish.ts';
import { Notifier } from './run/notify.ts';
import { startPulse } from './run/pulse.ts';
import type { Run } from './run/run.ts';
import { type Steps, Team } from './run/schedule.ts';
import { startRun } from './run/start.ts';
import { lockCheckout } from './state/lock.ts';
import { applyOrder } from './steer/apply.ts';
import { takeSavedEdits } from './steer/edits.ts';
import { Inbox } from './steer/inbox.ts';
import { summarise, type Summary } from './summary.ts';
import { needsOf, stopReasonOf } from './task/needs.ts';
import { planTask } from './turn/plan-task.ts';
import { takeTurn } from './turn/work.ts';

/** Each step gives the reason why the task is not done yet, or nothing. A question, or being stuck, parks it. */
const STEPS: Steps = { attempt: async (job) => (await takeTurn(job)) ?? (await judgeClaim(job)), land };

/**
 * plan -> next task -> agent turn -- BLOCKED, or stuck --> parked until a person answers
 *             ^            | claim
 *             |   feedback <- refuted <- the gate -> proven, or reviewed -> tick, commit
 *             |                                                               | phase's last task
 *             +-- findings become a task <- not PASS <- checks + guard + review -> PASS -> [APPROVED]
 *
 * A task's gate is the checks, the guard and the evidence, and then a review if those leave it unproven.
 */
async function cycle(run: Run, desks: Desks, team: Team, inbox: Inbox): Promise<void> {
  if (run.state.plan === undefined) {
    // Checks that can't run are better found before a planner is paid.
    await desks.prepare();
    await planTask(desks.home);
  }
  for (;;) {
    await inbox.drain();
    const obstacle = await takeSavedEdits(run);
    const phase = nextPhase(run.board.plan, run.options.keepGoing);
    if (!phase && obstacle) run.warn(`your ${PLAN_FILE} has changed, but this run has not followed that: ${obstacle}`);
    if (!phase) break;
    if (run.state.finished) run.store.update((state) => (state.finished = false));
    await desks.prepare();
    if (openTasks(phase).length > 0) await team.workOn(phase.label, STEPS);
    else await reviewPhase(run, desks, phase);
  }
  const blocked = stopReasonOf(needsOf(run.store.read()));
  if (blocked) throw new LimitError(blocked);
  if (run.state.finished) return;
  await desks.openHome();
  await commitMarks(desks);
}

/** The first phase that has a task to work on, or is ready for its review. */
function nextPhase(plan: Plan, keepGoing: boolean): Phase | undefined {
  const candidates = openPhases(plan).slice(0, keepGoing ? undefined : 1);
  return candidates.find((phase) => readyTasks(phase).length > 0 || openTasks(phase).length === 0);
}

export interface LoopEnding {
  summary: Summary;
  /** What stopped the loop before every phase was approved. */
  error?: PolarisError;
}

/** A loop that can't start throws, having changed nothing. One that has started ends with its state saved. */
export async function runLoop(here: Context, options: LoopOptions): Promise<LoopEnding> {
  const context = await withFarAgents(here, options);
  const lock = await lockCheckout(context.root);
  const { run, desks } = await startRun(context, options).catch((error: unknown) => {
    lock.release();
    throw error;
  });
  const notifier = new Notifier(run);
  const team = new Team(run, desks, notifier);
  const inbox = new Inbox(run.root, (order) => applyOrder(order, { run, desks, team }));
  const stopPulse = startPulse(run, () => void inbox.drain().catch((error: unknown) => run.abort(error)));
  let error: PolarisError | undefined;
  try {
    error = await cycle(run, desks, team, inbox).then(
      () => undefined,
      (thrown: unknown) => {
        const expected = asExpected(run.signal.aborted ? run.signal.reason : thrown);
        if (!expected) throw thrown;
        return expected;
      },
    );
    await inbox.close();
    await finishRun(run, desks, error);
  } finally {
    stopPulse();
    lock.release();
  }
  const summary = summarise(run.state, run.board.plan);
  notifier.send({ type: 'summary', ...summary });
  await notifier.sent();
  return { summary, error };
}
