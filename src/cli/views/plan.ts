import type { ChalkInstance } from 'chalk';
import { type Phase, phaseName, type Plan, type Task } from '../../core/plan/plan.ts';
import { oneLine } from '../../core/text/printable.ts';

export function renderPlan(plan: Plan, style: ChalkInstance): string {
  const phase = (each: Phase) =>
    [phaseLine(each, style), ...each.tasks.flatMap((task) => taskLines(task, style))].join('\n');
  return plan.phases.map(phase).join('\n\n');
}

function phaseLine(phase: Phase, style: ChalkInstance): string {
  const colour = { PENDING: style.dim, IN_PROGRESS: style.yellow, APPROVED: style.green }[phase.status];
  return `${style.bold(oneLine(phaseName(phase)))} ${colour(`[${phase.status}]`)}`;
}

function taskLines({ text, done, inProgress, checks }: Task, style: ChalkInstance): string[] {
  const begun = inProgress && !done ? style.yellow(' (IN_PROGRESS)') : '';
  return [
    `  ${done ? style.green('[x]') : '[ ]'} ${oneLine(text)}${begun}`,
    ...checks.map((check) => style.dim(`      check: ${oneLine(check)}`)),
  ];
}
