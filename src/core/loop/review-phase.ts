import { UnavailableError } from '../errors.ts';
import { addTasks, markPhase } from '../plan/edit.ts';
import { openPhases, openTasks, type Phase, phaseName } from '../plan/plan.ts';
import type { GateReport } from '../qa/report.ts';
import { oneLine } from '../text/printable.ts';
import { phaseRecord } from './attempt.ts';
import { excusable } from './baseline.ts';
import { editPlan } from './edit-plan.ts';
import { tasksFrom } from './findings.ts';
import { gate, gateWithReview, headline } from './gate.ts';
import { commitApproval } from './land.ts';
import { afterSetback, fingerprint } from './progress.ts';
import { phaseBrief } from './prompt.ts';
import type { Run } from './run.ts';

/** Puts a phase whose tasks are all ticked through the whole gate, and approves it or gives it new tasks. */
export async function reviewPhase(run: Run, phase: Phase): Promise<void> {
  const isLast = openPhases(run.plan).length === 1;
  const report = await judgePhase(run, phase, isLast);
  if (report.review?.verdict === 'PASS' && !report.regressed) return approve(run, phase, report.review.agent);

  const tasks = tasksFrom(report, isLast);
  const record = phaseRecord(run, phase.number);
  await editPlan(run, (plan) => {
    const signs = tasks.map(({ text }) => fingerprint(text));
    record.progress = afterSetback(record.progress, record.authors.at(-1) ?? '', signs);
    return markPhase(addTasks(plan, phase.number, tasks), phase.number, 'IN_PROGRESS');
  });
  run.emit({
    type: 'phase_reopened',
    phase: phaseName(phase),
    reason: headline(report),
    tasks: tasks.map(({ text }) => text),
  });
}

async function judgePhase(run: Run, phase: Phase, isLast: boolean): Promise<GateReport> {
  const { state, root } = run;
  const { base, authors, ticked } = phaseRecord(run, phase.number);
  const change = { folder: root, worker: 1, base, tree: state.checkout.tree };
  const task = phaseBrief(phase, state.task);
  // A later task can break what an earlier one's check had shown.
  const own = phase.tasks.flatMap(({ key, checks }) => (ticked.includes(key) ? checks : []));
  const extraChecks = [...new Set(own)].filter(
    (own) => !state.project.gate.checks.some(({ command }) => command === own),
  );

  const { passed } = run;
  const hasPassed = passed?.tree === change.tree && extraChecks.every((each) => passed.extraChecks.includes(each));
  const stages = hasPassed ? (['guard'] as const) : (['checks', 'guard'] as const);
  const checked = await gate(run, change, { stages, extraChecks, baseline: excusable(state.baseline), task });
  if (isLast ? checked.verdict !== 'PASS' : checked.regressed) return checked;

  // No worker could mend a missing verdict, so the reviewer is asked again instead.
  for (let asked = 0; asked < 2; asked++) {
    const reviewed = await gateWithReview(run, change, {
      stages: ['guard', 'review'],
      subject: phaseName(phase),
      task,
      authors,
    });
    if (reviewed.review?.verdict || tasksFrom(reviewed, false).length > 0) return reviewed;
  }
  throw new UnavailableError(
    `the reviewer twice gave no verdict on phase ${phase.number}`,
    'Read the last transcript. If this agent cannot review, route review to another.',
  );
}

async function approve(run: Run, phase: Phase, reviewer: string): Promise<void> {
  const { state } = run;
  const subject = `${state.conventional ? 'chore: approve' : 'Approve'} phase ${phase.number}`;
  await editPlan(run, (plan) => {
    // A task that was added during the review has not been done, let alone reviewed.
    if (plan.phases.some((each) => each.number === phase.number && openTasks(each).length > 0)) return plan;
    state.phases = state.phases.filter(({ number }) => number !== phase.number);
    state.approving = `${subject}\n\n${oneLine(phaseName(phase), 200)}\n\nPolaris-Reviewer: ${reviewer}\n`;
    return markPhase(plan, phase.number, 'APPROVED');
  });
  if (state.approving === undefined) return;
  await commitApproval(run);
  run.emit({ type: 'phase_approved', phase: phaseName(phase) });
}
