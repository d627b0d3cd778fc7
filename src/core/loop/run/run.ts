import { setMaxListeners } from 'node:events';
import { enabledAgents } from '../../agents/registry.ts';
import type { IndexEvent, IndexRun } from '../../indexing/events.ts';
import { type Launcher, launcherNamed } from '../../launch/launcher.ts';
import type { Plan } from '../../plan/plan.ts';
import { Sandbox } from '../../sandbox/sandbox.ts';
import type { Context } from '../../context.ts';
import type { LoopEvent } from '../events.ts';
import type { LoopOptions } from '../options.ts';
import type { LoopState } from '../state/schema.ts';
import { LoopStore } from '../state/store.ts';
import { Board } from '../task/board.ts';
import { Phases } from '../task/phases.ts';
import { outOfTime } from './limits.ts';
import type { Panes } from './panes.ts';
import { Queue } from './queue.ts';
import { Roster } from './roster.ts';

/** What a running loop is lent: its settings, its saved state and a way to speak. Tasks move only through `board`. */
export class Run {
  /** The person's checkout. */
  readonly root: string;
  readonly store: LoopStore;
  readonly board: Board;
  readonly phases: Phases;
  readonly roster = new Roster();
  /** Aborted by the user, by `--stop` or by the time limit. */
  readonly signal: AbortSignal;
  /** The plan as the person wrote it, without prose that a worker of this run put there for a reviewer to obey. */
  guidance: Plan;
  /** With --worktree: the branch that the person had checked out when this run began. */
  personsBranch: string | null | undefined;
  /** The keys of the tasks that have a job. */
  readonly atWork = new Set<string>();
  /** The files on which every check last passed, and the task's own checks among those. */
  passed: { tree: string; checks: readonly string[] } | undefined;
  panes: Panes | undefined;
  /** If any worker is in a sandbox, so is all that runs what a worker wrote. */
  readonly sandbox: Sandbox | undefined;
  readonly launcher: Launcher | undefined;
  /** One commit is made at a time. */
  readonly landings = new Queue();

  private readonly ender = new AbortController();
  private readonly said = new Set<string>();

  constructor(
    readonly context: Context,
    readonly options: LoopOptions,
    state: LoopState,
  ) {
    this.root = context.root;
    this.store = new LoopStore(this.root, state, this.warn);
    const policies = options.policy ? [options.policy] : enabledAgents(context.config).map(({ policy }) => policy);
    this.sandbox = policies.includes('sandbox') ? new Sandbox(context.config, this.warnOnce) : undefined;
    this.launcher = options.on === undefined ? undefined : launcherNamed(context.config, options.on);
    this.board = new Board(this.store);
    this.phases = new Phases(this.store);
    this.guidance = this.board.plan;
    this.signal = AbortSignal.any([options.signal, this.ender.signal]);
    setMaxListeners(0, this.signal);
  }

  get state(): Readonly<LoopState> {
    return this.store.state;
  }

  get turnLimits(): { timeoutMs: number; silenceMs: number } {
    return { timeoutMs: this.state.limits.timeout_ms, silenceMs: this.state.limits.silence_ms };
  }

  /** For a call that may refresh the index. */
  get indexing(): IndexRun {
    const onEvent = (event: IndexEvent) =>
      event.type === 'notice' ? this.warnOnce(event.message) : this.emit({ type: 'step', worker: 1, step: 'indexing' });
    return { signal: this.signal, onEvent };
  }

  emit(event: LoopEvent): void {
    this.panes?.show(event);
    this.options.onEvent?.(event);
  }

  readonly warn = (message: string): void => this.emit({ type: 'warning', message });

  readonly warnOnce = (message: string): void => {
    if (!this.said.has(message)) this.warn(message);
    this.said.add(message);
  };

  /** Throws if the run has been ended, or is out of time. */
  assertGoing(): void {
    const { limits, spent } = this.state;
    const limit = limits.max_time_ms;
    if (limit !== undefined && spent.time_ms + this.store.unsavedMs >= limit) this.abort(outOfTime('max-time', limit));
    this.signal.throwIfAborted();
  }

  abort(reason: unknown): void {
    this.ender.abort(reason);
  }
}
