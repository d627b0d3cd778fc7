import { InputError, UnavailableError } from '../../errors.ts';
import { snapshot } from '../../loop/files.ts';
import { tasksFrom } from '../../loop/findings.ts';
import { phaseBrief } from '../../loop/prompt.ts';
import { addTasks, markPhase } from '../../plan/edit.ts';
import { assertWorkable, openPhases, openTasks, type Phase, type Plan } from '../../plan/plan.ts';
import { prepareGate } from '../../qa/prepare.ts';
import type { GateReport } from '../../qa/report.ts';
import { plural } from '../../text/units.ts';
import type { Call, Reply } from '../tool.ts';
import { baseAt, describeReport, gate } from './gate.ts';
import { editPlanAndLedger, planToWorkOn, readLedger } from './ledger.ts';
import { nextStep } from './naming.ts';

/** Puts a phase whose tasks are all ticked through the whole gate, and approves it or gives it new tasks. */
export async function reviewPhase(call: Call, wanted: number | undefined): Promise<Reply> {
  const { root } = call.workspace;
  const phase = choosePhase(planToWorkOn(root), wanted);
  const { number } = phase;
  const { report, tree } = await judgePhase(call, phase);

  if (report.verdict === 'PASS' && report.review) {
    const isSameCode = tree === (await snapshot(root));
    const plan = await editPlanAndLedger(root, (plan, ledger) => {
      if (!isSameCode || phaseBrief(choosePhase(plan, number), null) !== phaseBrief(phase, null))
        throw new InputError(`phase ${number} or its code changed during the review`, 'Call review_phase again.');
      ledger.phases = ledger.phases.filter((each) => each.number !== number);
      return markPhase(plan, number, 'APPROVED');
    });
    return `Phase ${number} is approved. ${describeReport(report)}\n\n${nextStep(plan)}`;
  }

  const tasks = tasksFrom(report, true);
  if (tasks.length === 0)
    throw new UnavailableError(`the reviewer gave no verdict on phase ${number}`, 'Call review_phase again.');
  const plan = await editPlanAndLedger(root, (plan) => markPhase(addTasks(plan, number, tasks), number, 'IN_PROGRESS'));
  const outcome = `Phase ${number} is not approved, and has ${plural(tasks.length, 'new task')}.`;
  return { failed: `${outcome} ${describeReport(report)}\n\n${nextStep(plan)}` };
}

function choosePhase(plan: Plan, number: number | undefined): Phase {
  assertWorkable(plan);
  const phase = openPhases(plan).find((each) => number === undefined || each.number === number);
  if (!phase)
    throw new InputError(`no phase ${number === undefined ? '' : `${number} `}awaits a review`, nextStep(plan));
  const open = openTasks(phase).length;
  if (open > 0) throw new InputError(`phase ${phase.number} still has ${plural(open, 'open task')}`, nextStep(plan));
  return phase;
}

/** `tree` is the code that the reviewer was shown, which holds whatever the checks left behind. */
async function judgePhase(call: Call, phase: Phase): Promise<{ report: GateReport; tree: string }> {
  const { workspace, onEvent } = call;
  const { root } = workspace;
  const begun = readLedger(root).phases.find(({ number }) => number === phase.number);
  // A phase that was ticked by hand has no outset, so it is judged as polaris-qa would judge it.
  const { base, settings } = begun
    ? { base: await baseAt(root, begun.tree), settings: begun.settings }
    : await prepareGate(workspace, { warn: (message) => onEvent({ type: 'warning', message }) });
  // A later task can break what an earlier one's check had shown.
  const extraChecks = [...(begun?.checks ?? []), ...phase.tasks.flatMap(({ checks }) => checks)];
  const demands = { base, settings, extraChecks, task: phaseBrief(phase, null), authors: begun?.authors };

  const checked = await gate(call, { ...demands, stages: ['checks', 'guard'] });
  const tree = await snapshot(root);
  if (checked.verdict !== 'PASS') return { report: checked, tree };
  const reviewed = await gate(call, { ...demands, stages: ['guard', 'review'] });
  return { report: { ...reviewed, checks: checked.checks }, tree };
}
