import { UnavailableError } from '../../errors.ts';
import { type Phase, type Task, taskWords } from '../../plan/plan.ts';
import type { OwedTest } from '../../qa/evidence/owed.ts';
import type { Evidence } from '../../qa/evidence/receipt.ts';
import { type Exam, examFor, type ExamStep, NO_EXAM, sitExam, type Sitting } from '../../qa/exam/exam.ts';
import { owedBy, withExam } from '../../qa/exam/grade.ts';
import { explainFailure } from '../../qa/feedback.ts';
import type { Allowance } from '../../qa/guard/allow.ts';
import type { GateReport } from '../../qa/report.ts';
import type { GateRequest } from '../../qa/request.ts';
import { oneLine } from '../../text/printable.ts';
import type { Queue } from '../run/queue.ts';
import type { Claim } from '../task/record.ts';
import { examBrief, examWords, failingFirstBrief, noChangeBrief, unprovenBrief } from './briefs.ts';

// What it takes for a task to be ticked and a phase to be approved, for the loop and the MCP tools alike.

export interface Demands
  extends Pick<
    GateRequest,
    | 'stages'
    | 'extraChecks'
    | 'onlyDue'
    | 'prove'
    | 'precedesExam'
    | 'owed'
    | 'drafts'
    | 'takesTests'
    | 'mayAbridge'
    | 'suite'
  > {
  /** What the files are judged against. Only the gate looks into it. */
  base: string;
  /** What the change is meant to do. */
  task: string;
  allow: readonly Allowance[];
}

/** Runs the gate on the files in question, wherever they are. */
export interface Gate {
  check(demands: Demands): Promise<GateReport>;
  examine(demands: Demands, step: ExamStep): Promise<GateReport>;
  review(demands: Demands): Promise<GateReport>;
}

export interface Ruling {
  passed: boolean;
  /** The report that decided it, with the checks and findings that came before. */
  report: GateReport;
  /** It lacks only tests, which its worker is now to be asked for. */
  wantsTest?: boolean;
  /** The exam's tests that it must now pass. */
  owes?: OwedTest[];
  /** What the exam leaves for the user to say. */
  question?: string;
}

/** Where a task's exam is kept, from one attempt to the next. */
export interface ExamStore {
  read(): Exam | undefined;
  save(exam: Exam): unknown;
  /** For attempts that are judged at the same time. */
  queue?: Queue;
}

interface Case {
  base: string;
  checks: readonly string[];
  /** A check that failed before may still fail, in no new way. */
  excusesOldFailures: boolean;
  /** How many times a reviewer may be asked for a verdict. No worker could mend the lack of one. */
  askings: number;
}

export interface TaskCase extends Case, Pick<Demands, 'suite'> {
  task: Task;
  claim: Pick<Claim, 'no_change' | 'failing_first'>;
  guidance: string;
  /** What a reviewer is shown the change since, if the task itself made none. */
  phaseBase: string;
  owed: readonly OwedTest[];
  drafts: readonly string[];
  /** Its worker has not been asked for a test yet, and the task is of a kind that would have one. */
  mayAskForTest: boolean;
  isProofRequired: boolean;
  /** Undefined if it is to have no exam. */
  exams: ExamStore | undefined;
}

/** A task that is refuted fails, and one that is proven passes. A reviewer decides on any other. */
export async function judgeTask(gate: Gate, taskCase: TaskCase): Promise<Ruling> {
  const { task, claim, base, checks: extraChecks, guidance, owed, drafts, suite } = taskCase;
  const allow = task.allowances;
  const demands = { base, task: taskWords(task), extraChecks, allow, owed, drafts, suite };
  const checked = await gate.check({
    ...demands,
    stages: ['checks', 'guard'],
    onlyDue: true,
    prove: true,
    precedesExam: taskCase.exams !== undefined,
  });
  const review = async (brief: string, since = base, report = checked) =>
    afterReview(
      report,
      await askForVerdict(
        gate,
        { base: since, task: brief, allow, mayAbridge: since !== base },
        `"${oneLine(task.text, 60)}"`,
        taskCase.askings,
      ),
    );

  if (claim.failing_first && fails(checked, taskCase) && failsOnlyTests(checked, extraChecks))
    return review(failingFirstBrief(task, claim.failing_first, explainFailure(checked), guidance));
  const { evidence } = checked;
  if (fails(checked, taskCase) || !evidence) return { passed: false, report: checked };
  if (claim.no_change) return review(noChangeBrief(task, claim.no_change, guidance), taskCase.phaseBase);
  const isProven = evidence.level === 'proven';
  const lacksOnlyTest =
    !isProven &&
    evidence.reasons.every(({ kind }) => kind === 'no-test' || kind === 'unreached') &&
    checked.checks.some(({ ledger }) => ledger?.tests.length);
  const wantsTest = lacksOnlyTest && taskCase.mayAskForTest;
  if (wantsTest || (taskCase.isProofRequired && !isProven)) return { passed: false, report: checked, wantsTest };

  const sitting = checked.obstacleToExam ? undefined : await sit(gate, taskCase);
  const shown = sitting ? withExam(evidence, sitting) : evidence;
  const report = { ...checked, evidence: shown };
  if (shown.level === 'proven') return { passed: true, report };
  if (shown.level === 'refuted')
    return { passed: false, report: { ...report, verdict: 'FAIL', regressed: true }, owes: sitting && owedBy(sitting) };
  const question = sitting?.question ?? (taskCase.isProofRequired ? whatNow(shown) : undefined);
  return question ? { passed: false, report, question } : review(unprovenBrief(task, shown, guidance), base, report);
}

