import { allTasks, openPhases, type Plan } from '../plan/plan.ts';
import type { LoopState } from './state/schema.ts';

/** The account of a loop over all of its runs, in the words of `--json`. */
export interface Summary {
  finished: boolean;
  stop_reason: string | null;
  phases: { approved: number; total: number };
  tasks: { done: number; total: number };
  iterations: number;
  max_iterations: number;
  /** Commits of tasks. Each approval is one more. */
  commits: number;
  /** Turns by agent. */
  agents: Record<string, number>;
  tokens: number;
  tokens_estimated: boolean;
  /** An API-equivalent estimate, or null if the price of any call is unknown. */
  cost_usd: number | null;
  time_ms: number;
  branch: string | null;
  /** The commit that the loop began at. */
  started_from: string | null;
  /** Work that has not passed. It is on its own branch or, without one, uncommitted in the checkout. */
  unfinished: Unfinished[];
}

export interface Unfinished {
  task: string;
  branch: string | null;
}

export function summarise(state: LoopState, plan: Plan, unfinished: Unfinished[]): Summary {
  const { spent } = state;
  const tasks = allTasks(plan);
  return {
    finished: state.finished,
    stop_reason: state.stop_reason ?? null,
    phases: { approved: plan.phases.length - openPhases(plan).length, total: plan.phases.length },
    tasks: { done: tasks.filter(({ done }) => done).length, total: tasks.length },
    iterations: state.iteration,
    max_iterations: state.max_iterations,
    commits: spent.commits,
    agents: spent.turns,
    tokens: spent.tokens,
    tokens_estimated: spent.estimated,
    cost_usd: spent.unpriced_calls > 0 ? null : spent.cost_usd,
    time_ms: spent.time_ms,
    branch: state.checkout.branch,
    started_from: state.started_from,
    unfinished,
  };
}
