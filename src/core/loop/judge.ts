import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { editedSubmodules } from '../git/checkout.ts';
import { explainFailure } from '../qa/feedback.ts';
import type { GateReport } from '../qa/report.ts';
import { phaseRecord, type Setback, taskOf, trainRouter } from './attempt.ts';
import { excusable } from './baseline.ts';
import { gate, gateWithReview, headline } from './gate.ts';
import { FEEDBACK, noChangeBrief } from './prompt.ts';
import type { Attempt, Claim } from './state/schema.ts';
import type { Job } from './team/schedule.ts';

/** Tests a worker's word that its task is done. */
export async function judgeClaim(job: Job): Promise<Setback | undefined> {
  const claim = claimOf(job.attempt);
  const setback =
    unresolvedConflicts(job) ??
    (await strandedEdits(job)) ??
    (await unfoundedClaim(job, claim)) ??
    (await failedGate(job));
  trainRouter(job.run, claim, !setback);
  return setback && { ...setback, by: claim, repeatable: true };
}

export function claimOf({ claim, key }: Attempt): Claim {
  if (!claim) throw new Error(`nobody has claimed the task ${key}`);
  return claim;
}

/** The checks and the guard. Checks that failed before may still fail, but in no new way. */
export async function failedGate({ run, attempt, folder, worker }: Job): Promise<Setback | undefined> {
  const task = taskOf(run, attempt);
  const { base, tree, baseline } = attempt;
  const report = await gate(
    run,
    { folder, worker, base, tree },
    { stages: ['checks', 'guard'], extraChecks: task.checks, baseline: excusable(baseline), task: task.text },
  );
  if (report.regressed) return setbackOf(report);
  if (report.verdict === 'PASS' && !attempt.in_worktree) run.passed = { tree, extraChecks: task.checks };
  attempt.baseline = report.checks.slice(0, run.state.project.gate.checks.length);
  return undefined;
}

function unresolvedConflicts({ attempt, folder }: Job): Setback | undefined {
  const marked = (path: string) => existsSync(path) && /^(?:<{7}|>{7}) /m.test(readFileSync(path, 'latin1'));
  const left = attempt.conflicts.filter((path) => marked(join(folder, path)));
  return left.length > 0 ? { reason: 'conflict markers are left', feedback: FEEDBACK.conflict(left) } : undefined;
}

/** The checks would pass on edits that the commit then leaves out. */
async function strandedEdits({ folder }: Job): Promise<Setback | undefined> {
  const paths = await editedSubmodules(folder);
  return paths.length > 0 ? { reason: 'it edited a submodule', feedback: FEEDBACK.submodule(paths) } : undefined;
}

/** Checks that passed before still pass when nothing has changed, so then they are no evidence. */
async function unfoundedClaim(
  { run, attempt, folder, worker, phase }: Job,
  claim: Claim,
): Promise<Setback | undefined> {
  if (attempt.tree !== attempt.base || attempt.conflicts.length > 0) return undefined;
  const task = taskOf(run, attempt);
  if (!claim.no_change) {
    // An earlier task may have done this one too, which its own check can show.
    const isCheckable = task.checks.length > 0 && run.state.spent.commits > 0;
    return isCheckable
      ? undefined
      : { reason: 'it claimed to be done, but changed nothing', feedback: FEEDBACK.noChange };
  }
  const change = { folder, worker, base: phaseRecord(run, phase).base, tree: attempt.tree };
  const brief = noChangeBrief(task, claim.no_change);
  const report = await gateWithReview(run, change, {
    stages: ['review'],
    subject: task.text,
    task: brief,
    authors: [claim.agent],
  });
  return report.review?.verdict === 'PASS' ? undefined : setbackOf(report);
}

function setbackOf(report: GateReport): Setback {
  return { reason: headline(report), feedback: explainFailure(report) };
}
