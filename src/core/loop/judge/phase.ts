import { allTasks, findPhase, findTask, openPhases, type Phase, phaseName } from '../../plan/plan.ts';
import type { Desk } from '../desk/desk.ts';
import type { Desks } from '../desk/desks.ts';
import { filesOf, followHead } from '../desk/person.ts';
import type { Run } from '../run/run.ts';
import { takeSavedEdits } from '../steer/edits.ts';
import { guidanceFor, phaseBrief, planBrief } from './briefs.ts';
import { DeskExaminer } from './examiner.ts';
import { headline, mendingFor } from './findings.ts';
import { judgePhase } from './rulings.ts';

/** Puts a phase with no open task through the whole gate, and approves it or gives it a task that mends it. */
export async function reviewPhase(run: Run, desks: Desks, phase: Phase): Promise<void> {
  const home = await desks.freeHome(null);
  if (!isAsItWas(run, phase)) return;
  const { tree } = run.state.checkout;
  const isLast = openPhases(run.board.plan).length === 1;
  const base = run.phases.record(phase.label)?.base ?? tree;
  const origin = isLast ? (run.state.origin ?? (await filesOf(desks.home, run.state.started_from))) : undefined;
  if ((origin ?? base) === tree && phase.tasks.every(({ mark }) => mark === 'skipped')) return approve(run, phase);

  const checks = ownChecks(run, phase);
  const { passed } = run;
  const isChecked = passed?.tree === tree && checks.every((check) => passed.checks.includes(check));
  // A team leaves the checkout to the person, whose edits could not be told from what the checks write.
  const desk = home && (isChecked || run.options.jobs === 1) ? home : await desks.openWorktree(1);
  const { passed: isApproved, report } = await judgeAt(run, desk, phase, { base, origin, checks, isChecked });
  if (!desk.isHome) await desks.close(desk);

  await desks.home.queue.run(() => followHead(desks.home));
  await takeSavedEdits(run);
  // What a person has committed, or taken back, in the meantime has been through none of this.
  if (run.state.checkout.tree !== tree || !isAsItWas(run, phase)) return;
  if (isApproved) return approve(run, phase, report.review?.agent);
  const mending = { ...mendingFor(report, phase.label, isLast), scope: isLast ? 'plan' : 'phase' } as const;
  run.phases.reopen(phase.label, mending, base);
  run.emit({ type: 'phase_reopened', phase: phaseName(phase), reason: headline(report), tasks: [mending.task.text] });
}

function isAsItWas({ board }: Run, phase: Phase): boolean {
  const asked = (each?: Phase) => JSON.stringify(each?.tasks.map(({ key, mark, details }) => [key, mark, details]));
  return asked(findPhase(board.plan, phase.label)) === asked(phase);
}

function judgeAt(
  run: Run,
  desk: Desk,
  phase: Phase,
  demands: { base: string; origin: string | undefined; checks: string[]; isChecked: boolean },
) {
  const authors = run.phases.record(phase.label)?.authors ?? [];
  desk.baseline = run.state.baseline;
  return judgePhase(
    new DeskExaminer({ run, desk, worker: 1, signal: run.signal }, { name: phaseName(phase), authors }),
    {
      ...demands,
      phase,
      brief: briefFor(run, phase, demands.origin !== undefined),
      allow: allTasks(run.board.plan).flatMap(({ mark, allowances }) => (mark === 'done' ? allowances : [])),
      excusesOldFailures: demands.origin === undefined,
      askings: 2,
    },
  );
}

export function briefFor(
  run: Pick<Run, 'board' | 'guidance' | 'state' | 'context'>,
  phase: Phase,
  isLast: boolean,
): string {
  const phases = isLast ? phasesWorkedOn(run, phase) : [phase];
  const guidance = guidanceFor(
    run.guidance,
    phases.flatMap(({ tasks }) => tasks),
    run.context.pastHistory(),
  );
  return isLast ? planBrief(phase, phases, run.state.task, guidance) : phaseBrief(phase, run.state.task, guidance);
}

/** Phases that were finished before this loop began are not part of its change. */
export function phasesWorkedOn({ board, state }: Pick<Run, 'board' | 'state'>, last: Phase): Phase[] {
  const labels = new Set(state.tasks.map(({ key }) => findTask(board.plan, key)?.phase));
  return board.plan.phases.filter(
    ({ label, status }) => label === last.label || labels.has(label) || status !== 'APPROVED',
  );
}

/** A later task can break what an earlier one's check had shown. */
function ownChecks({ board, state }: Run, phase: Phase): string[] {
  const own = phase.tasks.flatMap(({ key, checks }) => (board.record(key).state.status === 'done' ? checks : []));
  return [...new Set(own)].filter((check) => !state.project.gate.checks.some(({ command }) => command === check));
}

function approve(run: Run, phase: Phase, reviewer = 'nobody, since all of its tasks were skipped'): void {
  run.store.update((state) => {
    if (!run.phases.approve(phase.label)) return;
    state.approvals.push({ label: phase.label, reviewer });
    run.emit({ type: 'phase_approved', phase: phaseName(phase) });
  });
}
