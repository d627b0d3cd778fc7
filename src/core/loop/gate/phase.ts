import { gitList } from '../../git/git.ts';
import { allTasks, findPhase, findTask, openPhases, type Phase, phaseName } from '../../plan/plan.ts';
import type { GateReport } from '../../qa/report.ts';
import { filesAt, followBranch } from '../branch/follow.ts';
import { acceptedFiles } from '../run/job.ts';
import type { Run } from '../run/run.ts';
import { syncPlan, takeSavedEdits } from '../steer/edits.ts';
import { examsOf, guidanceFor, phaseBrief, planBrief } from './briefs.ts';
import { gateOn } from './call.ts';
import { headline, mendingFor } from './findings.ts';
import { judgePhase } from './rulings.ts';

/** Puts a phase with no open task through the whole gate, and approves it or gives it a task that mends it. */
export async function reviewPhase(run: Run, phase: Phase): Promise<void> {
  await followBranch(run);
  if (!isAsItWas(run, phase)) return;
  const { tree } = run.state.checkout;
  const isLast = openPhases(run.tasks.plan).length === 1;
  const base = run.phases.record(phase.label)?.base ?? tree;
  const origin = isLast ? (run.state.origin ?? (await filesAt(run, run.state.started_from))) : undefined;
  if ((origin ?? base) === tree && phase.tasks.every(({ mark }) => mark === 'skipped')) return approve(run, phase);

  const checks = ownChecks(run, phase);
  const { passed } = run;
  const isChecked = passed?.tree === tree && checks.every((check) => passed.checks.includes(check));
  const subject = { name: phaseName(phase), authors: run.phases.record(phase.label)?.authors ?? [] };
  const { passed: isApproved, report } = await run.withHost((host) =>
    judgePhase(gateOn({ run, host, worker: 1, signal: run.signal }, acceptedFiles(run), subject), {
      phase,
      base,
      origin,
      checks,
      isChecked,
      // Its tasks have been held to what they broke, and a reviewer has agreed to the tests that they left failing.
      checksBase: !isLast && run.state.tasks.some(({ state }) => state.status === 'done' && state.owes) ? tree : base,
      brief: briefFor(run, phase, isLast),
      allow: allTasks(run.tasks.plan).flatMap(({ mark, allowances }) => (mark === 'done' ? allowances : [])),
      excusesOldFailures: !isLast,
      askings: 2,
    }),
  );

  const fixes = isApproved ? [] : await tasksAtFault(run, isLast ? phasesWorkedOn(run, phase) : [phase], report);
  await followBranch(run);
  await takeSavedEdits(run);
  // What the user has committed, or taken back, in the meantime has been through none of this.
  if (run.state.checkout.tree !== tree || !isAsItWas(run, phase)) return;
  if (isApproved) return approve(run, phase, report.review?.agent);
  const mending = { ...mendingFor(report, phase.label, isLast), fixes, scope: isLast ? 'plan' : 'phase' } as const;
  run.phases.reopen(phase.label, mending, base);
  run.emit({ type: 'phase_reopened', phase: phaseName(phase), reason: headline(report), tasks: [mending.task.text] });
  await syncPlan(run);
}

/** For each file with a finding, the last task of the plan that changed it. */
async function tasksAtFault(
  { tasks, objects }: Run,
  phases: readonly Phase[],
  { findings }: GateReport,
): Promise<string[]> {
  const authors = new Map<string, string>();
  for (const { key } of phases.flatMap((phase) => phase.tasks)) {
    const { state } = tasks.record(key);
    const commit = state.status === 'done' && state.commit;
    const args = ['diff-tree', '-r', '-z', '--root', '--no-commit-id', '--name-only'];
    for (const path of commit ? await gitList(objects, [...args, commit]) : []) authors.set(path, key);
  }
  return [...new Set(findings.flatMap(({ severity, path }) => (severity === 'error' && authors.get(path)) || []))];
}

function isAsItWas({ tasks }: Run, phase: Phase): boolean {
  const asked = (each?: Phase) => JSON.stringify(each?.tasks.map(({ key, mark, details }) => [key, mark, details]));
  return asked(findPhase(tasks.plan, phase.label)) === asked(phase);
}

export function briefFor(run: Pick<Run, 'tasks' | 'state' | 'context'>, phase: Phase, isLast: boolean): string {
  const phases = isLast ? phasesWorkedOn(run, phase) : [phase];
  const tasks = phases.flatMap((each) => each.tasks);
  const guidance = guidanceFor(run.tasks.plan, tasks, run.context.pastHistory());
  const exams = examsOf(tasks, ({ key }) => {
    const { state } = run.tasks.record(key);
    return state.status === 'done' ? state.evidence : undefined;
  });
  const goal = run.state.reviewed ? null : run.state.task;
  return (isLast ? planBrief(phase, phases, goal, guidance) : phaseBrief(phase, goal, guidance)) + exams;
}

/** Phases that were finished before this loop began, and tasks that a last review has passed, are not part of its change. */
export function phasesWorkedOn({ tasks, state }: Pick<Run, 'tasks' | 'state'>, last: Phase): Phase[] {
  const labels = new Set(state.tasks.map(({ key }) => findTask(tasks.plan, key)?.phase));
  return tasks.plan.phases
    .filter(({ label, status }) => label === last.label || labels.has(label) || status !== 'APPROVED')
    .map((phase) => ({ ...phase, tasks: phase.tasks.filter(({ key }) => !state.reviewed?.includes(key)) }))
    .filter((phase) => phase.tasks.length > 0);
}

/** A later task can break what an earlier one's check had shown. */
function ownChecks({ tasks, state }: Run, phase: Phase): string[] {
  const own = phase.tasks.flatMap(({ key, checks }) => (tasks.record(key).state.status === 'done' ? checks : []));
  return [...new Set(own)].filter((check) => !state.project.gate.checks.some(({ command }) => command === check));
}

function approve(run: Run, phase: Phase, reviewer = 'nobody, since all of its tasks were skipped'): void {
  run.store.update((state) => {
    if (!run.phases.approve(phase.label)) return;
    state.approvals.push({ label: phase.label, reviewer });
    const done = allTasks(run.tasks.plan).flatMap(({ key, mark }) => (mark === 'done' ? key : []));
    if (openPhases(run.tasks.plan).length === 0) Object.assign(state, { origin: state.checkout.tree, reviewed: done });
    run.emit({ type: 'phase_approved', phase: phaseName(phase) });
  });
}
