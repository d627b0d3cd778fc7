import { InputError } from '../../errors.ts';
import { gitFolder } from '../../git/folder.ts';
import { readPlan, requirePlan, withPlanLock, writePlan } from '../../plan/file.ts';
import { taskName, taskWithId } from '../../plan/naming.ts';
import { parsePlan } from '../../plan/parse.ts';
import { EMPTY_PLAN, type Plan } from '../../plan/plan.ts';
import type { Context } from '../../context.ts';
import { readableState } from '../state/file.ts';
import { loopIsRunning, tryLockCheckout } from '../state/lock.ts';
import type { RecordStore } from '../task/records.ts';
import { sendOrder } from './inbox.ts';
import { applyToRecords, type Order } from './order.ts';

export interface Steering {
  context: Context;
  signal: AbortSignal;
  warn: (message: string) => void;
}

/** Carries out the user's order, through the loop if one is running, and says what was done. */
export async function steer(order: Order, steering: Steering): Promise<string> {
  const { root } = steering.context;
  for (;;) {
    const message = loopIsRunning(root)
      ? await sendOrder(root, order, steering.signal)
      : await withPlanLock(root, () => steerAtRest(order, steering));
    if (message !== undefined) return message;
  }
}

/** Undefined if a loop has started in the meantime. */
async function steerAtRest(order: Order, steering: Steering): Promise<string | undefined> {
  const { root } = steering.context;
  if (!gitFolder(root)) return steerFile(root, order);
  const lock = tryLockCheckout(root);
  if (!lock) return undefined;
  try {
    const state = readableState(root);
    if (state?.plan === undefined) return steerFile(root, order);
    return (await (await import('./at-rest.ts')).steerLastLoop(state, order, steering)) ?? steerFile(root, order);
  } finally {
    lock.release();
  }
}

/** With no loop that has records of it, the plan is only a file. */
function steerFile(root: string, order: Order): string {
  let plan: Plan = order.action === 'add' ? (readPlan(root) ?? parsePlan(EMPTY_PLAN)) : requirePlan(root);
  if (order.action === 'undo')
    throw new InputError(
      `no loop has committed ${taskName(taskWithId(plan, order.id))}`,
      'If it has a commit, use git revert.',
    );
  const store: RecordStore = {
    read: () => ({ plan, tasks: [], phases: [] }),
    edit: (change) => writePlan(root, (plan = change(store.read()).plan)),
  };
  return applyToRecords(store, order);
}
