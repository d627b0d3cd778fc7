import type { Files, Host } from '../../launch/host.ts';
import type { CheckSummary } from '../../qa/checks/result.ts';
import type { Block, Work } from '../task/record.ts';
import type { Setback } from '../task/tasks.ts';
import type { Queue } from './queue.ts';
import type { Run } from './run.ts';

/** One of the loop's workers, and where its turns and gates are run. */
export interface Worker {
  run: Run;
  host: Host;
  /** Its number, from 1. */
  worker: number;
  signal: AbortSignal;
}

/** One worker on one task. */
export interface Job extends Worker {
  key: string;
  /** In a race: the only agent that gets its turns. */
  agent?: string;
  /** In a race: the attempts sit their one exam in turn. */
  examQueue?: Queue;
  /** The checks that its gate may narrow, since the merge queue will run them whole. */
  suite?: readonly CheckSummary[];
  /** What its last turn made or edited that git ignores. */
  ignored?: string[];
  /** Why no commit could hold what its last turn left. */
  objection?: Setback;
}

export function workOf({ run, key }: Pick<Job, 'run' | 'key'>): Work {
  const { work } = run.tasks.record(key);
  if (!work) throw new Error(`the task ${key} has not been started`);
  return work;
}

export function filesOf({ state }: Run, { commit, base, tree }: Omit<Work, 'conflicts'>): Files {
  return { head: { branch: state.checkout.branch, commit }, base, tree };
}

/** The files that have been accepted, with no work on them. */
export function acceptedFiles(run: Run): Files {
  const { commit, tree } = run.state.checkout;
  return filesOf(run, { commit, base: tree, tree });
}

// A step of a job throws one of these to leave the task to somebody else.

/** The task needs the user. */
export class Parked extends Error {
  constructor(
    readonly kind: Block['cause'],
    reason: string,
    /** The user's files that keep its commit waiting. */
    readonly paths: readonly string[] = [],
  ) {
    super(reason);
  }
}

/** The user has skipped the task. */
export class Withdrawn extends Error {}
