import * as z from 'zod/mini';
import { InputError } from '../../errors.ts';
import { addTask } from '../../plan/add.ts';
import { taskName, taskWithId } from '../../plan/naming.ts';
import { isOpen } from '../../plan/plan.ts';
import { Tasks } from '../task/tasks.ts';
import type { RecordStore } from '../task/records.ts';

/** What the user asks of the plan, in the form in which it reaches a running loop. */
export const orderSchema = z.discriminatedUnion('action', [
  z.object({ action: z.literal('answer'), id: z.string(), text: z.string() }),
  z.object({ action: z.literal('allow'), id: z.string(), allowances: z.array(z.string()) }),
  z.object({ action: z.literal('skip'), id: z.string() }),
  z.object({ action: z.literal('undo'), id: z.string() }),
  z.object({
    action: z.literal('add'),
    text: z.string(),
    checks: z.readonly(z.array(z.string())),
    details: z.optional(z.readonly(z.array(z.string()))),
    phase: z.optional(z.string()),
    newPhase: z.optional(z.string()),
  }),
]);
export type Order = z.output<typeof orderSchema>;

/** Carries out an order that changes nothing but the plan and its records, and says what was done. */
export function applyToRecords(store: RecordStore, order: Exclude<Order, { action: 'undo' }>): string {
  const tasks = new Tasks(store);
  if (order.action === 'add') {
    const { label } = addTask(tasks.plan, order);
    store.edit((records) => ({ ...records, plan: addTask(records.plan, order).plan }));
    return `Added to phase ${label}.`;
  }
  const task = taskWithId(tasks.plan, order.id);
  const name = taskName(task);
  if (task.mark === 'done') throw new InputError(`${name} is done`, `To take it back: polaris-plan undo ${task.id}`);
  switch (order.action) {
    case 'skip':
      tasks.skip(task.key);
      return `${name} is skipped.`;
    case 'allow':
      if (!isOpen(task)) throw new InputError(`${name} is skipped`, 'Remove that mark from the plan first.');
      tasks.allow(task.key, order.allowances);
      return `${name} has the allowance.`;
    case 'answer':
      if (task.mark !== 'blocked')
        throw new InputError(`${name} is not blocked`, 'To tell every worker something: polaris-plan note "TEXT"');
      tasks.answer(task.key, order.text);
      return `${name} has your answer, and is open again. The answer is in the plan, and will be committed with it.`;
  }
}
