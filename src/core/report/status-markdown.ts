import type { TaskResult } from '../loop/summary.ts';
import type { Need } from '../loop/task/needs.ts';
import { allTasks, type Task } from '../plan/plan.ts';
import { levelWords, receiptLines } from '../qa/evidence/receipt.ts';
import { fenced } from '../text/fence.ts';
import { bullets, escaped, table } from '../text/markdown.ts';
import { oneLine } from '../text/printable.ts';
import { plural } from '../text/units.ts';
import { describeCost, describeEnd, describeStatus, NEED_VERBS, progressOf, spendingOf } from './status-words.ts';
import type { Status } from './status.ts';

/** The last loop as a pull request's description. */
export function statusAsMarkdown(status: Status): string {
  const { plan, loop, needs, results, at } = status;
  const { done, tasks, approved, phases } = progressOf(plan);
  const end = loop && describeEnd(loop);
  const spent = loop && spendingOf(loop, at);
  const resultOf = (task: Task) => results.find(({ id }) => id === task.id);
  // With a loop, what earlier ones have done is no part of this change.
  const shown = allTasks(plan).filter((task) => !loop || task.mark !== 'done' || resultOf(task));
  const reasons = results.flatMap(({ id, status, explanation }) =>
    status === 'done' && explanation ? `- **${id}** ${escaped(explanation)}` : [],
  );
  const receipts = results.flatMap(({ id, level, evidence, race }) =>
    evidence
      ? `**${id}** is ${levelWords(level, evidence)}.\n\n${bullets([...receiptLines(evidence), ...(race ? [race] : [])])}`
      : [],
  );
  const allowed = shown.flatMap(({ id, mark, allowances }) =>
    mark === 'done'
      ? allowances.map(
          ({ rule, path, reason }) => `- **${id}** ${escaped(`${rule}${path ? ` in ${path}` : ''}: ${reason}`)}`,
        )
      : [],
  );
  const section = (title: string, parts: string[], gap = '\n') =>
    parts.length > 0 && `## ${title}\n\n${parts.join(gap)}`;
  return [
    section('Needs you', needs.map(needIn), '\n\n'),
    '## Summary',
    loop?.state.task && `> ${escaped(oneLine(loop.state.task, 2000))}`,
    `${done} of ${plural(tasks, 'task')} done, and ${approved} of ${plural(phases, 'phase')} approved.${end ? ` The loop stopped: ${escaped(end)}` : ''}`,
    shown.length > 0 &&
      table(
        ['Id', 'Task', 'Status', 'Commit', 'Diff', 'Attempts', 'Cost'],
        shown.map((task) => rowOf(task, resultOf(task))),
      ),
    section('Why', reasons),
    section('Evidence', receipts, '\n\n'),
    section('Allowed by the plan', allowed),
    spent &&
      `${spent.time}, ${spent.tokens} tokens, ${spent.cost ? `${escaped(spent.cost)} at API prices` : 'cost unknown'}.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function needIn({ id, task, reason, cause, command }: Need): string {
  return `**${id}** ${escaped(task)} ${NEED_VERBS[cause]}: ${escaped(reason)}\n\n${fenced(oneLine(command), 'sh')}`;
}

function rowOf({ id, text, mark }: Task, result: TaskResult | undefined): string[] {
  const figures = result
    ? [result.commit?.slice(0, 7) ?? '', result.diff ?? '', String(result.attempts), describeCost(result)]
    : ['', '', '', ''];
  return [id, oneLine(text, 300), describeStatus(mark), ...figures];
}
