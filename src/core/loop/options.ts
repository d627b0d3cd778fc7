import type { Policy } from '../config/vocabulary.ts';
import type { Approver } from '../models/types.ts';
import type { Allowance } from '../qa/guard/allow.ts';
import type { LoopEvent } from './events.ts';

/** Each is kept with the loop's state, and holds until a later run gives another. Times are in milliseconds. */
export interface Limits {
  maxIterations?: number;
  maxTime?: number;
  maxTokens?: number;
  maxCost?: number;
  maxWait?: number;
  timeout?: number;
  silence?: number;
}

export interface LoopOptions {
  /** What to plan. Without it the loop goes on with the plan that there is. */
  task?: string;
  /** Some of it came through a pipe, and may be a stranger's. */
  isPiped?: boolean;
  /** The only agent that gets tasks. */
  agent?: string;
  policy?: Policy;
  jobs: number;
  /** The launcher through which agents and checks are run. */
  on?: string;
  /** The agents that each task is given to at once. */
  race?: readonly string[];
  /** Show each worker in a tmux pane. */
  tmux: boolean;
  /** Give the whole run a worktree and a branch of its own. */
  worktree: boolean;
  /** Work on later phases although an earlier one has a blocked task. */
  keepGoing: boolean;
  /** Commit only what is proven. It holds for later runs too. */
  requireProof?: boolean;
  /** False if no examiner is to test the tasks. */
  exam?: boolean;
  branch?: string;
  /** Carry the run's own branch onto this ref first. */
  onto?: string;
  promise?: string;
  limits: Limits;
  allow: readonly Allowance[];
  /** Plan `task` although the last plan is unfinished. */
  replace: boolean;
  /** Forget the last loop's counters and settings. */
  restart: boolean;
  /** It saves no state, moves no branch and commits no plan, so it can run beside a loop. Its caller keeps its commits. */
  isAlone?: boolean;
  /** Puts an agent's request to the user at the terminal, if there is one. */
  approve?: Approver;
  signal: AbortSignal;
  onEvent?: (event: LoopEvent) => void;
}

export function isExamined({ exam }: LoopOptions, { project }: { project: { exam?: boolean } }): boolean {
  return exam !== false && project.exam !== false;
}
