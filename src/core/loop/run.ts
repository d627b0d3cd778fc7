import { setMaxListeners } from 'node:events';
import { Interrupted } from '../errors.ts';
import type { IndexEvent, IndexRun } from '../indexing/events.ts';
import { parsePlan } from '../plan/parse.ts';
import type { Plan } from '../plan/plan.ts';
import { SECOND } from '../text/units.ts';
import type { Workspace } from '../workspace.ts';
import type { LoopEvent } from './events.ts';
import { outOfTime } from './limits.ts';
import type { LoopOptions } from './options.ts';
import { Roster } from './roster.ts';
import { saveState } from './state/file.ts';
import { stopIsRequested } from './state/lock.ts';
import type { LoopState } from './state/schema.ts';
import type { Panes } from './team/panes.ts';

/** The most running time that a crash can leave uncounted. */
export const HEARTBEAT = 10 * SECOND;

/** What the steps of one running loop share. */
export class Run {
  readonly root: string;
  readonly roster = new Roster();
  /** Aborted by the user, by `--stop` or by the time limit. */
  readonly signal: AbortSignal;
  /** The one trial of the checks in a fresh worktree, which every worker waits for. */
  worktreesProven: Promise<void> | undefined;
  panes: Panes | undefined;
  /** The files on which every check last passed in the main checkout, and the task's own checks among those. */
  passed: { tree: string; extraChecks: readonly string[] } | undefined;

  private readonly ender = new AbortController();
  /** Every turn's search would give the same ones again. */
  private readonly indexNotices = new Set<string>();
  private readonly timeBefore: number;
  private readonly started = performance.now();
  private readonly watch: NodeJS.Timeout;
  private parsed: Plan | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    readonly workspace: Workspace,
    readonly options: LoopOptions,
    readonly state: LoopState,
    /** The agents that may be given tasks. */
    readonly workers: readonly string[],
  ) {
    this.root = workspace.root;
    this.timeBefore = state.spent.time_ms;
    this.signal = AbortSignal.any([options.signal, this.ender.signal]);
    setMaxListeners(0, this.signal);
    this.watch = setInterval(() => this.look(), 100).unref();
  }

  /** The plan as the loop trusts it, whatever the file says. */
  get plan(): Plan {
    const source = this.state.plan ?? '';
    if (this.parsed?.source !== source) this.parsed = parsePlan(source);
    return this.parsed;
  }

  get turnLimits(): { timeoutMs: number; silenceMs: number } {
    return { timeoutMs: this.state.limits.timeout_ms, silenceMs: this.state.limits.silence_ms };
  }

  /** For a call that may refresh the index. */
  get indexing(): IndexRun {
    const onEvent = (event: IndexEvent) => {
      if (event.type !== 'notice') return this.emit({ type: 'step', worker: 1, step: 'indexing' });
      if (!this.indexNotices.has(event.message)) this.warn(event.message);
      this.indexNotices.add(event.message);
    };
    return { signal: this.signal, onEvent };
  }

  emit(event: LoopEvent): void {
    this.panes?.show(event);
    this.options.onEvent?.(event);
  }

  warn(message: string): void {
    this.emit({ type: 'warning', message });
  }

  /** The state must make sense at every `await`, since it may be saved there and the process then killed. */
  save(): void {
    this.state.spent.time_ms = this.elapsed();
    this.state.updated_at = new Date().toISOString();
    saveState(this.root, this.state);
  }

  /** Runs `work` once no other worker is changing the main checkout. */
  exclusively<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(work);
    this.queue = Promise.allSettled([result]);
    return result;
  }

  /** Throws if the run has been ended, or is out of time. */
  assertGoing(): void {
    const limit = this.state.limits.max_time_ms;
    if (limit !== undefined && this.elapsed() >= limit) this.abort(outOfTime('max-time', limit));
    this.signal.throwIfAborted();
  }

  abort(reason: unknown): void {
    this.ender.abort(reason);
  }

  close(): void {
    clearInterval(this.watch);
  }

  private elapsed(): number {
    return this.timeBefore + Math.round(performance.now() - this.started);
  }

  private look(): void {
    try {
      if (stopIsRequested(this.root)) throw new Interrupted('SIGTERM');
      this.assertGoing();
      if (this.state.active && this.elapsed() - this.state.spent.time_ms >= HEARTBEAT) this.save();
    } catch (error) {
      this.abort(error);
    }
  }
}
