import { TooLarge } from '../../errors.ts';
import { listTree, readBlobs } from '../../git/trees.ts';
import { hasFailed, withoutLedger } from '../../qa/checks/result.ts';
import { askForTests, type Evidence, evidenceFrom } from '../../qa/evidence/receipt.ts';
import { explainFailure } from '../../qa/feedback.ts';
import { withStatus } from '../../qa/ledger/ledger.ts';
import { allowancesFor, checksToMend, type GateReport } from '../../qa/report.ts';
import { recordOutcome } from '../../store/history/outcomes.ts';
import { filesOf, type Job, Parked, workOf } from '../run/job.ts';
import type { Claim, Pass } from '../task/record.ts';
import type { Setback } from '../task/tasks.ts';
import { FEEDBACK } from '../turn/prompt.ts';
import { gateOn } from './call.ts';
import { allowancesUsed, firstFailures, headline } from './findings.ts';
import { guidanceOf, keepOwedTests } from './owed.ts';
import { judgeTask, wouldHaveTest } from './rulings.ts';

const NAMES_KEPT = 20;

/** Tests a worker's word that its task is done. */
export async function judgeClaim(job: Job): Promise<Setback | undefined> {
  const { run, key, ignored = [] } = job;
  const claim = claimOf(job);
  const setback = job.objection ?? (await unresolved(job)) ?? unfounded(job, claim) ?? (await gateWork(job));
  if (setback?.wantsTest) return setback;
  const { agent, model, task_type: taskType } = claim;
  const isReviewed = !setback && run.tasks.record(key).pass?.evidence.level !== 'proven';
  recordOutcome(run.context.history(), { agent, model, taskType, passed: !setback, isReviewed });
  if (!setback) return undefined;
  const feedback = ignored.length > 0 ? `${FEEDBACK.ignored(ignored)}\n\n${setback.feedback}` : setback.feedback;
  return { ...setback, feedback, by: claim, repeatable: true };
}

export function claimOf({ run, key }: Job): Claim {
  const { state } = run.tasks.record(key);
  if (state.status !== 'claimed') throw new Error(`nobody has claimed the task ${key}`);
  return state.claim;
}

/** Puts the work, as it is now, through the gate, and notes a pass. */
export async function gateWork(job: Job): Promise<Setback | undefined> {
  const { run, key } = job;
  const task = run.tasks.task(key);
  const claim = claimOf(job);
  await keepOwedTests(job);
  const work = workOf(job);
  const { base, tree } = work;
  const { attempts, owes = [], asked_for_test, races_for: own = key } = run.tasks.record(key);
  const gate = gateOn(job, filesOf(run, work), { name: task.text, key, authors: [claim.agent] });
  const earlier = new Set(attempts.slice(0, -1).flatMap((attempt) => attempt.tree ?? []));
  const { passed, report, wantsTest, question, ...ruling } = await judgeTask(gate, {
    task,
    base,
    phaseBase: run.phases.record(task.phase)?.base ?? base,
    claim: { ...claim, no_change: tree === base ? claim.no_change : undefined },
    checks: task.checks,
    suite: claim.failing_first ? [] : job.suite,
    excusesOldFailures: true,
    askings: 2,
    owed: [...run.tasks.writtenToFail(), ...owes],
    drafts: [...earlier].filter((draft) => draft !== tree && draft !== base),
    mayAskForTest: !asked_for_test && wouldHaveTest(task),
    isProofRequired: run.state.require_proof ?? false,
    guidance: guidanceOf(job),
    exams: run.isExamined
      ? { read: () => run.tasks.record(own).exam, save: (exam) => run.tasks.noteExam(own, exam), queue: job.examQueue }
      : undefined,
  }).catch(parkIfTooLarge);
  if (passed) {
    const failing = claim.failing_first
      ? report.checks.flatMap(({ ledger }) => withStatus(ledger, 'failed'))
      : undefined;
    run.tasks.pass(key, {
      ...checkedBy(report, tree),
      claim,
      evidence: receiptOf(report, claim),
      allowances: allowancesUsed(report),
      owes: failing?.map(({ file, name }) => ({ file, name })),
    });
    return undefined;
  }
  if (question) throw new Parked('question', question);
  // What a check was refused when it passed is not why it fails now.
  const isHarmless = (name: string, denial: string) =>
    run.state.baseline?.some((was) => was.name === name && was.status === 'passed' && was.denials?.includes(denial));
  const denied = checksToMend(report).find(({ name, denial }) => denial && !isHarmless(name, denial));
  if (denied) throw new Parked('in_the_way', `in the check ${denied.name}, ${denied.denial}`);
  if (wantsTest && report.evidence) {
    const reason = report.evidence.fail_to_pass.length > 0 ? 'no test runs some of it' : 'no test shows the change';
    return { reason, feedback: FEEDBACK.noTest(askForTests(report.evidence)), wantsTest };
  }
  return { ...setbackFrom(report), ...ruling };
}

