import { InputError } from '../errors.ts';
import { oneLine } from '../text/printable.ts';
import { BOX, BULLET, IN_PROGRESS, STATUS, splitLines } from './lines.ts';
import { parsePlan } from './parse.ts';
import type { Phase, Plan, Status, Task } from './plan.ts';

// Each edit changes only the characters that it must, so that the rest stays as the person saved it.

export type TaskMark = 'open' | 'in_progress' | 'done';

export interface NewTask {
  text: string;
  details?: readonly string[];
}

export function markOf(task: Task): TaskMark {
  if (task.done) return 'done';
  return task.inProgress ? 'in_progress' : 'open';
}

/** Sets the mark of every task and phase for which `marks` gives one. */
export function setMarks(
  plan: Plan,
  marks: { task?: (task: Task) => TaskMark | undefined; phase?: (phase: Phase) => Status | undefined },
): Plan {
  const lines = splitLines(plan.source);
  const rewrite = (number: number, change: (text: string) => string) => {
    const line = lines[number - 1] ?? '';
    lines[number - 1] = line.replace(line.trim(), () => change(line.trim()));
  };
  for (const phase of plan.phases) {
    const status = marks.phase?.(phase) ?? phase.status;
    if (status !== phase.status) rewrite(phase.line, (heading) => withStatus(heading, status));
    const wanted = phase.tasks.map((task) => [task, marks.task?.(task) ?? markOf(task)] as const);
    // In a plain list every item is a task only while none has a box, so they all get theirs together.
    if (wanted.every(([task, mark]) => mark === markOf(task))) continue;
    for (const [task, mark] of wanted) rewrite(task.line, (item) => withMark(item, task, mark));
  }
  const source = lines.join('');
  return source === plan.source ? plan : parsePlan(source);
}

/** Marks one task, and its phase as begun. */
export function markTask(plan: Plan, key: string, mark: TaskMark): Plan {
  return setMarks(plan, {
    task: (task) => (task.key === key ? mark : undefined),
    phase: (phase) => (phase.tasks.some((task) => task.key === key) ? 'IN_PROGRESS' : undefined),
  });
}

export function markPhase(plan: Plan, number: number, status: Status): Plan {
  return setMarks(plan, { phase: (phase) => (phase.number === number ? status : undefined) });
}

function withStatus(heading: string, status: Status): string {
  const closing = (heading.startsWith('#') && /\s#+$/.exec(heading)?.[0]) || '';
  const text = heading.slice(0, heading.length - closing.length);
  return (STATUS.test(text) ? text.replace(STATUS, `[${status}]`) : `${text} [${status}]`) + closing;
}

function withMark(item: string, task: Task, mark: TaskMark): string {
  const { bullet, box, rest } = partsOf(item, task);
  const tick = mark === 'done' ? '[x]' : '[ ]';
  const ticked = task.done === (mark === 'done') ? box : box.replace(/\[.*\]/u, tick);
  const text =
    mark === markOf(task) ? rest : rest.replace(IN_PROGRESS, '') + (mark === 'in_progress' ? ' (IN_PROGRESS)' : '');
  return bullet + (ticked || `${tick} `) + text;
}

function partsOf(item: string, task: Task): { bullet: string; box: string; rest: string } {
  const bullet = BULLET.exec(item)?.[0] ?? '';
  const content = item.slice(bullet.length);
  const box = content.replace(IN_PROGRESS, '').trim() === task.text ? '' : (BOX.exec(content)?.[0] ?? '');
  return { bullet, box, rest: content.slice(box.length) };
}

/** Adds open tasks at the end of a phase, written in the style of its last one. */
export function addTasks(plan: Plan, number: number, tasks: readonly NewTask[]): Plan {
  const phase = plan.phases.find((each) => each.number === number);
  if (!phase) throw new InputError(`the plan has no phase ${number}`, 'See polaris-plan for its phases.');
  const lines = splitLines(plan.source);
  const last = phase.tasks.at(-1);
  const model = last ? (lines[last.line - 1] ?? '') : '';
  const margin = /^[ \t]*/.exec(model)?.[0] ?? '';
  const { bullet, box } = last ? partsOf(model.trim(), last) : { bullet: '- ', box: '[ ] ' };

  const added = tasks.flatMap(({ text, details = [] }, index) => {
    const next = bullet.replace(/\d+/, (digits) => String(Number(digits) + index + 1));
    const nested = details.map((detail) => detail && margin + ' '.repeat(Math.max(next.length, 2)) + detail);
    return [`${margin}${next}${box && '[ ] '}${oneLine(text)}`, ...nested];
  });
  const underlined = /^\s*(?:={3,}|-{3,})\s*$/.test(lines[phase.line] ?? '');
  const grown = parsePlan(insert(lines, last?.lastLine ?? phase.line + Number(underlined), added));
  return phase.status === 'APPROVED' ? markPhase(grown, number, 'IN_PROGRESS') : grown;
}

/** Adds a phase, with no task yet, after the last. */
export function addPhase(plan: Plan, number: number, title: string): Plan {
  const lines = splitLines(plan.source);
  const last = plan.phases.at(-1);
  const hashes = /#+/.exec(last ? (lines[last.line - 1] ?? '').slice(0, 9) : '')?.[0] ?? '##';
  // Headings that are phases only by their boxes would stop being so beside one that says "Phase".
  const label = !last || /phase\s*\d/i.test(lines[last.line - 1] ?? '') ? `Phase ${number}: ` : '';
  const heading = `${hashes} ${label}${oneLine(title)} [PENDING]`;
  return parsePlan(insert(lines, last?.tasks.at(-1)?.lastLine ?? lines.length, ['', heading]));
}

/** The detail line that makes `command` a task's check. */
export function checkLine(command: string): string {
  const longest = Math.max(0, ...(command.match(/`+/g) ?? []).map((run) => run.length));
  const fence = '`'.repeat(longest + 1);
  return `- check: ${fence}${longest ? ` ${command} ` : command}${fence}`;
}

function insert(lines: string[], after: number, added: string[]): string {
  const newline = /\r*\n|\r/.exec(lines[0] ?? '')?.[0] ?? '\n';
  const before = lines.slice(0, after).join('');
  const gap = before === '' || /[\r\n]$/.test(before) ? '' : newline;
  return before + gap + added.map((line) => line + newline).join('') + lines.slice(after).join('');
}
