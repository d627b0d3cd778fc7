import { InputError } from '../../errors.ts';
import { snapshot } from '../../loop/files.ts';
import { noChangeBrief } from '../../loop/prompt.ts';
import { markTask } from '../../plan/edit.ts';
import { findTask, type Plan, type Task } from '../../plan/plan.ts';
import { resolveBase } from '../../qa/base.ts';
import type { GateReport } from '../../qa/report.ts';
import { recordOutcome } from '../../store/history/outcomes.ts';
import type { Call, Reply } from '../tool.ts';
import { baseAt, describeReport, gate } from './gate.ts';
import { editPlanAndLedger, type Ledger, planToWorkOn, readLedger } from './ledger.ts';
import { nextStep, type Placed, placedTasks, severalTasks, taskName, taskNamed } from './naming.ts';

type Begun = Ledger['tasks'][number];

/** Tests an agent's word that a task is done, and ticks the task only if the gate passes. */
export async function completeTask(call: Call, name: string | undefined, noChange: string | undefined): Promise<Reply> {
  const { workspace } = call;
  const ledger = readLedger(workspace.root);
  const { placed, begun } = chooseTask(planToWorkOn(workspace.root), ledger, name);
  const report = await judgeTask(call, placed.task, begun, noChange);
  const passed = report.verdict === 'PASS';

  const plan = await editPlanAndLedger(workspace.root, (plan, ledger) => {
    if (!findTask(plan, begun.key))
      throw new InputError(`${taskName(placed)} was reworded or removed meanwhile`, 'See read_plan.');
    const others = ledger.tasks.filter(({ key }) => key !== begun.key);
    ledger.tasks = passed ? others : [...others, { ...begun, delegate: undefined }];
    if (passed) ledger.phases.find(({ number }) => number === placed.phase.number)?.checks.push(...begun.checks);
    return markTask(plan, begun.key, passed ? 'done' : 'in_progress');
  });
  if (begun.delegate) recordOutcome(workspace.history(), { ...begun.delegate, passed });

  if (passed) return `${taskName(placed)} is ticked. ${describeReport(report)}\n\n${nextStep(plan)}`;
  return { failed: `${taskName(placed)} is not ticked. ${describeReport(report)}\n\nFix that, then call this again.` };
}

function chooseTask(plan: Plan, ledger: Ledger, name: string | undefined): { placed: Placed; begun: Begun } {
  const recordOf = ({ task }: Placed) => ledger.tasks.find(({ key }) => key === task.key);
  const meant =
    name === undefined
      ? placedTasks(plan).filter((placed) => !placed.task.done && recordOf(placed))
      : [taskNamed(plan, name)];
  if (meant.length > 1) throw severalTasks(meant, 'have been started');
  const [placed] = meant;
  const begun = placed && recordOf(placed);
  if (placed && begun) return { placed, begun };
  if (placed?.task.done) throw new InputError(`${taskName(placed)} is ticked already`, nextStep(plan));
  throw new InputError(
    placed ? `${taskName(placed)} has not been started` : 'no task has been started',
    'Call start_task first.',
  );
}

async function judgeTask(call: Call, task: Task, begun: Begun, noChange: string | undefined): Promise<GateReport> {
  const { root } = call.workspace;
  const demands = { settings: begun.settings, extraChecks: [...begun.checks, ...task.checks], task: task.text };
  if ((await snapshot(root)) !== begun.tree)
    return gate(call, { ...demands, base: await baseAt(root, begun.tree), stages: ['checks', 'guard'] });

  // The work may have come before start_task, so all that is uncommitted is judged.
  const base = await resolveBase(root, 'HEAD');
  if (begun.checks.length > 0) return gate(call, { ...demands, base, stages: ['checks', 'guard'] });
  if (noChange)
    return gate(call, { ...demands, base, stages: ['checks', 'guard', 'review'], task: noChangeBrief(task, noChange) });
  throw new InputError(
    'no file has changed since start_task, so the checks would prove nothing',
    'Do the work. If the task needs no edit, say why in no_change.',
  );
}