/** What a pass says of the checks. */
export function checkedBy(
  { checks, verdict, gaps }: GateReport,
  tree: string,
): Pick<Pass, 'tree' | 'checks' | 'is_whole' | 'is_narrow'> {
  const isNarrow = gaps.some(({ kind }) => kind === 'narrowed');
  const isWhole =
    !isNarrow && verdict === 'PASS' && !checks.some(hasFailed) && !gaps.some(({ kind }) => kind === 'check-not-due');
  return { tree, checks: checks.map(withoutLedger), is_whole: isWhole, is_narrow: isNarrow };
}

export function setbackFrom(report: GateReport): Setback {
  return {
    reason: headline(report),
    failures: firstFailures(report),
    feedback: explainFailure(report),
    allow: allowancesFor(report),
    owes: report.review?.owed,
  };
}

/** Tests that were written to fail refute nothing, once a reviewer has agreed. */
function receiptOf({ evidence = evidenceFrom({}) }: GateReport, { failing_first }: Claim): Evidence {
  const reason = { kind: 'no-code', message: `Its tests are written to fail first: ${failing_first}` } as const;
  if (evidence.level === 'refuted') return evidenceFrom({ reasons: [reason] });
  return { ...evidence, fail_to_pass: evidence.fail_to_pass.slice(0, NAMES_KEPT) };
}

/** That concerns one task, and not the run. */
function parkIfTooLarge(error: unknown): never {
  if (!(error instanceof TooLarge)) throw error;
  throw new Parked(
    'in_the_way',
    `${error.message}. Tell its worker how to make it smaller, or merge its branch yourself`,
  );
}

async function unresolved(job: Job): Promise<Setback | undefined> {
  const { tree, conflicts } = workOf(job);
  if (conflicts.length === 0) return undefined;
  const listing = await listTree(job.run.objects, tree);
  const blobs = await readBlobs(
    job.run.objects,
    conflicts.flatMap((path) => listing.get(path) ?? []).filter(({ size }) => size > 0),
  );
  const left = conflicts.filter((path) =>
    /^(?:<{7}|>{7}) /m.test(blobs.get(listing.get(path)?.id ?? '')?.toString('latin1') ?? ''),
  );
  return left.length > 0 ? { reason: 'conflict markers are left', feedback: FEEDBACK.conflict(left) } : undefined;
}

/** Checks that passed before still pass when nothing has changed, so then they are no evidence. */
function unfounded(job: Job, claim: Claim): Setback | undefined {
  const { run, key } = job;
  const { base, tree, conflicts } = workOf(job);
  // An earlier task may have done this one too, which its own check can show.
  const isCheckable = run.tasks.task(key).checks.length > 0 && run.state.spent.commits > 0;
  if (tree !== base || conflicts.length > 0 || claim.no_change || isCheckable) return undefined;
  return { reason: 'it claimed to be done, but changed nothing', feedback: FEEDBACK.noChange };
}
