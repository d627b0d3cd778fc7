import { InputError } from '../errors.ts';
import { oneLine } from '../text/printable.ts';
import { addPhase, addTasks, checkLine } from './edit.ts';
import { readPlan, withPlanLock, writePlan } from './file.ts';
import { parsePlan } from './parse.ts';
import { EMPTY_PLAN, type Plan } from './plan.ts';

export interface Addition {
  text: string;
  checks: readonly string[];
  /** By default, the last. */
  phase?: number;
  /** The title of a new last phase for the task. */
  newPhase?: string;
}

/** Adds a task to the project's plan, which is begun if there is none. Returns the plan, and the task's phase. */
export function addTask(
  root: string,
  { text, checks, phase, newPhase }: Addition,
): Promise<{ plan: Plan; number: number }> {
  if (!oneLine(text)) throw new InputError('the task has no text', 'Say what is to be done: polaris-plan add "TEXT"');
  if (phase !== undefined && newPhase !== undefined)
    throw new InputError('a task goes in one phase', 'Give --phase or --new-phase.');
  if (checks.some((check) => !/^[^\r\n]+$/.test(check.trim()))) {
    throw new InputError('a check must be one line', 'Put a longer one in a script, and name that.');
  }
  const task = { text, details: checks.map((check) => checkLine(check.trim())) };

  return withPlanLock(root, () => {
    const before = readPlan(root) ?? parsePlan(EMPTY_PLAN);
    const last = before.phases.at(-1);
    const isNew = phase === undefined && (newPhase !== undefined || !last);
    const number = isNew
      ? Math.floor(Math.max(0, ...before.phases.map((each) => each.number))) + 1
      : (phase ?? last?.number ?? 1);
    const plan = addTasks(isNew ? addPhase(before, number, newPhase ?? 'Tasks') : before, number, [task]);
    writePlan(root, plan);
    return { plan, number };
  });
}
