import { listSome } from '../../text/units.ts';
import { followBranch } from '../branch/follow.ts';
import { checkedBy, claimOf, gateWork, setbackFrom } from '../gate/claim.ts';
import { type Job, Parked, workOf } from '../run/job.ts';
import { Queue } from '../run/queue.ts';
import type { Run } from '../run/run.ts';
import { takeSavedEdits } from '../steer/edits.ts';
import { withMark } from '../task/records.ts';
import { levelOf } from '../task/record.ts';
import type { Setback } from '../task/tasks.ts';
import { FEEDBACK } from '../turn/prompt.ts';
import { chainOf, checkMerge, type Entry, gateTogether } from './batch.ts';
import { type Committed, Committer } from './commit.ts';
import { taskMessage, withApprovals } from './message.ts';
import { rebaseWork } from './rebase.ts';

/** A hook that changes the files every time, as one that writes the date does, has this many says. */
export const MAX_MENDS = 2;

/** Makes one commit at a time. The branch only ever receives a tree that has passed. */
export class MergeQueue {
  private readonly queue = new Queue();
  private readonly waiting: Entry[] = [];
  private committer: Promise<Committer> | undefined;

  constructor(readonly run: Run) {}

  /** Runs `work` when no other commit is being made. */
  inTurn<T>(work: (committer: Committer) => Promise<T>): Promise<T> {
    return this.queue.run(async () => work(await (this.committer ??= Committer.open(this.run))));
  }

  /** The branch's files once all that waits has been merged. */
  async expectedTree(): Promise<string> {
    return (await chainOf([...this.waiting])).at(-1)?.tree ?? this.run.state.checkout.tree;
  }

  /** Commits a task that has passed. Whatever changes its files or its parent on the way has it gated again. */
  async land(job: Job): Promise<Setback | undefined> {
    const { run, key } = job;
    const entry = { job };
    if (this.waiting.push(entry) > 1 || run.options.jobs > 1 || run.tasks.record(key).pass?.is_narrow)
      run.tasks.noteWhereabouts(key, 'merging');
    return this.inTurn((committer) => this.landFirst(job, committer).finally(() => this.waiting.shift()));
  }

  private async landFirst(job: Job, committer: Committer): Promise<Setback | undefined> {
    const { run } = job;
    for (let mends = 0; ; ) {
      run.assertGoing();
      job.signal.throwIfAborted();
      const setback = await this.bringUpToDate(job, mends > 0);
      if (setback) return setback;
      const outcome = await commitTask(job, committer, mends < MAX_MENDS);
      if (outcome.result === 'committed') return undefined;
      if (outcome.result === 'mended') mends++;
      if (outcome.result === 'in_the_way')
        throw new Parked(
          'in_the_way',
          `your own ${listSome(outcome.what)} is in the way; commit, stash or move it`,
          outcome.paths,
        );
      if (outcome.result === 'refused')
        return {
          by: claimOf(job),
          repeatable: true,
          reason: 'git refused the commit',
          feedback: FEEDBACK.hook(outcome.output),
        };
    }
  }

  private async bringUpToDate(job: Job, isMended: boolean): Promise<Setback | undefined> {
    const { run, key } = job;
    const isAsGated = () => run.tasks.record(key).pass?.tree === workOf(job).tree;
    const hasPassed = () => isAsGated() && !run.tasks.record(key).pass?.is_narrow;
    await followBranch(run);
    if (isAsGated() && (!hasPassed() || workOf(job).base !== run.state.checkout.tree)) await gateTogether(this.waiting);
    const conflict = await rebaseWork(job);
    if (conflict || hasPassed()) return conflict;
    const isOwnFault = isAsGated();
    const failure = await gateMerge(job);
    if (!failure) return this.bringUpToDate(job, isMended);
    if (isOwnFault) return { ...failure, by: claimOf(job), repeatable: true };
    if (!isMended)
      return { ...failure, reason: `after the merge, ${failure.reason}`, feedback: FEEDBACK.merged(failure.feedback) };
    const feedback = `A git hook then edited the files.\n${failure.feedback}`;
    return {
      ...failure,
      by: claimOf(job),
      repeatable: true,
      reason: `after a git hook's edits, ${failure.reason}`,
      feedback,
    };
  }
}

async function gateMerge(job: Job): Promise<Setback | undefined> {
  const { run, key, worker } = job;
  run.emit({ type: 'step', worker, step: 'merging' });
  // Tests that are meant to fail need a reviewer again.
  if (claimOf(job).failing_first) return gateWork(job);
  const { tree } = workOf(job);
  const report = await checkMerge(job, [key], tree);
  if (report.regressed) return setbackFrom(report);
  run.tasks.notePass(key, checkedBy(report, tree));
  return undefined;
}

async function commitTask(job: Job, committer: Committer, mayMend: boolean): Promise<Committed> {
  const { run, key, worker, ignored = [] } = job;
  await takeSavedEdits(run);
  const [task, record, work] = [run.tasks.task(key), run.tasks.record(key), workOf(job)];
  if (!record.pass) throw new Error(`the task ${key} has not passed`);
  const { evidence, owes, checks, is_whole } = record.pass;
  const outcome = await committer.commit({
    parent: work.commit,
    tree: work.tree,
    plan: withMark(run.tasks.plan, key, 'done'),
    message: withApprovals(
      taskMessage(task, record, record.pass, run.options.isAlone ? run.state.id : undefined),
      run.state,
    ),
    preCommit: mayMend ? 'mends' : 'judges',
    task: { key, is: 'done', evidence, owes },
    // A check that was not due does as it did.
    baseline: run.state.project.gate.checks.flatMap(
      ({ name }) => [...checks, ...(run.state.baseline ?? [])].find((each) => each.name === name) ?? [],
    ),
  });
  if (outcome.result === 'mended') run.tasks.noteWork(key, { ...work, tree: outcome.tree });
  if (outcome.result === 'in_the_way') run.tasks.notePass(key, { commit: outcome.commit });
  if (outcome.result !== 'committed') return outcome;

  if (is_whole) run.passed = { tree: work.tree, checks: task.checks };
  const { commit, files } = outcome;
  run.emit({
    type: 'task_done',
    worker,
    id: task.id,
    task: task.text,
    commit,
    files,
    evidence: levelOf({ evidence }) ?? 'reviewed',
  });
  run.store.tally((state) => (state.unannounced = undefined));
  if (ignored.length > 0)
    run.warn(`the worker also made or edited ${listSome(ignored)}, which git ignores and the commit does not hold`);
  await committer.afterCommit(commit);
  return outcome;
}
