import { join } from 'node:path';
import { git } from '../../git/git.ts';
import { findPhase, readyTasks } from '../../plan/plan.ts';
import { LONG_SUITE_MS, longSuite } from '../../qa/checks/narrow.ts';
import type { CheckSummary } from '../../qa/checks/result.ts';
import { recordTurnResult } from '../../store/history/turns.ts';
import { changedAt } from '../../text/files.ts';
import { followBranch } from '../branch/follow.ts';
import { dropBranch, keepOnBranch } from '../branch/unfinished.ts';
import { judgeClaim } from '../gate/claim.ts';
import type { MergeQueue } from '../merge/queue.ts';
import { rebaseWork } from '../merge/rebase.ts';
import { race } from '../race/race.ts';
import { syncPlan, takeSavedEdits } from '../steer/edits.ts';
import { needOf } from '../task/needs.ts';
import { hasWork } from '../task/record.ts';
import type { Setback } from '../task/tasks.ts';
import { takeTurn } from '../turn/work.ts';
import { type Job, Parked, Withdrawn } from './job.ts';
import type { Notifier } from './notify.ts';
import type { Run } from './run.ts';
import { Scheduler } from './schedule.ts';

/** Takes each task from its first turn to its commit, or to where it needs the user. */
export class Team {
  private readonly scheduler: Scheduler;
  /** The tasks whose commits wait, each with the user's files that it waits for, and how those stood. */
  private readonly waiting = new Map<string, { paths: readonly string[]; stood: string }>();

  constructor(
    private readonly run: Run,
    private readonly merges: MergeQueue,
    private readonly notifier?: Notifier,
  ) {
    this.scheduler = new Scheduler(run.options.jobs, (key, worker, withdrawal) =>
      this.work({ run, key, worker, host: run.hostFor(key), signal: AbortSignal.any([run.signal, withdrawal]) }),
    );
  }

  /** Returns when none of the phase's tasks is ready. */
  workOn(label: string): Promise<void> {
    return this.scheduler.drain(() => {
      const phase = findPhase(this.run.tasks.plan, label);
      return (phase ? readyTasks(phase) : []).map(({ key }) => key);
    });
  }

  lookAgain(): void {
    this.scheduler.lookAgain();
  }

  /** Ends the work on a task, which is then skipped, unless it has been committed in the meantime. */
  withdraw(key: string): Promise<void> {
    return this.scheduler.withdraw(key, new Withdrawn());
  }

  /** Opens again the tasks whose commits the user has since made way for. */
  async resumeWaiting(): Promise<void> {
    const { root, tasks } = this.run;
    for (const [key, { paths, stood }] of this.waiting) {
      if ((await standingOf(root, paths)) === stood) continue;
      this.waiting.delete(key);
      tasks.unblock(key);
    }
  }

  private async work(first: Job): Promise<void> {
    const { run, key } = first;
    run.assertGoing();
    await followBranch(run);
    await takeSavedEdits(run);
    // The user's edit of the plan may have just been taken in.
    if (!run.tasks.plan.phases.flatMap(readyTasks).some((task) => task.key === key)) return;
    run.atWork.add(key);
    run.tasks.start(key, run.state.checkout);
    let job: Job = { ...first, suite: longSuiteOf(run) };
    try {
      const { race: racers } = run.options;
      // A task that has work already goes on with that.
      if (racers && !hasWork(run.tasks.record(key))) job = await race(job, racers, untilPassed);
      else await untilPassed(job, run.tasks.record(key).pass ? undefined : await this.catchUp(job));
      for (let setback = await this.land(job); setback; setback = await this.land(job)) await untilPassed(job, setback);
    } catch (error) {
      await this.leave(job, job.signal.aborted ? job.signal.reason : error);
    } finally {
      run.atWork.delete(key);
      await job.host.release();
    }
    if (run.tasks.record(key).state.status === 'done') await dropBranch(run, key);
  }

  /** With a long suite, a task builds on those that wait for it. */
  private async catchUp(job: Job): Promise<Setback | undefined> {
    return rebaseWork(job, job.suite?.length ? await this.merges.expectedTree() : undefined);
  }

  /** While the merge queue runs a long suite, the next task is begun. */
  private land(job: Job): Promise<Setback | undefined> {
    const landing = this.merges.land(job);
    return job.suite?.length ? this.scheduler.standAside(job.key, landing) : landing;
  }

  /** Leaves a task to the user, with its work on a branch. Any other error ends the run. */
  private async leave({ run, key, worker }: Job, why: unknown): Promise<void> {
    if (!(why instanceof Parked || why instanceof Withdrawn)) throw why;
    if (run.tasks.record(key).state.status === 'done') return;
    if (why instanceof Withdrawn) run.tasks.skip(key);
    const branch = await keepOnBranch(run, key);
    if (why instanceof Withdrawn) return;
    const isWaiting = why.paths.length > 0;
    run.tasks.block(
      key,
      why.kind,
      isWaiting && branch ? `${why.message}. Its commit waits on the branch ${branch}` : why.message,
    );
    if (isWaiting) this.waiting.set(key, { paths: why.paths, stood: await standingOf(run.root, why.paths) });
    await syncPlan(run);
    const event = { type: 'task_blocked', worker, ...needOf(run.tasks.task(key), run.state) } as const;
    run.emit(event);
    this.notifier?.send(event);
  }
}

/** A turn, and then the gate. Each gives the reason why the task is not done yet, or nothing. */
export async function untilPassed(job: Job, first?: Setback): Promise<void> {
  const { run, key, worker } = job;
  const attempt = async () =>
    run.tasks.record(key).pass ? undefined : ((await takeTurn(job)) ?? (await judgeClaim(job)));
  for (let setback = first ?? (await attempt()); setback; setback = await attempt()) {
    const { by, reason, failures = [], allow = [] } = setback;
    const { id, text } = run.tasks.task(key);
    run.tasks.setBack(key, setback);
    const result = (await run.context.secrets()).mask([reason, ...failures].join('\n'));
    if (by) recordTurnResult(run.context.history(), by.turn, false, result);
    run.emit({ type: 'task_failed', worker, id, task: text, reason, allow });
  }
}

/** What git says of some files. Where it sees no edit, one may be hidden from it, so their times count. */
async function standingOf(root: string, paths: readonly string[]): Promise<string> {
  const status = await git(root, [
    'status',
    '--porcelain',
    '--ignored',
    '--',
    ...paths.map((path) => `:(literal)${path}`),
  ]);
  return status || paths.map((path) => changedAt(join(root, path))).join();
}

/** A launch or a race would be kept waiting for the queue, and a task that is alone has no next. */
function longSuiteOf({ context, options, state }: Run): CheckSummary[] {
  if (options.on !== undefined || options.race || options.isAlone) return [];
  return longSuite(state.baseline ?? [], context.config.project.settings.loop?.long_suite ?? LONG_SUITE_MS);
}
