import { LimitError } from '../errors.ts';
import { filesAt, withPlanOf } from '../loop/branch/follow.ts';
import { callGate } from '../loop/gate/call.ts';
import { setbackFrom } from '../loop/gate/claim.ts';
import { checkMerge } from '../loop/merge/batch.ts';
import { evidenceTrailers, withTrailers } from '../loop/merge/message.ts';
import { rebaseWork } from '../loop/merge/rebase.ts';
import { acceptedFiles, type Job, Parked, workOf } from '../loop/run/job.ts';
import { Run } from '../loop/run/run.ts';
import { untilPassed } from '../loop/run/team.ts';
import type { Landing } from '../loop/state/schema.ts';
import type { Setback } from '../loop/task/tasks.ts';
import { FEEDBACK } from '../loop/turn/prompt.ts';
import { planOf } from '../plan/add.ts';
import { allTasks, type Task } from '../plan/plan.ts';
import { hasRegressed } from '../qa/checks/result.ts';
import type { Evidence } from '../qa/evidence/receipt.ts';
import { asTask, readRequest } from '../task/request.ts';
import { oneLine } from '../text/printable.ts';
import { type Authored, recommit } from './rewrite.ts';

/** A commit that is to be made again. Its change is `tree` against `base`. */
export interface Original extends Authored {
  base: string;
  tree: string;
  /** Undefined if it is no task's, as when a person made it. */
  task: Task | undefined;
}

interface Replayed extends Required<Pick<Landing, 'receipts'>> {
  commit: string;
  count: number;
}

/** Makes each commit again on the last, in a run of its own that moves no branch, and that spends from the loop's budget. */
export async function replay(loop: Run, originals: readonly Original[], onto: string, ref: string): Promise<Replayed> {
  const { context, options, state, objects, signal } = loop;
  const plan = planOf(originals.map(({ task, message }) => task ?? asTask(readRequest(message))));
  const checkout = { ...state.checkout, commit: onto, tree: await filesAt(loop, onto) };
  const blank = { active: false, seed: undefined, baseline: undefined, tasks: [], phases: [] };
  const side = { ...state, ...blank, checkout, plan: plan.source };
  const run = await Run.open(context, { ...options, signal, isAlone: true }, side, objects.path);
  const replayed: Replayed = { commit: onto, count: 0, receipts: [] };
  try {
    for (const [index, original] of originals.entries()) {
      const key = allTasks(plan)[index]?.key ?? '';
      await run.withHost((host) => carry({ run, host, key, signal, worker: 1 }, original, ref));
      const { tree } = workOf({ run, key });
      // The destination has this change already.
      if (tree === side.checkout.tree && original.tree !== original.base) continue;
      const { evidence } = run.tasks.record(key).pass ?? {};
      const remade = { ...original, parent: replayed.commit, message: messageOf(original, evidence) };
      const commit = await recommit(run, await withPlanOf(run, original.commit, tree), remade);
      side.checkout = { ...checkout, commit, tree };
      Object.assign(replayed, { commit, count: replayed.count + 1 });
      if (original.task && evidence) replayed.receipts.push({ key: original.task.key, evidence });
    }
    return replayed;
  } finally {
    loop.store.update((each) => (each.iteration = side.iteration));
    await run.pool.close();
  }
}

/** A conflict, or a merge that breaks something, goes to an agent, whose work passes the whole gate. */
async function carry(job: Job, original: Original, ref: string): Promise<void> {
  const { run, key, worker } = job;
  const { commit, parent, base, tree } = original;
  const { text } = run.tasks.task(key);
  run.assertGoing();
  run.emit({ type: 'step', worker, step: `carrying ${commit.slice(0, 7)} onto ${ref}` });
  run.tasks.start(key, { commit: parent, tree: base });
  run.tasks.noteWork(key, { commit: parent, base, tree, conflicts: [] });
  const setback = (await rebaseWork(job)) ?? (await regate(job, original));
  if (!setback) return;
  await untilPassed(job, setback).catch((error: unknown) => {
    if (!(error instanceof Parked)) throw error;
    throw new LimitError(
      `${commit.slice(0, 7)} "${oneLine(text, 80)}" could not be carried onto ${ref}: ${error.message}`,
      'The branch is as it was. Advise the next try with polaris-plan note, or use git rebase.',
    );
  });
}

/** The guard watches workers, so a person's commit has only to pass the checks. */
async function regate(job: Job, { task, message }: Original): Promise<Setback | undefined> {
  const { base, tree } = workOf(job);
  if (base === tree || /^Polaris-Failing-First: /m.test(message)) return undefined;
  const report = task
    ? await checkMerge(job, [job.key], tree)
    : await callGate(job, { ...acceptedFiles(job.run), tree }, { stages: ['checks'], onlyDue: true });
  if (!(task ? report.regressed : report.checks.some(hasRegressed))) return undefined;
  const { reason, feedback, ...rest } = setbackFrom(report);
  return { ...rest, reason: `after the rebase, ${reason}`, feedback: FEEDBACK.merged(feedback) };
}

/** A task that an agent has worked on again has new evidence. */
function messageOf({ task, message }: Original, evidence: Evidence | undefined): string {
  if (!task || !evidence) return message;
  const rest = message.replace(/^Polaris-(?:Evidence|Fail-To-Pass): .*\n(?: .*\n)*/gm, '');
  return withTrailers(rest, evidenceTrailers(evidence));
}
