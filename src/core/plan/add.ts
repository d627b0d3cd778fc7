import { InputError } from '../errors.ts';
import { oneLine } from '../text/printable.ts';
import { addPhase, addTasks, checkLine, type NewTask } from './edit.ts';
import { parsePlan } from './parse.ts';
import { EMPTY_PLAN, type Plan, phaseNumber } from './plan.ts';

export interface Addition {
  text: string;
  checks: readonly string[];
  /** Lines to put under it. */
  details?: readonly string[];
  /** A phase's label. By default, the last. */
  phase?: string;
  /** The title of a new last phase for the task. */
  newPhase?: string;
}

export function assertAddable({ text, checks, phase, newPhase }: Addition): void {
  if (!oneLine(text)) throw new InputError('the task has no text', 'Say what is to be done: polaris-plan add "TEXT"');
  if (phase !== undefined && newPhase !== undefined)
    throw new InputError('a task goes in one phase', 'Give --phase or --new-phase.');
  if (checks.some((check) => !/^[^\r\n]+$/.test(check.trim()))) {
    throw new InputError('a check must be one line', 'Put a longer one in a script, and name that.');
  }
}

/** Returns the plan with the task, and the label of the task's phase. */
export function addTask(before: Plan, addition: Addition): { plan: Plan; label: string } {
  const { text, checks, details = [], phase, newPhase } = addition;
  const task = { text, details: [...details, ...checks.map((check) => checkLine(check.trim()))] };
  const existing = phase ?? (newPhase === undefined ? before.phases.at(-1)?.label : undefined);
  const label = existing ?? String(Math.floor(Math.max(0, ...before.phases.map(phaseNumber))) + 1);
  return { plan: addTasks(existing ? before : addPhase(before, label, newPhase ?? 'Tasks'), label, [task]), label };
}

/** A plan of one phase. */
export function planOf(tasks: readonly NewTask[]): Plan {
  return addTasks(addPhase(parsePlan(EMPTY_PLAN), '1', 'Tasks'), '1', tasks);
}
