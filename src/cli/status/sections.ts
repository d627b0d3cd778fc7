import { basename } from 'node:path';
import type { ChalkInstance } from 'chalk';
import type { TaskResult } from '../../core/loop/summary.ts';
import { isOpen, openPhases, type Phase, phaseName, type Task } from '../../core/plan/plan.ts';
import { receiptLines } from '../../core/qa/evidence/receipt.ts';
import { legendOf, readFirst, standingOf } from '../../core/report/reading.ts';
import {
  describeBehind,
  describeDrift,
  describeEnd,
  describeProgress,
  describeResult,
  describeStages,
  describeStatus,
  formatElapsed,
  progressOf,
  signOf,
  spendingOf,
  subjectOf,
} from '../../core/report/status-words.ts';
import type { Status } from '../../core/report/status.ts';
import { formatCost, formatTokens, type UsageTotals } from '../../core/report/usage-totals.ts';
import { oneLine } from '../../core/text/printable.ts';
import { formatAge, plural } from '../../core/text/units.ts';
import { needLines } from '../views/needs.ts';
import type { Section } from './layout.ts';

const RECEIPT_LINES = 3;
const BAR_WIDTH = 16;
const NOTES_SHOWN = 5;
const FINDINGS_SHOWN = 20;

interface View extends Status {
  style: ChalkInstance;
  /** Room is short, so approved phases are shown without their tasks, and usage without its agents. */
  folded: boolean;
}

/** The dashboard from top to bottom. All text from the project or an agent passes through `oneLine`. */
export function sectionsOf(status: Status, style: ChalkInstance, folded: boolean): Section[] {
  return [needs, loop, doubts, plan, workers, qa, notes, usage, index].flatMap((part) =>
    part({ ...status, style, folded }),
  );
}

function needs({ needs, style }: View): Section[] {
  const [summary, ...lines] = needs.flatMap((need) => needLines(need, style));
  return summary ? [{ label: 'Needs you', summary, lines }] : [];
}

function loop({ root, loop, behind, at, style, folded }: View): Section {
  const label = 'Loop';
  if (!loop) return { label, summary: style.dim(`none has run in ${oneLine(basename(root))}`), lines: [] };
  const { condition, state } = loop;
  const colour = { running: style.cyan, finished: style.green, stopped: style.yellow, crashed: style.red }[condition];
  const { time, tokens, cost } = spendingOf(loop, at);
  const when = condition === 'running' ? '' : ` ${formatAge(at - Date.parse(state.updated_at))}`;
  const where = `in ${basename(root)}${state.checkout.branch ? `, on ${state.checkout.branch}` : ''}`;
  const end = describeEnd(loop);
  return {
    label,
    summary: `${colour.bold(condition)}${when} ${oneLine(where)}`,
    lines: [
      ...(end ? [colour(oneLine(end, 300))] : []),
      ...(behind ? [style.yellow(oneLine(describeBehind(behind)))] : []),
      [`iteration ${state.iteration} of ${state.max_iterations}`, time, `${tokens} tokens`, describeCost(cost)].join(
        ' · ',
      ),
      ...(loop.stages.length > 1 && !folded ? [style.dim(`tokens: ${describeStages(loop)}`)] : []),
      ...(state.task ? [style.dim(oneLine(state.task, 200))] : []),
    ],
  };
}

function doubts({ results, granted, style, folded }: View): Section[] {
  const [summary, ...lines] = readFirst(results, granted).flatMap(({ id, task, why }) => [
    style.yellow(oneLine(`${id} ${task}`, 100)),
    ...why.map((line) => `  ${line}`),
  ]);
  return summary && !folded ? [{ label: 'To read', summary, lines }] : [];
}

function plan({ plan, results, style, folded }: View): Section {
  const label = 'Plan';
  const { done, tasks, phases } = progressOf(plan);
  if (phases === 0) return { label, summary: style.dim('none: polaris-loop "TASK" makes one'), lines: [] };
  const filled = Math.floor((BAR_WIDTH * done) / Math.max(tasks, 1));
  const open = openPhases(plan);
  const rows = plan.phases.flatMap((phase) => [phase, ...(folded && !open.includes(phase) ? [] : phase.tasks)]);
  const receiptOf = (task: Task) => {
    const result = results.find(({ id }) => id === task.id);
    // What is said against a task comes first, in a section of its own.
    return result?.evidence && standingOf(result) === 'proven'
      ? receiptLines(result.evidence)
          .slice(0, RECEIPT_LINES)
          .map((line) => style.dim(`      ${line}`))
      : [];
  };
  return {
    label,
    summary: `${style.green('█'.repeat(filled))}${style.dim('░'.repeat(BAR_WIDTH - filled))} ${describeProgress(plan)}`,
    lines: rows
      .flatMap((row) =>
        'tasks' in row ? phaseLine(row, style) : [taskLine(row, results, style), ...(folded ? [] : receiptOf(row))],
      )
      .concat(folded ? [] : legendOf(results).map((line) => style.dim(line))),
    focus: rows.findIndex((row) => 'mark' in row && isOpen(row)),
  };
}

