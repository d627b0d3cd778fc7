import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../errors.ts';
import { examWords, guidanceFor } from '../../loop/gate/briefs.ts';
import { headline } from '../../loop/gate/findings.ts';
import { judgeTask, type Ruling, wouldHaveTest } from '../../loop/gate/rulings.ts';
import { Tasks } from '../../loop/task/tasks.ts';
import type { Terms } from '../../loop/task/record.ts';
import { recordIn, type Records } from '../../loop/task/records.ts';
import { severalTasks, taskName, taskNamed } from '../../plan/naming.ts';
import { allTasks, findTask, isOpen, type Task } from '../../plan/plan.ts';
import { resolveBase } from '../../qa/base.ts';
import type { OwedTest } from '../../qa/evidence/owed.ts';
import { askForTests } from '../../qa/evidence/receipt.ts';
import { type Exam, examFor, isWithdrawn } from '../../qa/exam/exam.ts';
import { recordOutcome } from '../../store/history/outcomes.ts';
import { snapshotFiles } from '../../qa/candidate.ts';
import { fenced } from '../../text/fence.ts';
import type { ToolResult, ToolContext } from '../tool.ts';
import { baseAt, describeReport, gateFor } from './gate.ts';
import { nextStep } from './naming.ts';
import { editRecords, readRecords } from './record.ts';

interface StartedTask {
  task: Task;
  /** The files when it was started. */
  base: string;
  terms: Terms;
}

interface CompleteOptions {
  /** Why the task needed no edit. */
  noChange?: string;
  wantsExam?: boolean;
}

/** Tests an agent's word that a task is done, and ticks the task only if the gate passes. */
export async function completeTask(
  call: ToolContext,
  name: string | undefined,
  options: CompleteOptions,
): Promise<ToolResult> {
  const { context } = call;
  const records = readRecords(context.root);
  const begun = chooseTask(records, name);
  const { task } = begun;
  const {
    passed,
    report,
    wantsTest,
    question,
    owes = report.review?.owed,
  } = await judge(call, records, begun, options);
  if (question)
    return { failed: `${taskName(task)} is not ticked. Ask the user, and add the answer under the task: ${question}` };

  let unsaved: OwedTest[] = [];
  const plan = await editRecords(context.root, (store) => {
    const tasks = new Tasks(store);
    if (!findTask(tasks.plan, task.key))
      throw new InputError(`${taskName(task)} was reworded or removed meanwhile`, 'See read_plan.');
    const { exam, owes: earlier = [] } = tasks.record(task.key);
    const isDue = (test: OwedTest) => !(exam && isWithdrawn(exam, test)) && !existsSync(join(context.root, test.file));
    unsaved = [...earlier.filter(isDue), ...(owes ?? [])];
    if (passed) tasks.finish(task.key, { evidence: report.evidence });
    else tasks.setBack(task.key, { reason: headline(report), feedback: '', wantsTest, owes });
  });
  if (wantsTest && report.evidence)
    return {
      failed: `${taskName(task)} is not ticked yet. ${askForTests(report.evidence)} Then call this again, also if no test could show it.`,
    };
  const { state } = recordIn(records, task.key);
  if (state.status === 'claimed') {
    const { agent, model, task_type: taskType } = state.claim;
    const isReviewed = passed && report.evidence?.level !== 'proven';
    recordOutcome(context.history(), { agent, model, taskType, passed, isReviewed });
  }

  const next = passed ? nextStep(plan) : 'Fix that, then call this again.';
  const said = [describeReport(report), owedFiles(unsaved), next].filter(Boolean).join('\n\n');
  return passed ? `${taskName(task)} is ticked. ${said}` : { failed: `${taskName(task)} is not ticked. ${said}` };
}

/** Polaris does not write among the user's files, so the caller has to. */
function owedFiles(owes: readonly OwedTest[]): string {
  const files = new Map(owes.map(({ file, source = '' }) => [file, source]));
  return [...files].map(([file, source]) => `Save this as ${file}:\n${fenced(source)}`).join('\n\n');
}

function chooseTask(records: Records, name: string | undefined): StartedTask {
  const { plan } = records;
  const started = (task: Task): StartedTask[] => {
    const { work, terms } = recordIn(records, task.key);
    return work && terms ? [{ task, base: work.base, terms }] : [];
  };
  const meant =
    name === undefined
      ? allTasks(plan).filter((task) => isOpen(task) && started(task).length > 0)
      : [taskNamed(plan, name)];
  if (meant.length > 1) throw severalTasks(meant, 'have been started');
  const [task] = meant;
  const [begun] = meant.flatMap(started);
  if (begun) return begun;
  if (task?.mark === 'done') throw new InputError(`${taskName(task)} is ticked already`, nextStep(plan));
  throw new InputError(
    task ? `${taskName(task)} has not been started` : 'no task has been started',
    'Call start_task first.',
  );
}

async function judge(
  call: ToolContext,
  records: Records,
  { task, terms, ...begun }: StartedTask,
  { noChange, wantsExam }: CompleteOptions,
): Promise<Ruling> {
  const { context } = call;
  const isChanged = (await snapshotFiles(context.root)) !== begun.base;
  const isShown = isChanged || terms.checks.length > 0;
  if (!isShown && !noChange) {
    throw new InputError(
      'no file has changed since start_task, so the checks would prove nothing',
      'Do the work. If the task needs no edit, say why in no_change.',
    );
  }
  // The work may have come before start_task, so then all that is uncommitted is judged.
  const base = await (isChanged ? baseAt(context.root, begun.base) : resolveBase(context.root, 'HEAD'));
  const guidance = guidanceFor(records.plan, [task], context.pastHistory());
  const { owes: all = [], asked_for_test, exam } = recordIn(records, task.key);
  const owes = all.filter((test) => !exam || !isWithdrawn(examFor(exam, examWords(task, guidance)), test));
  const save = (set: Exam) => editRecords(context.root, (store) => new Tasks(store).noteExam(task.key, set));
  return judgeTask(gateFor(call, terms.settings), {
    // An allowance counts only if the task had it when it was started.
    task: { ...task, allowances: [] },
    claim: { no_change: isShown ? undefined : noChange },
    base,
    phaseBase: base,
    checks: [...terms.checks, ...task.checks],
    excusesOldFailures: false,
    askings: 1,
    owed: owes,
    drafts: [],
    mayAskForTest: !asked_for_test && wouldHaveTest(task),
    isProofRequired: false,
    // An exam that has been set stands, whether or not it is asked for again.
    exams: wantsExam || exam ? { read: () => exam, save } : undefined,
    guidance,
  });
}
