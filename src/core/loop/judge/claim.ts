import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { editedSubmodules } from '../../git/checkout.ts';
import { explainFailure } from '../../qa/feedback.ts';
import { allowancesFor, checksToMend, type GateReport } from '../../qa/report.ts';
import { recordOutcome } from '../../store/history/outcomes.ts';
import { isFile } from '../../text/files.ts';
import { listSome } from '../../text/units.ts';
import { workOn } from '../desk/collect.ts';
import { type Job, Parked } from '../run/job.ts';
import type { Setback } from '../task/board.ts';
import type { Claim } from '../task/record.ts';
import { FEEDBACK } from '../turn/prompt.ts';
import { guidanceFor } from './briefs.ts';
import { DeskExaminer } from './examiner.ts';
import { headline } from './findings.ts';
import { judgeTask, wouldHaveTest } from './rulings.ts';

/** Tests a worker's word that its task is done. */
export async function judgeClaim(job: Job): Promise<Setback | undefined> {
  const claim = claimOf(job);
  const setback = (await uncommittable(job)) ?? unfounded(job, claim) ?? (await gateWork(job));
  const { agent, model, task_type: taskType } = claim;
  if (setback?.wantsTest) return setback;
  const isProven = job.passed?.report.evidence?.level === 'proven';
  recordOutcome(job.run.context.history(), {
    agent,
    model,
    taskType,
    passed: !setback,
    isReviewed: !setback && !isProven,
  });
  if (!setback) return undefined;
  const { strays } = job.desk;
  const feedback = strays.length > 0 ? `${setback.feedback}\n\n${FEEDBACK.strays(strays)}` : setback.feedback;
  return { ...setback, feedback, by: claim, repeatable: true };
}

export function claimOf({ run, key }: Job): Claim {
  const { state } = run.board.record(key);
  if (state.status !== 'claimed') throw new Error(`nobody has claimed the task ${key}`);
  return state.claim;
}

/** Puts the work, as it is now, through the gate. If the files changed under the checks, it does that once more. */
export async function gateWork(job: Job, mayRepeat = true): Promise<Setback | undefined> {
  const { run, desk, key } = job;
  const task = run.board.task(key);
  const claim = claimOf(job);
  const [, { base, tree }] = workOn(desk);
  const examiner = new DeskExaminer(job, { name: task.text, key, authors: [claim.agent] });
  const { attempts, owes = [], asked_for_test } = run.board.record(key);
  const written = run.state.tasks.flatMap(({ state }) => (state.status === 'done' && state.owes) || []);
  const { passed, report, wantsTest } = await judgeTask(examiner, {
    task,
    base,
    phaseBase: run.phases.record(task.phase)?.base ?? base,
    claim: { ...claim, no_change: tree === base ? claim.no_change : undefined },
    checks: task.checks,
    excusesOldFailures: true,
    askings: 2,
    owed: [...written, ...owes],
    drafts: [...new Set(attempts.slice(0, -1).flatMap((attempt) => attempt.tree ?? []))].filter(
      (draft) => draft !== tree && draft !== base,
    ),
    mayAskForTest: !asked_for_test && wouldHaveTest(task),
    isProofRequired: run.state.require_proof ?? false,
    guidance: guidanceFor(run.guidance, [task], run.context.history()),
  });
  if (examiner.isDisturbed && mayRepeat) return gateWork(job, false);
  job.passed = passed ? { tree, report } : undefined;
  if (passed) return undefined;
  // What a check was refused when it passed is not why it fails now.
  const isHarmless = (name: string, denial: string) =>
    run.state.baseline?.some((was) => was.name === name && was.status === 'passed' && was.denials?.includes(denial));
  const denied = checksToMend(report).find(({ name, denial }) => denial && !isHarmless(name, denial));
  if (denied) throw new Parked('in_the_way', `in the check ${denied.name}, ${denied.denial}`);
  if (wantsTest) return { reason: 'no test shows the change', feedback: FEEDBACK.noTest, wantsTest };
  return setbackFrom(report);
}

export function setbackFrom(report: GateReport): Setback {
  return {
    reason: headline(report),
    feedback: explainFailure(report),
    allow: allowancesFor(report),
    owes: report.review?.owed,
  };
}

export function conflictIn(paths: readonly string[]): Setback {
  return { reason: `it conflicts in ${listSome(paths)}`, feedback: FEEDBACK.conflict(paths) };
}

/** The checks could pass on what the commit then leaves out, or should not hold. */
async function uncommittable({ desk }: Job): Promise<Setback | undefined> {
  const { clones = [] } = desk.record;
  const isMarked = (path: string) => isFile(path) && /^(?:<{7}|>{7}) /m.test(readFileSync(path, 'latin1'));
  const left = workOn(desk)[1].conflicts.filter((path) => isMarked(join(desk.folder, path)));
  if (left.length > 0) return { reason: 'conflict markers are left', feedback: FEEDBACK.conflict(left) };
  if (clones.length > 0) return { reason: `it left a clone in ${listSome(clones)}`, feedback: FEEDBACK.clones(clones) };
  const edited = await editedSubmodules(desk.folder);
  return edited.length > 0 ? { reason: 'it edited a submodule', feedback: FEEDBACK.submodule(edited) } : undefined;
}

/** Checks that passed before still pass when nothing has changed, so then they are no evidence. */
function unfounded({ run, desk, key }: Job, claim: Claim): Setback | undefined {
  const [, { base, tree, conflicts }] = workOn(desk);
  // An earlier task may have done this one too, which its own check can show.
  const isCheckable = run.board.task(key).checks.length > 0 && run.state.spent.commits > 0;
  if (tree !== base || conflicts.length > 0 || claim.no_change || isCheckable) return undefined;
  return { reason: 'it claimed to be done, but changed nothing', feedback: FEEDBACK.noChange };
}
