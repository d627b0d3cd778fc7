import { InputError } from '../../errors.ts';
import { gitFolder } from '../../git/folder.ts';
import { Tasks } from '../../loop/task/tasks.ts';
import type { Records } from '../../loop/task/records.ts';
import { taskName, taskNamed } from '../../plan/naming.ts';
import {
  assertWorkable,
  findPhase,
  findTask,
  isOpen,
  openPhases,
  type Plan,
  readyTasks,
  type Task,
} from '../../plan/plan.ts';
import { NoChecks, resolveGateSettings } from '../../qa/settings.ts';
import { clip } from '../../text/clip.ts';
import { snapshotFiles } from '../../qa/candidate.ts';
import type { ToolContext } from '../tool.ts';
import { nextStep } from './naming.ts';
import { editRecords, readRecords } from './record.ts';

/** Marks a task as begun, and fixes the files and the settings that its work will be judged against. */
export async function startTask({ context }: ToolContext, name: string | undefined): Promise<string> {
  const { root } = context;
  if (!gitFolder(root)) throw new InputError(`${root} is not a git repository`, 'Run git init: the gate reads a diff.');
  const [tree, settings] = await Promise.all([snapshotFiles(root), resolveGateSettings(context)]);
  const task = chooseTask(readRecords(root).plan, name);
  if (settings.checks.length + task.checks.length === 0) throw new NoChecks(context);

  await editRecords(root, (store) => {
    store.edit(withoutUnmarked);
    const terms = { settings: { ...settings, allow: [...settings.allow, ...task.allowances] }, checks: task.checks };
    new Tasks(store).start(task.key, { commit: null, tree }, terms);
  });
  const commands = [...settings.checks.map(({ command }) => command), ...task.checks];
  return [
    clip([`Started ${task.id}: ${task.text}`, ...task.details].join('\n'), 8000),
    `These must pass: ${clip(commands.join('; '), 2000)}`,
    'Make the change, then call complete_task. Never remove, skip or weaken a test or a check: that fails the task.',
  ].join('\n\n');
}

function chooseTask(plan: Plan, name: string | undefined): Task {
  assertWorkable(plan);
  const task = name === undefined ? openPhases(plan).slice(0, 1).flatMap(readyTasks)[0] : taskNamed(plan, name);
  if (!task) throw new InputError('no task is waiting to be started', nextStep(plan));
  if (!isOpen(task))
    throw new InputError(`${taskName(task)} is ${task.mark === 'done' ? 'ticked already' : 'skipped'}`, nextStep(plan));
  return task;
}

/**
 * Starting again keeps the first record, or a weakened test could be made part of it.
 * A person who wants a fresh one takes the mark off the task or the phase.
 */
function withoutUnmarked({ plan, tasks, phases }: Records): Records {
  return {
    plan,
    tasks: tasks.filter(({ key }) => findTask(plan, key)?.mark === 'in_progress'),
    phases: phases.filter(({ label }) => findPhase(plan, label)?.status === 'IN_PROGRESS'),
  };
}
