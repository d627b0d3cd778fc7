import type { PolarisError } from '../../core/errors.ts';
import { LimitReached } from '../../core/loop/run/limits.ts';
import type { Summary } from '../../core/loop/summary.ts';
import { describeResult, signOf } from '../../core/report/status-words.ts';
import { oneLine, shellWord } from '../../core/text/printable.ts';
import { formatCount, formatDollars, formatDuration, plural } from '../../core/text/units.ts';
import type { Output } from '../terminal.ts';
import { needLines } from '../views/needs.ts';
import type { LoopFlags } from './manual.ts';

export function renderSummary(summary: Summary, next: string, { style }: Output): string {
  const { phases, tasks, agents, tokens, cost_usd, branch } = summary;
  const progress = `${phases.approved} of ${plural(phases.total, 'phase')} approved, ${tasks.done} of ${plural(tasks.total, 'task')} done`;
  const cost = cost_usd === null ? 'cost unknown' : `${formatDollars(cost_usd)} as an API-equivalent estimate`;
  const turns = Object.entries(agents).map(([agent, count]) => `${agent} (${plural(count, 'turn')})`);
  const rows: [string, string][] = [
    [
      'Commits',
      `${plural(summary.commits, 'task')}, on ${branch ?? 'a detached HEAD; keep them with git switch -c NAME'}`,
    ],
    ['Evidence', `${summary.proven} proven, ${summary.reviewed} reviewed`],
    ['Agents', turns.join(', ') || 'none'],
    ['Tokens', `${summary.tokens_estimated ? 'about ' : ''}${formatCount(tokens)}; ${cost}`],
    [
      'Time',
      `${formatDuration(summary.time_ms)}, ${summary.iterations} of ${plural(summary.max_iterations, 'iteration')}`,
    ],
    ...summary.unfinished.map(({ task, branch: kept }): [string, string] => [
      'Kept',
      `work on "${oneLine(task, 60)}", ${kept ? `on the branch ${kept}` : 'for the next run'}`,
    ]),
    ...summary.skipped.map(({ id, task }): [string, string] => ['Skipped', `${id} ${oneLine(task, 70)}`]),
    ['Next', next],
  ];
  const needs = summary.blocked.flatMap((need) => needLines(need, style));
  const results = summary.results.map((result) => {
    const sign = signOf(result.status === 'working' ? 'in_progress' : result.status, result);
    return `  ${style.dim(result.id)} ${sign} ${oneLine(result.task, 70)} ${style.dim(`(${describeResult(result)})`)}`;
  });
  return [
    ...(needs.length > 0 ? [style.bold.yellow('Needs you'), ...needs.map((line) => `  ${line}`), ''] : []),
    summary.finished ? style.bold.green(`Finished: ${progress}`) : style.bold.yellow(`Stopped: ${progress}`),
    ...(results.length > 0 ? [...results, ''] : []),
    ...rows.map(([label, value]) => `  ${style.dim(label.padEnd(8))} ${oneLine(value)}`),
  ].join('\n');
}

/** The command to type next: a look at the commits, or the one that goes on. */
export function nextCommand(summary: Summary, error: PolarisError | undefined, flags: LoopFlags): string {
  const { policy, agent, jobs, on, onto } = flags;
  const tip = summary.worktree ? shellWord(summary.branch ?? '') : '';
  if (!error)
    return summary.started_from ? `git log --stat ${summary.started_from.slice(0, 7)}..${tip}` : 'git log --stat';
  const switches = (['worktree', 'keep-going'] as const).flatMap((name) => (flags[name] ? `--${name}` : []));
  const kept = Object.entries({ policy, agent, jobs, on, onto, race: flags.race?.join(',') }).flatMap(
    ([name, value]) => (value ? [`--${name}`, String(value)] : []),
  );
  const raised = error instanceof LimitReached ? [`--${error.flag}`, error.higher] : [];
  return ['polaris-loop', ...kept, ...switches, ...raised].map(shellWord).join(' ');
}
