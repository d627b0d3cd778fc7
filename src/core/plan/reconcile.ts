import { InputError } from '../errors.ts';
import { addPhase, addTasks, markOf, setMarks } from './edit.ts';
import { parsePlan } from './parse.ts';
import { allTasks, openTasks, type Plan, type Task } from './plan.ts';

/**
 * What to make of a plan file that changed while a worker could write to it.
 * More work and new prose are kept. Ticks, approvals, and changes to what was asked for are not.
 */
export function reconcile(trusted: Plan, source: string | undefined): Plan {
  if (source === trusted.source) return trusted;
  const found = parseOrNothing(source ?? '');
  if (!found) return trusted;
  const known = new Map(allTasks(trusted).map((task) => [task.key, task]));
  if (!keepsAllWork(trusted, found)) return withNewTasks(trusted, found, (task) => !known.has(task.key));
  return setMarks(found, {
    task(task) {
      const before = known.get(task.key);
      return before ? markOf(before) : 'open';
    },
    phase({ number, tasks }) {
      const status = trusted.phases.find((phase) => phase.number === number)?.status ?? 'PENDING';
      return status === 'APPROVED' && tasks.some((task) => !known.has(task.key)) ? 'IN_PROGRESS' : status;
    },
  });
}

function parseOrNothing(source: string): Plan | undefined {
  try {
    return parsePlan(source);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Whether every trusted task is still there, word for word and in order, and no phase was left empty. */
function keepsAllWork(trusted: Plan, found: Plan): boolean {
  const keys = new Set(allTasks(trusted).map((task) => task.key));
  const wording = (plan: Plan) =>
    JSON.stringify(allTasks(plan).flatMap(({ key, details }) => (keys.has(key) ? [key, details] : [])));
  return wording(found) === wording(trusted) && found.phases.every((phase) => phase.tasks.length > 0);
}

function withNewTasks(trusted: Plan, found: Plan, isNew: (task: Task) => boolean): Plan {
  // Beside a task that went missing, a new one is more likely its rewording than more work.
  const kept = new Set(allTasks(found).map((task) => task.key));
  let plan = trusted;
  for (const phase of found.phases) {
    const before = trusted.phases.find(({ number }) => number === phase.number);
    const added = openTasks(phase).filter(isNew);
    if (added.length === 0 || before?.tasks.some((task) => !kept.has(task.key))) continue;
    plan = addTasks(before ? plan : addPhase(plan, phase.number, phase.title), phase.number, added);
  }
  return plan;
}
