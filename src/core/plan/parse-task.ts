import { InputError } from '../errors.ts';
import { type Allowance, ALLOWANCE_SYNTAX, parseAllowance } from '../qa/guard/allow.ts';
import { isGuardRule } from '../qa/guard/rules.ts';
import { BOX, BULLET, HASHES, type Line, planError, TASK_MARK, type Warn } from './lines.ts';
import type { Task, TaskMark } from './plan.ts';

const TICKS = ['x', 'X', '✓', '✔', '✅'];
const LABELLED = /^[*_]{0,2}(check|allow|question|answer)[*_]{0,2}\s?:[*_]{0,2}\s*/i;

/** As in "checks: …", "[ ] check: …" and, with nothing after it, "check `make`". */
const NEAR_CHECK = /^(?:\[.?\]\s*[*_]{0,2}checks?[*_]{0,2}\s?:|[*_]{0,2}checks[*_]{0,2}\s?:|checks? `[^`]+`$)/i;

/** A list item or a heading, and what is under it. */
export interface Item {
  head: Line;
  nested: Line[];
}

const afterBullet = (text: string) => text.replace(BULLET, '');
const isOpenBox = (line: Line) => !boxIn(afterBullet(line.text))?.sign;

/** What a detail line is, if it is one that Polaris reads or writes. */
export function labelOf(text: string): string | undefined {
  return LABELLED.exec(afterBullet(text.trim()))?.[1]?.toLowerCase();
}

export function isCheck(line: Line): boolean {
  return !line.quoted && labelOf(line.text) === 'check';
}

/** "allow: guests to log in" is prose. An allowance names a rule, or gives a reason after `=`. */
export function isAllowance(text: string): boolean {
  const value = valueOf(text);
  return labelOf(text) === 'allow' && (value.includes('=') || isGuardRule(/[\w-]+/.exec(value)?.[0] ?? ''));
}

export function hasBox(line: Line): boolean {
  return !line.quoted && boxIn(afterBullet(line.text)) !== undefined;
}

/** The box that the text begins with. "[1] A source" is a citation. */
export function boxIn(text: string): { source: string; sign: string } | undefined {
  const [source, sign = ''] = BOX.exec(text) ?? [];
  return source === undefined || /\d/.test(sign) ? undefined : { source, sign };
}

export function parseTask({ head, nested }: Item, warn: Warn): Omit<Task, 'key' | 'id' | 'phase' | 'prose'> {
  const content = head.text.replace(HASHES.test(head.text) ? HASHES : BULLET, '');
  const { source: box = '', sign = '' } = boxIn(content) ?? {};
  if (sign && !TICKS.includes(sign)) {
    throw planError(head.number, `[${sign}] is neither open nor done`, 'Write [ ] or [x].');
  }
  const rest = content.slice(box.length);
  const text = rest.replace(TASK_MARK, '').trim();
  if (!text) throw planError(head.number, 'the task has no text', 'Say what is to be done, or remove the line.');

  const steps = HASHES.test(head.text) && !box ? nested.filter(hasBox) : [];
  const isDone = steps.length > 0 ? !steps.some(isOpenBox) : sign !== '';
  const mark = isDone ? 'done' : markIn(rest);
  warnOfOtherDialects({ head, nested }, mark, warn);
  warnOfNearMisses({ head, nested }, text, warn);
  const lines = nested.slice(0, nested.findLastIndex((line) => line.text !== '') + 1);
  const margin = lines.reduce((least, line) => (line.text ? Math.min(least, line.indent) : least), Infinity);
  return {
    text,
    mark,
    checks: lines.filter(isCheck).map(commandOf),
    allowances: lines.flatMap((line) => (!line.quoted && isAllowance(line.text) ? allowanceOf(line, warn) : [])),
    details: lines.map((line) => line.text && ' '.repeat(line.indent - margin) + line.text),
    line: head.number,
    lastLine: lines.at(-1)?.number ?? head.number,
  };
}

function markIn(text: string): TaskMark {
  const word = TASK_MARK.exec(text)?.[1]?.toLowerCase();
  if (word === undefined) return 'open';
  return word === 'blocked' || word === 'skipped' ? word : 'in_progress';
}

/** Other tools give a meaning to a star after a box, and to the boxes under a task. */
function warnOfOtherDialects({ head, nested }: Item, mark: TaskMark, warn: Warn): void {
  const boxes = nested.filter(hasBox);
  const open = boxes.filter(isOpenBox);
  const isOptional = (line: Line) => /^\[ ?\]\*\s/.test(afterBullet(line.text));
  // The tick on a heading stands for the steps under it.
  if (mark === 'skipped' || (mark === 'done' && HASHES.test(head.text))) return;
  if (mark === 'done') {
    for (const line of open)
      warn(line, 'this open box is under a ticked task, so it will not be done; make it a task of its own');
    return;
  }
  if (isOptional(head)) warn(head, 'this optional task will be done like any other; end it with (SKIPPED) to leave it');
  for (const line of open.filter(isOptional))
    warn(line, 'this optional step is part of the task above it; remove it to leave it out');
  if (boxes.length > 0 && open.length === 0)
    warn(head, 'every box under this task is ticked, but it is open and will be worked on; tick it if it is done');
}

/** A line that was meant for Polaris, and that only the worker will read. */
function warnOfNearMisses({ head, nested }: Item, text: string, warn: Warn): void {
  const advice = 'write it as - check: `COMMAND`, under its task and with no box';
  if (labelOf(text) === 'check' && valueOf(text).startsWith('`'))
    warn(head, `this is a task, and not a check; ${advice}`);
  for (const line of nested.filter(({ quoted }) => !quoted)) {
    if (NEAR_CHECK.test(afterBullet(line.text))) warn(line, `this is not run as a check; ${advice}`);
    const bare = afterBullet(line.text).replace(BOX, '');
    // One word is no sentence, and an allowance has no box.
    const isMeant = labelOf(bare) === 'allow' && (isAllowance(bare) || !/\s/.test(valueOf(bare)));
    if (isMeant && !isAllowance(line.text)) warn(line, `this allows nothing; write it as - allow: ${ALLOWANCE_SYNTAX}`);
  }
}

function valueOf(text: string): string {
  return afterBullet(text.trim()).replace(LABELLED, '');
}

function commandOf(line: Line): string {
  const rest = valueOf(line.text);
  const spans = [...rest.matchAll(/(?<!`)(`+)([^`].*?)(?<!`)\1(?!`)/g)].map((span) => span[2] ?? '');
  const [command = rest] = spans;
  if (spans.length > 1 || !command.trim()) {
    throw planError(line.number, 'a check must name one command', 'Write it as - check: `npm test`, one a line.');
  }
  return command.trim();
}

function allowanceOf(line: Line, warn: Warn): Allowance[] {
  try {
    return [parseAllowance(valueOf(line.text).replace(/^`([^`]*)`/, '$1'))];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    warn(line, `this allows nothing: ${error.message}. ${error.advice ?? ''}`.trim());
    return [];
  }
}
