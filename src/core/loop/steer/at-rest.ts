import { InputError } from '../../errors.ts';
import { readHead } from '../../git/checkout.ts';
import { readPlan } from '../../plan/file.ts';
import { taskWithId } from '../../plan/naming.ts';
import { Desks } from '../desk/desks.ts';
import { keepOnBranch } from '../desk/shelf.ts';
import type { LoopEvent } from '../events.ts';
import { catchUp } from '../run/resume.ts';
import { Run } from '../run/run.ts';
import { assertNoOperation } from '../run/start.ts';
import { isOnPlan, leaveWorktreeIfTakenOver, mergePersonsPlan } from '../state/own-branch.ts';
import type { LoopState } from '../state/schema.ts';
import { applyOrder } from './apply.ts';
import type { Order } from './order.ts';
import type { Steering } from './steer.ts';

/** Carries out an order on the records of a loop that is not running. Undefined if it concerns only the plan's file. */
export async function steerLastLoop(state: LoopState, order: Order, steering: Steering): Promise<string | undefined> {
  const { context, signal, warn } = steering;
  const { root } = context;
  const inherited = await leaveWorktreeIfTakenOver(root, state);
  const isInPlace = state.home.worktree === null;
  if (state.finished && isInPlace && order.action !== 'undo') return undefined;
  if (!isInPlace && !isOnPlan(state, readPlan(root))) return undefined;
  if (!isInPlace) mergePersonsPlan(root, state);
  else if (!state.active) {
    const plan = inherited ?? readPlan(root);
    const { branch } = state.checkout;
    const isElsewhere = !state.finished && (await readHead(root)).branch !== branch;
    if (!plan || (order.action === 'add' && isElsewhere)) return undefined;
    if (isElsewhere)
      throw new InputError(`the unfinished loop was on the branch ${branch}`, `Go back with git switch ${branch}`);
    state.plan = plan.source;
  }

  const options = { jobs: 1, tmux: false, worktree: false, keepGoing: false, replace: false, restart: false };
  const onEvent = (event: LoopEvent) => (event.type === 'warning' ? warn(event.message) : undefined);
  const run = new Run(context, { ...options, limits: {}, allow: [], signal, onEvent }, state);
  const desks = new Desks(run);
  if (inherited) run.store.showPlan();
  const key = order.action === 'add' ? undefined : taskWithId(run.board.plan, order.id).key;
  const leavesHome = order.action === 'skip' && key === state.home.task;
  if (order.action !== 'undo' && !leavesHome) return applyOrder(order, { run, desks });

  if (isInPlace) assertNoOperation(root);
  await catchUp(run, desks);
  // If this is killed, the next run finishes what it had begun.
  run.store.update((each) => (each.active = true));
  try {
    await desks.openHome();
    const message = await applyOrder(order, { run, desks });
    const branch = leavesHome ? await keepOnBranch(run, state.home.task ?? '') : undefined;
    if (leavesHome) await desks.vacateHome();
    return branch ? `${message} Its work is on the branch ${branch}.` : message;
  } finally {
    if (!isInPlace) await desks.close(desks.home);
    run.store.update((each) => (each.active = each.landing !== undefined));
  }
}
