import type { Drift } from '../indexing/drift.ts';
import type { TaskResult } from '../loop/summary.ts';
import type { Need } from '../loop/task/needs.ts';
import { allTasks, openPhases, type Plan, type TaskMark } from '../plan/plan.ts';
import { levelWords } from '../qa/evidence/receipt.ts';
import type { Behind } from '../rebase/behind.ts';
import type { QaRun } from '../store/history/qa-runs.ts';
import { oneLine } from '../text/printable.ts';
import { formatCount, formatDollars, formatDuration, plural, SECOND } from '../text/units.ts';
import { standingOf, STANDINGS } from './reading.ts';
import type { LoopStatus } from './status-loop.ts';

// What the terminal and the page both say.

export function progressOf(plan: Plan) {
  const tasks = allTasks(plan);
  return {
    done: tasks.filter(({ mark }) => mark === 'done').length,
    skipped: tasks.filter(({ mark }) => mark === 'skipped').length,
    tasks: tasks.length,
    approved: plan.phases.length - openPhases(plan).length,
    phases: plan.phases.length,
  };
}

export function describeProgress(plan: Plan): string {
  const { done, skipped, tasks, approved, phases } = progressOf(plan);
  const rest = skipped > 0 ? `, ${skipped} skipped` : '';
  return `${done} of ${plural(tasks, 'task')} done${rest}, ${approved} of ${plural(phases, 'phase')} approved`;
}

/** As in `work 1,200, review 300`. */
export function describeStages({ stages }: LoopStatus): string {
  return stages.map(({ stage, tokens }) => `${stage} ${formatCount(tokens)}`).join(', ');
}

/** What a loop has spent by `now`, over all of its runs. */
export function spendingOf({ condition, state: { spent, updated_at } }: LoopStatus, now: number) {
  const sinceSaved = condition === 'running' ? now - Date.parse(updated_at) : 0;
  const cost = formatDollars(spent.cost_usd);
  return {
    time: formatElapsed(spent.time_ms + sinceSaved),
    tokens: (spent.estimated ? '~' : '') + formatCount(spent.tokens),
    cost: spent.unpriced_calls === 0 ? cost : spent.cost_usd > 0 ? `${cost}+` : undefined,
  };
}

/** Why a loop that has not finished is not running. */
export function describeEnd({ condition, state }: LoopStatus): string | undefined {
  if (condition === 'crashed') return 'it was killed or it crashed; polaris-loop goes on from there';
  return condition === 'stopped' ? state.stop_reason : undefined;
}

export function describeBehind({ base, commits, command }: Behind): string {
  return `${base} has moved on by ${plural(commits, 'commit')}: ${command}`;
}

/** As in `proven, a1b2c3d, 2 files, +5 -1, 1 attempt, $0.12`. */
export function describeResult(result: TaskResult): string {
  const { status, commit, diff, attempts, level, race } = result;
  const where = commit && `${status === 'skipped' ? 'taken back in ' : ''}${commit.slice(0, 7)}`;
  return [
    result.where !== 'running' && result.where,
    levelWords(level, result.evidence),
    where,
    diff,
    attempts > 0 && `${plural(attempts, 'attempt')}, ${describeCost(result)}`,
    race,
    result.fixed_by.length > 0 && `fixed later by ${result.fixed_by.join(' and ')}`,
  ]
    .filter(Boolean)
    .join(', ');
}

export function describeCost({ tokens, cost_usd }: TaskResult): string {
  return cost_usd === null ? plural(tokens, 'token') : formatDollars(cost_usd);
}

/** What leads into a need's reason. */
export const NEED_VERBS: Record<Need['cause'], string> = {
  question: 'asks',
  stuck: 'is stuck',
  in_the_way: 'is held up',
};

export function signOf(mark: TaskMark, result: TaskResult | undefined): string {
  const standing = standingOf(result);
  return standing ? STANDINGS[standing].sign : TASK_SIGNS[mark];
}

const TASK_SIGNS: Record<TaskMark, string> = {
  open: '·',
  in_progress: '▸',
  blocked: '?',
  skipped: '-',
  done: '✓',
};

export function describeDrift({ files, percent, threshold, exceeded, added, changed, removed }: Drift): string {
  const counts = Object.entries({ added, changed, removed }).flatMap(([what, count]) =>
    count > 0 ? `${formatCount(count)} ${what}` : [],
  );
  if (counts.length === 0) return `${plural(files, 'file')}, no drift`;
  return `${plural(files, 'file')}, ${percent}% drift${exceeded ? `, over ${threshold}%` : ''} (${counts.join(', ')})`;
}

/** A phase's run has the whole brief for its reviewer, of which the first line is the phase's name. */
export function subjectOf({ task }: QaRun): string {
  return oneLine(task?.split('\n')[0] ?? '', 200);
}

export function describeStatus(status: string): string {
  return status.replaceAll('_', ' ').toLowerCase();
}

/** In whole seconds, so that a live view is calm. */
export function formatElapsed(ms: number): string {
  return formatDuration(Math.max(1, Math.round(ms / SECOND)) * SECOND);
}