/** Each step is saved as it ends, so that no round is paid for twice. */
async function sit(gate: Gate, { task, base, guidance, exams }: TaskCase): Promise<Sitting | undefined> {
  if (!exams) return undefined;
  const demands = { base, task: examBrief(task, guidance), allow: [], stages: [] };
  const sitAll = () =>
    sitExam(examFor(exams.read() ?? NO_EXAM, examWords(task, guidance)), async (step) => {
      const { sitting, checks } = await gate.examine(demands, step);
      if (!sitting)
        throw new UnavailableError(`the exam could not be run, since ${checks[0]?.command} failed`, 'Run this again.');
      await exams.save(sitting.exam);
      return sitting;
    });
  return exams.queue ? exams.queue.run(sitAll) : sitAll();
}

/** No worker can mend an exam. */
function whatNow({ reasons }: Evidence): string {
  return `Proof is required, and the exam does not give it. ${reasons[0]?.message} What should be done?`;
}

/** Documents and refactors are not asked for a test. */
export function wouldHaveTest(task: Task): boolean {
  return !/^\W*(?:refactor|rename|move|extract|inline|split|simplify|tidy|clean|reformat|format|document|docs?|chore|style|bump|upgrade|remove|delete|drop)\b|\b(?:refactor\w*|no (?:change (?:in|of) )?behaviou?r)\b/i.test(
    task.text,
  );
}

export interface PhaseCase extends Case {
  phase: Phase;
  allow: readonly Allowance[];
  brief: string;
  /** The checks have just passed on these very files. */
  isChecked: boolean;
  /** What the checks are compared with, if not the base. */
  checksBase?: string;
  /** For the last phase: the tree from before all phases, which the reviewer's change begins at. */
  origin?: string;
}

export async function judgePhase(gate: Gate, phaseCase: PhaseCase): Promise<Ruling> {
  const {
    phase,
    base,
    allow,
    brief: task,
    checks: extraChecks,
    origin = base,
    checksBase = base,
    isChecked,
  } = phaseCase;
  const demands = { task, extraChecks, allow };
  const isApart = !isChecked && checksBase !== base;
  const apart = isApart ? await gate.check({ ...demands, base: checksBase, stages: ['checks'] }) : undefined;
  if (apart && fails(apart, phaseCase)) return { passed: false, report: apart };
  const checked = await gate.check({
    ...demands,
    base,
    stages: isChecked || isApart ? ['guard'] : ['checks', 'guard'],
  });
  if (fails(checked, phaseCase)) return { passed: false, report: checked };

  return afterReview(
    checked,
    await askForVerdict(
      gate,
      { base: origin, task, allow, mayAbridge: true },
      `phase ${phase.label}`,
      phaseCase.askings,
    ),
  );
}

async function askForVerdict(
  gate: Gate,
  demands: Omit<Demands, 'stages'>,
  subject: string,
  askings: number,
): Promise<GateReport> {
  for (let asked = 0; asked < askings; asked++) {
    const reviewed = await gate.review({ ...demands, stages: ['review'], takesTests: true });
    if (reviewed.review?.verdict || reviewed.findings.length > 0) return reviewed;
  }
  throw new UnavailableError(
    `the reviewer ${askings > 1 ? 'twice ' : ''}gave no verdict on ${subject}`,
    'Ask again. If this agent cannot review, route review to another.',
  );
}

function fails(report: GateReport, { excusesOldFailures }: Case): boolean {
  return excusesOldFailures ? report.regressed : report.verdict !== 'PASS';
}

/** A test that is written to fail first excuses no finding of the guard, and none of the task's own checks. */
function failsOnlyTests({ checks, findings }: GateReport, own: readonly string[]): boolean {
  const isExcusable = checks.every(
    ({ status, name }) => status === 'passed' || (status === 'failed' && !own.includes(name)),
  );
  return isExcusable && findings.every(({ severity }) => severity !== 'error');
}

function afterReview(checked: GateReport, reviewed: GateReport): Ruling {
  const report = {
    ...reviewed,
    stages: [...checked.stages, ...reviewed.stages],
    checks: checked.checks,
    gaps: checked.gaps,
    evidence: checked.evidence,
    findings: [...checked.findings, ...reviewed.findings],
  };
  return { passed: reviewed.review?.verdict === 'PASS', report };
}
