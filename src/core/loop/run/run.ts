import { setMaxListeners } from 'node:events';
import type { Context } from '../../context.ts';
import { ObjectStore } from '../../git/objects.ts';
import type { IndexEvent, IndexRun } from '../../indexing/events.ts';
import { type Host, LocalHost } from '../../launch/host.ts';
import { type Launcher, launcherNamed } from '../../launch/launcher.ts';
import { RemoteHost } from '../../launch/remote-host.ts';
import { Sandbox } from '../../sandbox/sandbox.ts';
import { isSandboxed } from '../../sandbox/wanted.ts';
import { Pool } from '../../workspace/pool.ts';
import type { LoopEvent } from '../events.ts';
import { isExamined, type LoopOptions } from '../options.ts';
import { privateFile } from '../state/lock.ts';
import type { LoopState } from '../state/schema.ts';
import { LoopStore } from '../state/store.ts';
import { Phases } from '../task/phases.ts';
import { Tasks } from '../task/tasks.ts';
import { outOfTime } from './limits.ts';
import type { Panes } from './panes.ts';
import { Queue } from './queue.ts';
import { Roster } from './roster.ts';

/** What a running loop is lent: its settings, its saved state, its workspaces and a way to speak. */
export class Run {
  /** The user's checkout. */
  readonly root: string;
  readonly store: LoopStore;
  readonly tasks: Tasks;
  readonly phases: Phases;
  readonly roster = new Roster();
  /** Aborted by the user, by `--stop` or by the time limit. */
  readonly signal: AbortSignal;
  readonly local: LocalHost;
  readonly launcher: Launcher | undefined;
  /** For whoever reads the branch in order to change `state.checkout`, or moves it. */
  readonly branchQueue = new Queue();
  /** For the workspace in which code is searched for. */
  readonly searchQueue = new Queue();
  /** The keys of the tasks that have a job. */
  readonly atWork = new Set<string>();
  /** The branch whose Polaris.md the loop reads: the one that the user had checked out when this run began. */
  usersBranch: string | null | undefined;
  /** The files on which every check last passed, and the task's own checks among those. */
  passed: { tree: string; checks: readonly string[] } | undefined;
  panes: Panes | undefined;

  private readonly said = new Set<string>();

  private constructor(
    readonly context: Context,
    readonly options: LoopOptions,
    state: LoopState,
    readonly pool: Pool,
    private readonly ender: AbortController,
  ) {
    this.root = context.root;
    this.store = new LoopStore(this.root, state, !options.isAlone);
    this.tasks = new Tasks(this.store);
    this.phases = new Phases(this.store);
    this.signal = pool.origin.options.signal;
    this.local = new LocalHost(context, pool);
    this.launcher = options.on === undefined ? undefined : launcherNamed(context.config, options.on);
  }

  static async open(
    context: Context,
    options: LoopOptions,
    state: LoopState,
    objects = privateFile(context.root, 'objects'),
  ): Promise<Run> {
    const ender = new AbortController();
    const signal = AbortSignal.any([options.signal, ender.signal]);
    setMaxListeners(0, signal);
    const pool = await Pool.open(context, ObjectStore.open(context.root, objects), {
      installs: true,
      isSalvaged: !options.isAlone,
      setup: state.project.setup,
      sandbox: isSandboxed(context, options)
        ? new Sandbox(context.config, (message) => run.warnOnce(message))
        : undefined,
      timeoutMs: state.limits.timeout_ms,
      signal,
      onStep: (step) => run.emit({ type: 'step', worker: 1, step }),
    });
    const run: Run = new Run(context, options, state, pool, ender);
    return run;
  }

  get state(): Readonly<LoopState> {
    return this.store.state;
  }

  /** It has every tree that the state names. */
  get objects(): ObjectStore {
    return this.pool.store;
  }

  get isSandboxed(): boolean {
    return this.pool.origin.options.sandbox !== undefined;
  }

  get isExamined(): boolean {
    return isExamined(this.options, this.state);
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

  /** Where the turns and gates of the task `key`, or the loop's own, are run. Release it afterwards. */
  hostFor(key?: string): Host {
    const { context, launcher, state, tasks, isSandboxed, warn } = this;
    if (!launcher) return this.local;
    return new RemoteHost(context, {
      launcher,
      repository: this.objects,
      setup: state.project.setup,
      isSandboxed,
      timeoutMs: state.limits.timeout_ms,
      onPlace: (place) => key !== undefined && this.atWork.has(key) && tasks.noteWhereabouts(key, place),
      warn,
    });
  }

  async withHost<T>(use: (host: Host) => Promise<T>): Promise<T> {
    const host = this.hostFor();
    try {
      return await use(host);
    } finally {
      await host.release();
    }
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
