import { InputError } from '../../errors.ts';
import { gitFolder } from '../../git/folder.ts';
import { snapshot } from '../../loop/files.ts';
import { markTask } from '../../plan/edit.ts';
import { assertWorkable, findTask, openPhases, openTasks, type Plan } from '../../plan/plan.ts';
import { type GateSettings, NoChecks, resolveGateSettings } from '../../qa/settings.ts';
import { clip } from '../../text/clip.ts';
import type { Call } from '../tool.ts';
import { editPlanAndLedger, type Ledger, planToWorkOn } from './ledger.ts';
import { nextStep, type Placed, taskId, taskName, taskNamed } from './naming.ts';

/** Marks a task as begun, and fixes the files and the settings that its work will be judged against. */
export async function startTask({ workspace }: Call, name: string | undefined): Promise<string> {
  const { root } = workspace;
  if (!gitFolder(root)) throw new InputError(`${root} is not a git repository`, 'Run git init: the gate reads a diff.');
  const [tree, settings] = await Promise.all([snapshot(root), resolveGateSettings(workspace)]);
  const placed = chooseTask(planToWorkOn(root), name);
  const { task } = placed;
  if (settings.checks.length + task.checks.length === 0) throw new NoChecks(workspace);

  await editPlanAndLedger(root, (plan, ledger) => {
    ledger.tasks = ledger.tasks.filter(({ key }) => findTask(plan, key)?.done === false);
    enter(ledger, placed, { tree, settings });
    return markTask(plan, task.key, 'in_progress');
  });
  const commands = [...settings.checks.map(({ command }) => command), ...task.checks];
  return [
    clip([`Started ${taskId(placed)}: ${task.text}`, ...task.details].join('\n'), 8000),
    `These must pass: ${clip(commands.join('; '), 2000)}`,
    'Make the change, then call complete_task. Never remove, skip or weaken a test or a check: that fails the task.',
  ].join('\n\n');
}

function chooseTask(plan: Plan, name: string | undefined): Placed {
  assertWorkable(plan);
  const [phase] = openPhases(plan);
  const [task] = phase ? openTasks(phase) : [];
  const placed = name === undefined ? phase && task && { phase, task } : taskNamed(plan, name);
  if (!placed) throw new InputError('no task is waiting to be started', nextStep(plan));
  if (placed.task.done) throw new InputError(`${taskName(placed)} is ticked already`, nextStep(plan));
  return placed;
}

/**
 * Starting again keeps the first outset, or a weakened test could be made part of it.
 * A person who wants a fresh one takes the mark off the task or the phase.
 */
function enter(ledger: Ledger, { phase, task }: Placed, now: { tree: string; settings: GateSettings }): void {
  if (!task.inProgress || !ledger.tasks.some(({ key }) => key === task.key)) {
    const others = ledger.tasks.filter(({ key }) => key !== task.key);
    ledger.tasks = [...others, { key: task.key, ...now, checks: task.checks }];
  }
  const known =
    phase.status === 'IN_PROGRESS' ? ledger.phases.find(({ number }) => number === phase.number) : undefined;
  const record = known ?? { number: phase.number, ...now, checks: [], authors: [] };
  ledger.phases = [...ledger.phases.filter(({ number }) => number !== phase.number), record];
}
