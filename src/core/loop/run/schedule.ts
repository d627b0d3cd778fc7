import { findPhase, readyTasks, type Task } from '../../plan/plan.ts';
import { recordTurnResult } from '../../store/history/turns.ts';
import { carry } from '../desk/carry.ts';
import type { Desk } from '../desk/desk.ts';
import type { Desks } from '../desk/desks.ts';
import { followHead } from '../desk/person.ts';
import { dropBranch, keepOnBranch } from '../desk/shelf.ts';
import { conflictIn } from '../judge/claim.ts';
import { race } from '../race/race.ts';
import { takeSavedEdits } from '../steer/edits.ts';
import type { Setback } from '../task/board.ts';
import { needOf } from '../task/needs.ts';
import { hasWork } from '../task/record.ts';
import { Crowded, type Job, Parked, Withdrawn } from './job.ts';
import type { Notifier } from './notify.ts';
import type { Run } from './run.ts';

/** Each gives the reason why the task is not done yet, or nothing: once it has passed, and once it is committed. */
export type Steps = Record<'attempt' | 'land', (job: Job) => Promise<Setback | undefined>>;

/** Gives a phase's tasks to workers, as many at once as there are jobs. */
export class Team {
  private readonly busy = new Map<string, { worker: number; ender: AbortController; ended: Promise<void> }>();
  private wake = () => {};

  constructor(
    private readonly run: Run,
    private readonly desks: Desks,
    private readonly notifier: Notifier,
  ) {}

  /** Returns when none of the phase's tasks is ready. After an error, no new one is begun. */
  async workOn(label: string, steps: Steps): Promise<void> {
    const errors: unknown[] = [];
    for (;;) {
      for (const { key } of errors.length === 0 ? this.nextTasks(label) : []) {
        const taken = [...this.busy.values()].map(({ worker }) => worker);
        let worker = 1;
        while (taken.includes(worker)) worker++;
        const ender = new AbortController();
        const ended = this.work(key, worker, AbortSignal.any([this.run.signal, ender.signal]), steps)
          .catch((error: unknown) => void errors.push(error))
          .finally(() => {
            this.busy.delete(key);
            this.run.atWork.delete(key);
            this.wake();
          });
        this.busy.set(key, { worker, ender, ended });
      }
      if (this.busy.size === 0) break;
      await new Promise<void>((resolve) => (this.wake = resolve));
    }
    if (errors.length > 0) throw errors[0];
  }

  /** Looks for ready tasks again, since a person has changed the plan. */
  lookAgain(): void {
    this.wake();
  }

  /** Ends the work on a task, which is then skipped, unless it has been committed in the meantime. */
  async withdraw(key: string): Promise<void> {
    const job = this.busy.get(key);
    job?.ender.abort(new Withdrawn());
    await job?.ended;
  }

  private nextTasks(label: string): Task[] {
    const { board, options, state } = this.run;
    const phase = findPhase(board.plan, label);
    const waiting = (phase ? readyTasks(phase) : []).filter(({ key }) => !this.busy.has(key));
    // Work that is in the checkout goes on there, and nothing can be merged over it.
    const inPlace = waiting.find(({ key }) => key === state.home.task);
    if (inPlace || this.busy.has(state.home.task ?? '')) return inPlace ? [inPlace] : [];
    return waiting.slice(0, options.jobs - this.busy.size);
  }

  private async work(key: string, worker: number, signal: AbortSignal, steps: Steps): Promise<void> {
    const { run, desks } = this;
    const { home } = desks;
    const { jobs, race: racers } = run.options;
    run.assertGoing();
    const mayUseHome = (jobs === 1 && !racers && !run.launcher) || home.record.task !== null;
    const free = mayUseHome ? await desks.freeHome(key) : await home.queue.run(() => followHead(home));
    await takeSavedEdits(run);
    // A person's edit of the plan may have just been taken in.
    if (!run.board.plan.phases.flatMap(readyTasks).some((task) => task.key === key)) return;
    run.atWork.add(key);
    run.board.start(key, run.state.checkout);
    const assignment = { run, home, key, worker, signal };
    const untilPassed = async (job: Job) => {
      for (let setback = await steps.attempt(job); setback; setback = await steps.attempt(job))
        this.noteSetback(job, setback);
    };
    let job: Job | undefined;
    try {
      // A task that has work already goes on with that.
      if (racers && !hasWork(run.board.record(key))) job = await race(assignment, racers, desks, untilPassed);
      else {
        job = { ...assignment, desk: free ?? (await desks.openWorktree(worker)) };
        const conflicts = await carry(job.desk, key);
        if (conflicts.length > 0) this.noteSetback(job, conflictIn(conflicts));
        await untilPassed(job);
      }
      for (let setback = await steps.land(job); setback; setback = await steps.land(job)) {
        this.noteSetback(job, setback);
        await untilPassed(job);
      }
    } catch (error) {
      await this.leave(assignment, job?.desk, signal.aborted ? signal.reason : error).finally(() =>
        job?.desk.outpost?.close(),
      );
    }
    if (job && !job.desk.isHome) await desks.close(job.desk);
    if (run.board.record(key).state.status === 'done') await dropBranch(run, key);
  }

  private noteSetback({ run, key, worker }: Job, setback: Setback): void {
    const { by, reason, allow = [] } = setback;
    const { id, text } = run.board.task(key);
    run.board.setBack(key, setback);
    if (by) recordTurnResult(run.context.history(), by.turn, false, reason);
    run.emit({ type: 'task_failed', worker, id, task: text, reason, allow });
  }

  /** Takes a task's work off its desk, so that nothing of it reaches the next. Any other error ends the run. */
  private async leave(
    { run, key, worker }: Pick<Job, 'run' | 'key' | 'worker'>,
    desk: Desk | undefined,
    why: unknown,
  ): Promise<void> {
    if (!(why instanceof Parked || why instanceof Withdrawn || why instanceof Crowded)) throw why;
    if (run.board.record(key).state.status === 'done') return;
    if (desk) await this.desks.settle(desk);
    if (why instanceof Crowded) return;
    if (why instanceof Parked) run.board.block(key, why.kind, why.message);
    else run.board.skip(key);
    await keepOnBranch(run, key);
    if (desk?.isHome) await this.desks.freeHome(null);
    if (why instanceof Withdrawn) return;
    const event = { type: 'task_blocked', worker, ...needOf(run.board.task(key), run.state) } as const;
    run.emit(event);
    this.notifier.send(event);
  }
}
