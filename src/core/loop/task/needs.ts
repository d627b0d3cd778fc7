import { allTasks, type Task } from '../../plan/plan.ts';
import { oneLine, shellWord } from '../../text/printable.ts';
import { plural } from '../../text/units.ts';
import { recordIn, type Records } from './records.ts';

/** A blocked task, and what the user can do about it, in the words of the summary. */
export interface Need {
  id: string;
  task: string;
  reason: string;
  cause: 'question' | 'stuck' | 'in_the_way';
  command: string;
}

export function needsOf(records: Pick<Records, 'plan' | 'tasks'>): Need[] {
  return allTasks(records.plan).flatMap((task) => (task.mark === 'blocked' ? needOf(task, records) : []));
}

/** Why a loop stops when all that is left are these. */
export function stopReasonOf([first, ...others]: readonly Need[]): string | undefined {
  if (!first) return undefined;
  if (others.length > 0) return `${plural(others.length + 1, 'task')} are blocked`;
  return `${first.cause === 'stuck' ? 'stuck' : 'blocked'} on "${oneLine(first.task, 80)}": ${oneLine(first.reason, 300)}`;
}

export function needOf({ key, id, text }: Task, records: Pick<Records, 'tasks'>): Need {
  const { state, setback } = recordIn(records, key);
  const { cause, reason } =
    state.status === 'blocked' ? state : ({ cause: 'question', reason: 'it is marked (BLOCKED) in the plan' } as const);
  const allowances = cause === 'stuck' ? (setback?.allow ?? []) : [];
  const command =
    allowances.length > 0
      ? `polaris-plan allow ${id} ${allowances.map(shellWord).join(' ')}`
      : `polaris-plan answer ${id} "${{ question: 'YOUR ANSWER', stuck: 'YOUR ADVICE', in_the_way: 'Try again' }[cause]}"`;
  return { id, task: text, reason, cause, command };
}
