import { InputError } from '../../errors.ts';
import { guidanceFor, listTasks, phaseBrief } from '../../loop/gate/briefs.ts';
import { mendingFor } from '../../loop/gate/findings.ts';
import { type Gate, judgePhase, type Ruling } from '../../loop/gate/rulings.ts';
import { Phases } from '../../loop/task/phases.ts';
import type { Records } from '../../loop/task/records.ts';
import { assertWorkable, openPhases, openTasks, type Phase, phaseNumber, type Plan } from '../../plan/plan.ts';
import { resolveBase } from '../../qa/base.ts';
import { prepareGate } from '../../qa/prepare.ts';
import { plural } from '../../text/units.ts';
import { snapshotFiles } from '../../qa/candidate.ts';
import type { ToolResult, ToolContext } from '../tool.ts';
import { baseAt, describeReport, gateFor } from './gate.ts';
import { nextStep } from './naming.ts';
import { editRecords, readRecords } from './record.ts';

/** Puts a phase with no open task through the whole gate, and approves it or gives it a task that mends it. */
export async function reviewPhase(call: ToolContext, wanted: number | undefined): Promise<ToolResult> {
  const { root } = call.context;
  const records = readRecords(root);
  const phase = choosePhase(records.plan, wanted);
  const { label } = phase;
  const { passed, report, reviewed } = await judge(call, records, phase);

  if (!passed) {
    const mending = { ...mendingFor(report, label, true), scope: 'phase' } as const;
    const plan = await editRecords(root, (store) => new Phases(store).reopen(label, mending));
    return {
      failed: `Phase ${label} is not approved, and has 1 new task. ${describeReport(report)}\n\n${nextStep(plan)}`,
    };
  }
  const isSameCode = reviewed === (await snapshotFiles(root));
  const plan = await editRecords(root, (store) => {
    const now = store.read().plan.phases.filter((each) => each.label === label);
    if (!isSameCode || listTasks(now) !== listTasks([phase]) || !new Phases(store).approve(label))
      throw new InputError(`phase ${label} or its code changed during the review`, 'Call review_phase again.');
  });
  return `Phase ${label} is approved. ${describeReport(report)}\n\n${nextStep(plan)}`;
}

function choosePhase(plan: Plan, number: number | undefined): Phase {
  assertWorkable(plan);
  const phase = openPhases(plan).find((each) => number === undefined || phaseNumber(each) === number);
  if (!phase)
    throw new InputError(`no phase ${number === undefined ? '' : `${number} `}awaits a review`, nextStep(plan));
  const open = openTasks(phase).length;
  if (open > 0) throw new InputError(`phase ${phase.label} still has ${plural(open, 'open task')}`, nextStep(plan));
  return phase;
}

/** `reviewed` is the code that the reviewer was shown, which holds whatever the checks left behind. */
async function judge(
  call: ToolContext,
  { plan, phases }: Records,
  phase: Phase,
): Promise<Ruling & { reviewed?: string }> {
  const { context, onEvent } = call;
  const { root } = context;
  const begun = phases.find(({ label }) => label === phase.label);
  // A phase that was ticked by hand has no record, so it is judged as polaris-qa would judge it.
  const { base, settings } = begun?.terms
    ? { base: await baseAt(root, begun.base), settings: begun.terms.settings }
    : await prepareGate(context, { warn: (message) => onEvent({ type: 'warning', message }) });

  let reviewed: string | undefined;
  const usual = gateFor(call, settings, begun?.authors);
  const gate: Gate = {
    ...usual,
    async review(demands) {
      reviewed = await snapshotFiles(root);
      return usual.review(demands);
    },
  };
  const ruling = await judgePhase(gate, {
    phase,
    base: base ?? (await resolveBase(root, 'HEAD')),
    // A later task can break what an earlier one's check had shown.
    checks: [
      ...(begun?.terms?.checks ?? []),
      ...phase.tasks.flatMap(({ mark, checks }) => (mark === 'done' ? checks : [])),
    ],
    allow: [],
    brief: phaseBrief(phase, null, guidanceFor(plan, phase.tasks, context.pastHistory())),
    excusesOldFailures: false,
    isChecked: false,
    askings: 1,
  });
  return { ...ruling, reviewed };
}
