import { InputError } from '../../errors.ts';
import { openPhases, openTasks, type Phase, type Plan, type Task } from '../../plan/plan.ts';
import { oneLine } from '../../text/printable.ts';

export interface Placed {
  phase: Phase;
  task: Task;
}

export function placedTasks(plan: Plan): Placed[] {
  return plan.phases.flatMap((phase) => phase.tasks.map((task) => ({ phase, task })));
}

/** `2-1` is the first task of phase 2. With a dot, a client would send it as a number, and 1.10 as 1.1. */
export function taskId({ phase, task }: Placed): string {
  return `${phase.number}-${phase.tasks.indexOf(task) + 1}`;
}

export function taskName(placed: Placed): string {
  return `${taskId(placed)} "${oneLine(placed.task.text, 120)}"`;
}

export function taskLine(phase: Phase, task: Task): string {
  const begun = task.inProgress && !task.done ? ' (IN_PROGRESS)' : '';
  return `- [${task.done ? 'x' : ' '}] ${taskId({ phase, task })} ${task.text}${begun}`;
}

/** The task that an agent means by an id, by its text, or by a part of its text that no other open task has. */
export function taskNamed(plan: Plan, name: string): Placed {
  const folded = (text: string) => oneLine(text).toLowerCase();
  const wanted = folded(name);
  const readings: ((placed: Placed) => boolean)[] = [
    (placed) => [taskId(placed), folded(`${taskId(placed)} ${placed.task.text}`)].includes(wanted),
    ({ task }) => folded(task.text) === wanted,
    ({ task }) => !/^[\d.-]*$/.test(wanted) && folded(task.text).includes(wanted),
  ];
  const found = readings.map((fits) => placedTasks(plan).filter(fits)).find(({ length }) => length > 0) ?? [];
  const open = found.filter(({ task }) => !task.done);
  if (open.length > 1) throw severalTasks(open, `fit "${oneLine(name, 80)}"`);
  const placed = open[0] ?? found[0];
  if (placed) return placed;
  throw new InputError(`the plan has no task "${oneLine(name, 80)}"`, 'Take an id from read_plan.');
}

export function severalTasks(tasks: readonly Placed[], predicate: string): InputError {
  const some = tasks.slice(0, 5).map(taskName).join(', ');
  return new InputError(`${tasks.length} tasks ${predicate}`, `Give the id of one, such as ${some}.`);
}

/** What the coordinator should do now. */
export function nextStep(plan: Plan): string {
  const [phase] = openPhases(plan);
  if (!phase) return 'Every phase is approved.';
  const [task] = openTasks(phase);
  if (!task) return `Phase ${phase.number} has no open task. Next: review_phase.`;
  return `Next: ${task.inProgress ? 'complete_task' : 'start_task'} for ${taskName({ phase, task })}.`;
}
