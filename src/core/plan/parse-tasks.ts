import { BOX, BULLET, IN_PROGRESS, type Line, planError } from './lines.ts';
import type { Task } from './plan.ts';

const CHECK = /^[*_]{0,2}check[*_]{0,2}\s?:[*_]{0,2}\s*/i;
const TICKS = ['x', 'X', '✓', '✔', '✅'];

/** An item and what is nested under it. */
interface Item {
  head: Line;
  nested: Line[];
}

const afterBullet = (line: Line) => line.text.replace(BULLET, '');
const isBullet = (line: Line) => !line.quoted && BULLET.test(line.text) && !/^([-*]\s*){3,}$/.test(line.text);
const isCheck = (line: Line) => !line.quoted && CHECK.test(afterBullet(line));

export function hasBox(line: Line): boolean {
  const mark = line.quoted ? undefined : BOX.exec(afterBullet(line))?.[1];
  // "[1] A source" is a citation.
  return mark !== undefined && !/\d/.test(mark);
}

/** The tasks among a phase's lines: the items with a box or, if no item has one, every item. */
export function readTasks(lines: Line[], phase: number, warn: (line: Line, problem: string) => void): Task[] {
  const startsTask = lines.some(hasBox) ? hasBox : (line: Line) => isBullet(line) && !isCheck(line);
  const items: Item[] = [];
  let open: Item | undefined;
  for (const line of lines) {
    if (open && (!line.text || line.indent >= open.head.indent + 2 || isCheck(line))) open.nested.push(line);
    else if (startsTask(line)) items.push((open = { head: line, nested: [] }));
    else {
      if (open && isBullet(line)) warn(line, 'this item has no [ ], so it is not a task');
      if (isCheck(line)) warn(line, 'this check is under no task, so it is not run');
      open = undefined;
    }
  }

  const seen = new Map<string, number>();
  return items.map((item) => {
    const task = taskOf(item);
    const nth = (seen.get(task.text) ?? 0) + 1;
    seen.set(task.text, nth);
    return { key: `${phase}/${nth}/${task.text}`, phase, ...task };
  });
}

function taskOf({ head, nested }: Item): Omit<Task, 'key' | 'phase'> {
  const [box = '', mark = ''] = hasBox(head) ? (BOX.exec(afterBullet(head)) ?? []) : [];
  if (mark && !TICKS.includes(mark)) {
    throw planError(head.number, `[${mark}] is neither open nor done`, 'Write [ ] or [x].');
  }
  const rest = afterBullet(head).slice(box.length);
  const text = rest.replace(IN_PROGRESS, '').trim();
  if (!text) throw planError(head.number, 'the task has no text', 'Say what is to be done, or remove the line.');

  const lines = nested.slice(0, nested.findLastIndex((line) => line.text !== '') + 1);
  const margin = lines.reduce((least, line) => (line.text ? Math.min(least, line.indent) : least), Infinity);
  return {
    text,
    done: mark !== '',
    inProgress: IN_PROGRESS.test(rest),
    checks: lines.filter(isCheck).map(commandOf),
    details: lines.map((line) => line.text && ' '.repeat(line.indent - margin) + line.text),
    line: head.number,
    lastLine: lines.at(-1)?.number ?? head.number,
  };
}

function commandOf(line: Line): string {
  const rest = afterBullet(line).replace(CHECK, '');
  const spans = [...rest.matchAll(/(?<!`)(`+)([^`].*?)(?<!`)\1(?!`)/g)].map((span) => span[2] ?? '');
  const [command = rest] = spans;
  if (spans.length > 1 || !command.trim()) {
    throw planError(line.number, 'a check must name one command', 'Write it as - check: `npm test`, one a line.');
  }
  return command.trim();
}
