import { openPhases, openTasks, type Phase, type Plan, readyTasks } from '../../plan/plan.ts';

/** The first phase that has a task to work on, or is ready for its review. */
export function nextPhase(plan: Plan, keepGoing: boolean): Phase | undefined {
  const candidates = openPhases(plan).slice(0, keepGoing ? undefined : 1);
  return candidates.find((phase) => readyTasks(phase).length > 0 || openTasks(phase).length === 0);
}

/** Works on a task until it is no longer ready. `signal` is aborted if it is withdrawn. */
export type Work = (key: string, worker: number, signal: AbortSignal) => Promise<void>;

/** Gives tasks to workers, as many at once as there are jobs. */
export class Scheduler {
  private readonly busy = new Map<string, { worker: number; ender: AbortController; ended: Promise<void> }>();
  /** The jobs that have given their place up, each with the call that gives it back once it is wanted. */
  private readonly aside = new Map<string, (() => void) | undefined>();
  private wake = () => {};

  constructor(
    private readonly jobs: number,
    private readonly work: Work,
  ) {}

  /** Returns when no task is `ready`. After an error no new one is begun, and those under way are left to end. */
  async drain(ready: () => string[]): Promise<void> {
    const errors: unknown[] = [];
    for (;;) {
      for (const [key, resume] of this.aside) if (resume && this.free > 0 && this.aside.delete(key)) resume();
      const waiting = errors.length === 0 ? ready().filter((key) => !this.busy.has(key)) : [];
      for (const key of waiting.slice(0, this.free)) this.begin(key, errors);
      if (this.busy.size === 0) break;
      await new Promise<void>((resolve) => (this.wake = resolve));
    }
    if (errors.length > 0) throw errors[0];
  }

  /** Lets another job have this one's place until `waiting` ends. If that leaves it more to do, it gets the next that is free. */
  async standAside<T>(key: string, waiting: Promise<T | undefined>): Promise<T | undefined> {
    this.aside.set(key, undefined);
    this.wake();
    const more = await waiting;
    if (more === undefined) return undefined;
    await new Promise<void>((resume) => {
      this.aside.set(key, resume);
      this.wake();
    });
    return more;
  }

  /** Looks for ready tasks again, since the user has changed the plan. */
  lookAgain(): void {
    this.wake();
  }

  /** Ends the work on a task, if there is any, and waits until it has ended. */
  async withdraw(key: string, reason: Error): Promise<void> {
    const job = this.busy.get(key);
    job?.ender.abort(reason);
    await job?.ended;
  }

  private get free(): number {
    return this.jobs - this.busy.size + this.aside.size;
  }

  private begin(key: string, errors: unknown[]): void {
    const taken = [...this.busy].flatMap(([other, { worker }]) => (this.aside.has(other) ? [] : worker));
    let worker = 1;
    while (taken.includes(worker)) worker++;
    const ender = new AbortController();
    const ended = this.work(key, worker, ender.signal)
      .catch((error: unknown) => void errors.push(error))
      .finally(() => {
        this.busy.delete(key);
        this.aside.delete(key);
        this.wake();
      });
    this.busy.set(key, { worker, ender, ended });
  }
}
