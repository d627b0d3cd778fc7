import { taskName, taskWithId } from '../../plan/naming.ts';
import type { MergeQueue } from '../merge/queue.ts';
import { undoTask } from '../merge/undo.ts';
import type { Run } from '../run/run.ts';
import type { Team } from '../run/team.ts';
import { needsOf, stopReasonOf } from '../task/needs.ts';
import { syncPlan, takeSavedEdits } from './edits.ts';
import { applyToRecords, type Order } from './order.ts';

/** Carries out the user's order in a loop, and says what was done. `team` is there if the loop is running. */
export async function applyOrder(order: Order, merges: MergeQueue, team?: Team): Promise<string> {
  const { run } = merges;
  await takeSavedEdits(run);
  let message: string;
  if (order.action === 'undo') {
    const task = taskWithId(run.tasks.plan, order.id);
    message = `${taskName(task)} is taken back in ${(await undoTask(merges, task)).slice(0, 7)}, and skipped.`;
  } else {
    if (order.action === 'skip') await team?.withdraw(taskWithId(run.tasks.plan, order.id).key);
    message = run.store.together(() => amend(run, order));
  }
  await syncPlan(run);
  run.emit({ type: 'steered', message });
  team?.lookAgain();
  return message;
}

/** How the last run ended is brought into line with the order. */
function amend({ state, store }: Run, order: Exclude<Order, { action: 'undo' }>): string {
  const wasBlocked = state.stop_reason === stopReasonOf(needsOf(store.read()));
  const message = applyToRecords(store, order);
  store.update((each) => {
    if (wasBlocked && each.stop_reason) each.stop_reason = stopReasonOf(needsOf(store.read()));
    // A finished loop gives way to the user's plan once its branch is merged, and that plan lacks this task.
    if (order.action === 'add') each.finished = false;
  });
  return message;
}
