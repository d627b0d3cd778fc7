import { InputError } from '../../errors.ts';
import { readHead } from '../../git/head.ts';
import { readPlan } from '../../plan/file.ts';
import type { LoopEvent } from '../events.ts';
import { MergeQueue } from '../merge/queue.ts';
import { comeToRest } from '../run/finish.ts';
import { catchUp } from '../run/resume.ts';
import { Run } from '../run/run.ts';
import { assertNoOperation } from '../run/ready.ts';
import { takeInLeftovers } from '../state/leftovers.ts';
import { isOnPlan, mergeUsersPlan, noteTakeover } from '../state/own-branch.ts';
import type { LoopState } from '../state/schema.ts';
import { applyOrder } from './apply.ts';
import type { Order } from './order.ts';
import type { Steering } from './steer.ts';

/** Carries out an order on the records of a loop that is not running. Undefined if it concerns only the plan's file. */
export async function steerLastLoop(state: LoopState, order: Order, steering: Steering): Promise<string | undefined> {
  const { context, signal, warn } = steering;
  const { root } = context;
  await noteTakeover(root, state);
  const [head, plan] = [await readHead(root), readPlan(root)];
  const { branch } = state.checkout;
  // On the run's own branch a follow-up is the loop's, although the user has checked that out.
  const isOnOwnBranch = state.own_branch || (head.branch === branch && branch === state.branched?.name);
  if (isOnOwnBranch ? !isOnPlan(state, plan) : (!plan && !state.active) || (state.finished && order.action !== 'undo'))
    return undefined;
  if (!state.own_branch && !state.finished && head.branch !== branch) {
    if (order.action === 'add') return undefined;
    throw new InputError(`the unfinished loop was on the branch ${branch}`, `Go back with git switch ${branch}`);
  }
  mergeUsersPlan(root, state);

  const options = { jobs: 1, tmux: false, worktree: false, keepGoing: false, replace: false, restart: false };
  const onEvent = (event: LoopEvent) => (event.type === 'warning' ? warn(event.message) : undefined);
  const run = await Run.open(context, { ...options, limits: {}, allow: [], signal, onEvent }, state);
  run.usersBranch = head.branch;
  const hasCrashed = state.active;
  try {
    await takeInLeftovers(run);
    if (order.action === 'undo') {
      if (!state.own_branch) assertNoOperation(root);
      await catchUp(run);
      // If this is killed, the next run finishes what it had begun.
      run.store.update((each) => (each.active = true));
    }
    return await applyOrder(order, new MergeQueue(run));
  } finally {
    if (order.action === 'undo' || !hasCrashed) await comeToRest(run, { finished: state.finished });
    await run.pool.close();
  }
}