function phaseLine(phase: Phase, style: ChalkInstance): string {
  const colour = { PENDING: style.dim, IN_PROGRESS: style.cyan, APPROVED: style.green }[phase.status];
  return `${oneLine(phaseName(phase))} ${colour(`[${phase.status}]`)}`;
}

function taskLine({ id, text, mark }: Task, results: readonly TaskResult[], style: ChalkInstance): string {
  const result = results.find((each) => each.id === id);
  const colour = {
    open: style.dim,
    in_progress: style.cyan,
    blocked: style.yellow,
    skipped: style.dim,
    done: (standingOf(result) ?? 'proven') === 'proven' ? style.green : style.yellow,
  }[mark];
  const remarks = [result && id, mark === 'skipped' && mark, result && describeResult(result)]
    .filter(Boolean)
    .join(', ');
  return `  ${colour(signOf(mark, result))} ${oneLine(text)}${remarks && style.dim(` (${remarks})`)}`;
}

function workers({ loop, at, style }: View): Section[] {
  return (loop?.workers ?? []).map(({ turn, activity, output }) => ({
    label: `Worker ${turn.worker}`,
    summary: `${oneLine(turn.agent)}, ${style.cyan(activity)} for ${formatElapsed(at - (turn.endedAt ?? turn.at))}: ${oneLine(turn.subject)}`,
    lines: output.map((line) => style.dim(`│ ${oneLine(line, 400)}`)),
    isLog: true,
  }));
}

function qa({ qaRuns: [run], at, style }: View): Section[] {
  if (!run) return [];
  const checks = run.checks.map(({ name, status }) =>
    status === 'passed'
      ? `${style.green('✓')} ${oneLine(name, 40)}`
      : `${style.red('✗')} ${oneLine(`${oneLine(name, 40)} ${describeStatus(status)}`)}`,
  );
  const findings = run.findings.slice(0, FINDINGS_SHOWN).map(({ severity, path, line, message }) => {
    const colour = severity === 'error' ? style.red : style.yellow;
    return `${colour(oneLine(severity))} ${oneLine(path ? `${path}:${line}: ${message}` : message, 600)}`;
  });
  const hidden = run.findings.length - findings.length;
  const verdict = (run.verdict === 'PASS' ? style.green : style.red).bold(oneLine(run.verdict));
  const by = run.reviewer ? `, reviewed by ${oneLine(run.reviewer)}` : '';
  return [
    {
      label: 'Last QA',
      summary: `${verdict} ${formatAge(at - run.at)}${by}${run.task ? `: ${subjectOf(run)}` : ''}`,
      lines: [checks.join('  '), ...findings, hidden > 0 ? `and ${plural(hidden, 'more finding')}` : ''].filter(
        Boolean,
      ),
    },
  ];
}

function notes({ notes, style }: View): Section[] {
  const [summary, ...lines] = notes
    .slice(0, NOTES_SHOWN)
    .map(({ author, text }) => `${style.dim(`${oneLine(author)}:`)} ${oneLine(text)}`);
  return summary ? [{ label: 'Notes', summary, lines }] : [];
}

function usage({ usage: { total, groups }, style, folded }: View): Section[] {
  if (groups.length === 0) return [];
  const lines = groups.map((group) => `${style.dim(`${oneLine(group.keys[0] ?? '')}:`)} ${describeTotals(group)}`);
  return [{ label: 'Usage', summary: describeTotals(total), lines: groups.length > 1 && !folded ? lines : [] }];
}

function describeTotals(totals: UsageTotals): string {
  const { calls, inputTokens, outputTokens, qaPassed, qaJudged } = totals;
  const cost = formatCost(totals);
  return [
    plural(calls, 'call'),
    `${formatTokens(totals, inputTokens + outputTokens)} tokens`,
    describeCost(cost === 'unknown' ? undefined : cost),
    ...(qaJudged > 0 ? [`${qaPassed} of ${qaJudged} passed QA`] : []),
  ].join(' · ');
}

/** Someone with a subscription must not take the figure for a bill. */
function describeCost(cost: string | undefined): string {
  return cost ? `${cost} API-equivalent` : 'cost unknown';
}

function index({ drift, style }: View): Section {
  const text = drift ? describeDrift(drift) : style.dim('none: the first search builds it');
  return { label: 'Index', summary: drift?.exceeded ? style.yellow(text) : text, lines: [] };
}
