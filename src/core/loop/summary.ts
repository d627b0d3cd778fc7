import { allTasks, findTask, openPhases, type Plan } from '../plan/plan.ts';
import type { Evidence } from '../qa/evidence/receipt.ts';
import type { LoopState } from './state/schema.ts';
import { type Need, needsOf } from './task/needs.ts';
import { hasWork, levelOf, textOf, type Whereabouts } from './task/record.ts';
import { recordIn } from './task/records.ts';

/** The account of a loop over all of its runs, in the words of `--json`. */
export interface Summary {
  finished: boolean;
  stop_reason: string | null;
  blocked: Need[];
  skipped: { id: string; task: string }[];
  /** Each task that this loop has worked on. */
  results: TaskResult[];
  phases: { approved: number; total: number };
  tasks: { done: number; total: number };
  /** How many of this loop's tasks were committed on evidence, and how many on a reviewer's word. */
  proven: number;
  reviewed: number;
  iterations: number;
  max_iterations: number;
  /** Commits of tasks. */
  commits: number;
  /** Turns by agent. */
  agents: Record<string, number>;
  tokens: number;
  tokens_estimated: boolean;
  /** An API-equivalent estimate, or null if the price of any call is unknown. */
  cost_usd: number | null;
  time_ms: number;
  branch: string | null;
  /** The branch is not the one that the user has checked out. */
  worktree: boolean;
  /** The commit that the loop began at. */
  started_from: string | null;
  /** Work that has not passed. It is on its own branch, once the run has ended. */
  unfinished: { task: string; branch: string | null }[];
}

export interface TaskResult {
  id: string;
  task: string;
  status: 'open' | 'working' | 'blocked' | 'done' | 'skipped';
  /** The task's commit or, for a skipped one, the commit that took it back. */
  commit: string | null;
  diff: string | null;
  attempts: number;
  tokens: number;
  cost_usd: number | null;
  explanation: string | null;
  level: 'proven' | 'reviewed' | null;
  evidence: Evidence | null;
  /** Why its work won a race. */
  race: string | null;
  where: Whereabouts | null;
  /** The ids of the tasks that have since fixed what a review found in its files. */
  fixed_by: string[];
}

export function summarise(state: Readonly<LoopState>, plan: Plan): Summary {
  const { spent } = state;
  const tasks = allTasks(plan);
  const results = resultsOf(state, plan);
  return {
    finished: state.finished,
    stop_reason: state.stop_reason ?? null,
    blocked: needsOf({ plan, tasks: state.tasks }),
    skipped: tasks.flatMap(({ id, text, mark }) => (mark === 'skipped' ? { id, task: text } : [])),
    results,
    proven: results.filter(({ level }) => level === 'proven').length,
    reviewed: results.filter(({ level }) => level === 'reviewed').length,
    phases: { approved: plan.phases.length - openPhases(plan).length, total: plan.phases.length },
    tasks: { done: tasks.filter(({ mark }) => mark === 'done').length, total: tasks.length },
    iterations: state.iteration,
    max_iterations: state.max_iterations,
    commits: spent.commits,
    agents: spent.turns,
    tokens: spent.tokens,
    tokens_estimated: spent.estimated,
    cost_usd: spent.unpriced_calls > 0 ? null : spent.cost_usd,
    time_ms: spent.time_ms,
    branch: state.checkout.branch,
    worktree: state.own_branch ?? false,
    started_from: state.started_from,
    unfinished: state.tasks.filter(hasWork).map(({ key, branch }) => ({
      task: findTask(plan, key)?.text ?? textOf(key),
      branch: branch ?? null,
    })),
  };
}

export function resultsOf(loop: Pick<LoopState, 'tasks'>, plan: Plan): TaskResult[] {
  const fixers = loop.tasks.filter(({ fixes, state }) => fixes && state.status === 'done');
  return allTasks(plan).flatMap(({ key, id, text, mark }) => {
    const { state, spent, explanation, race, whereabouts } = recordIn(loop, key);
    const receipt = state.status === 'done' ? state : undefined;
    if (spent.turns === 0 && !receipt?.commit && !whereabouts) return [];
    return {
      id,
      task: text,
      status: mark === 'in_progress' ? 'working' : mark,
      commit: (state.status === 'skipped' ? state.undone_by : receipt?.commit) ?? null,
      diff: receipt?.diff ?? null,
      attempts: spent.turns,
      tokens: spent.tokens,
      cost_usd: spent.unpriced_calls > 0 ? null : spent.cost_usd,
      explanation: explanation ?? null,
      race: race ?? null,
      fixed_by: fixers.flatMap((fixer) => (fixer.fixes?.includes(key) && findTask(plan, fixer.key)?.id) || []),
      where: mark === 'in_progress' ? (whereabouts ?? 'running') : null,
      level: (receipt && levelOf(receipt)) ?? null,
      evidence: receipt?.evidence ?? null,
    };
  });
}
