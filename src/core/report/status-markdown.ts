import type { TaskResult } from '../loop/summary.ts';
import type { Need } from '../loop/task/needs.ts';
import { allTasks, type Task } from '../plan/plan.ts';
import { describeLines, levelWords, receiptLines } from '../qa/evidence/receipt.ts';
import { fenced } from '../text/fence.ts';
import { bullets, escaped, table } from '../text/markdown.ts';
import { oneLine } from '../text/printable.ts';
import { listSome } from '../text/units.ts';
import { askedOf, legendOf, readFirst, standingOf, STANDINGS } from './reading.ts';
import { describeCost, describeEnd, describeProgress, describeStatus, NEED_VERBS, spendingOf } from './status-words.ts';
import type { Status } from './status.ts';

/** The last loop as a pull request's description. What only Polaris's user cares for is folded away. */
export function statusAsMarkdown(status: Status): string {
  const { plan, loop, needs, results, granted } = status;
  const end = loop && describeEnd(loop);
  const asked = askedOf(loop?.state.task, plan);
  const resultOf = (task: Task) => results.find(({ id }) => id === task.id);
  // With a loop, what earlier ones have done is no part of this change.
  const shown = allTasks(plan).filter((task) => !loop || task.mark !== 'done' || resultOf(task));
  const done = shown.filter(({ mark }) => mark === 'done');
  const left = shown.filter(({ mark }) => mark !== 'done');
  const listed = (key: 'dependencies' | 'allowances') =>
    bullets(granted.flatMap((each) => each[key].map((text) => `${text} (${each.id})`)));
  const unreached = results.flatMap(({ id, evidence }) =>
    (evidence?.unreached ?? []).map((place) => `${describeLines([place], 10)} (${id})`),
  );
  const sections = {
    'Needs you': needs.map(needIn).join('\n\n'),
    'What was asked': asked && asked.replace(/^.*$/gm, (line) => `> ${escaped(line)}`.trimEnd()),
    'What changed': paragraphs(
      done.map((task) => changeIn(task, resultOf(task))).join('\n'),
      legendOf(results).map(escaped).join('<br>\n'),
    ),
    'Read first': readFirst(results)
      .map(({ id, task, why }) => `- **${id}** ${escaped(task)}\n${bullets(why).replace(/^/gm, '  ')}`)
      .join('\n'),
    'Requirements and their tests': requirementsIn(results),
    'Lines that no test ran': bullets(unreached),
    'New dependencies': listed('dependencies'),
    Allowances: listed('allowances'),
    'Noticed beyond the tasks': bullets(results.flatMap(({ evidence }) => evidence?.beyond_task ?? [])),
    'Not done': paragraphs(
      bullets(left.map(({ id, text, mark }) => `${id} ${text} (${describeStatus(mark)})`)),
      end && `The loop stopped: ${escaped(end)}`,
    ),
  };
  return paragraphs(
    ...Object.entries(sections).map(([title, text]) => text && `## ${title}\n\n${text}`),
    `<details><summary>${describeProgress(plan)}</summary>`,
    shown.length > 0 &&
      table(
        ['Id', 'Task', 'Status', 'Commit', 'Diff', 'Attempts', 'Cost'],
        shown.map((task) => rowOf(task, resultOf(task))),
      ),
    ...results.map(receiptOf),
    costOf(status),
    '</details>',
  );
}

function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

function needIn({ id, task, reason, cause, command }: Need): string {
  return `**${id}** ${escaped(task)} ${NEED_VERBS[cause]}: ${escaped(reason)}\n\n${fenced(oneLine(command), 'sh')}`;
}

function changeIn({ id, text }: Task, result: TaskResult | undefined): string {
  const standing = standingOf(result);
  const fixed = result?.fixed_by.length ? `, fixed later by ${result.fixed_by.join(' and ')}` : '';
  const commit = result?.commit && ` (${result.commit.slice(0, 7)}${fixed})`;
  const why = result?.explanation && `: ${escaped(result.explanation)}`;
  return [`- ${standing ? `${STANDINGS[standing].sign} ` : ''}**${id}** ${escaped(text)}`, commit, why].join('');
}

function requirementsIn(results: readonly TaskResult[]): string {
  const rows = results.flatMap(({ id, task, evidence }) => {
    const { requirements = [], fail_to_pass: own = [] } = evidence ?? {};
    if (requirements.length === 0) return own.length > 0 ? [[id, task, 'not examined', listSome(own)]] : [];
    return requirements.map(({ text, status, tests }) => [id, text, status, listSome(tests)]);
  });
  return rows.length > 0 ? table(['Task', 'Requirement', 'Status', 'Tests'], rows) : '';
}

function rowOf({ id, text, mark }: Task, result: TaskResult | undefined): string[] {
  const figures = result
    ? [result.commit?.slice(0, 7) ?? '', result.diff ?? '', String(result.attempts), describeCost(result)]
    : ['', '', '', ''];
  return [id, oneLine(text, 300), describeStatus(mark), ...figures];
}

function receiptOf({ id, level, evidence, race }: TaskResult): string | undefined {
  if (!evidence) return undefined;
  const facts = [...receiptLines({ ...evidence, requirements: [], noticed: [] }), ...(race ? [race] : [])];
  return paragraphs(`**${id}** is ${levelWords(level, evidence)}.`, bullets(facts));
}

function costOf({ loop, at }: Status): string | undefined {
  if (!loop) return undefined;
  const { time, tokens, cost } = spendingOf(loop, at);
  return `${time}, ${tokens} tokens, ${cost ? `${escaped(cost)} at API prices` : 'cost unknown'}.`;
}
