import { type CommandContext, defineCommand, expectNoWords } from '../cli/command.ts';
import { EXIT } from '../cli/exit.ts';
import { ACTIONS, manual, type PlanFlags } from '../cli/plan/manual.ts';
import { renderPlan } from '../cli/views/plan.ts';
import { PLAN_FILE } from '../core/config/locations.ts';
import { InputError } from '../core/errors.ts';
import { assertAskedByPerson, isAskedByWorker } from '../core/loop/steer/asker.ts';
import type { Order } from '../core/loop/steer/order.ts';
import { assertAddable } from '../core/plan/add.ts';
import { requirePlan } from '../core/plan/file.ts';
import { allTasks, assertWorkable, type Plan, planData } from '../core/plan/plan.ts';
import { ALLOWANCE_SYNTAX, parseAllowance } from '../core/qa/guard/allow.ts';
import { addNote, latestNotes, noteNamed, PERSON, removeNote } from '../core/store/history/notes.ts';
import { oneLine } from '../core/text/printable.ts';
import { suggest } from '../core/text/suggest.ts';
import { plural } from '../core/text/units.ts';
import { openContext, type Context } from '../core/context.ts';

interface PlanInvocation extends CommandContext {
  context: Context;
  flags: PlanFlags;
  words: string[];
}

const NOTES_SHOWN = 100;
const MAX_ANSWER_LENGTH = 4000;

const RUN: Record<keyof typeof ACTIONS, (call: PlanInvocation) => void | Promise<void>> = {
  async show(call) {
    expectNoWords(call.words);
    const plan = await currentPlan(call);
    if (plan.phases.length === 0) assertWorkable(plan);
    report(call, plan);
  },

  async check(call) {
    expectNoWords(call.words);
    const plan = await currentPlan(call);
    assertWorkable(plan);
    const tasks = allTasks(plan);
    const done = tasks.filter(({ mark }) => mark === 'done').length;
    report(
      call,
      plan,
      `${PLAN_FILE} has ${plural(plan.phases.length, 'phase')} and ${plural(tasks.length, 'task')}, ${done} of them done.`,
    );
  },

  async draft(call) {
    const { draft } = await import('../cli/plan/draft.ts');
    report(call, await draft(call.context, call.words.join(' '), call.flags, call));
  },

  async add(call) {
    if (call.flags.from !== undefined) return addFrom(call, call.flags.from);
    const { phase, check: checks = [], 'new-phase': newPhase } = call.flags;
    const addition = { text: call.words.join(' '), checks, phase, newPhase };
    assertAddable(addition);
    await order(call, { action: 'add', ...addition });
  },

  async answer(call) {
    const [id, words] = idIn(call, 'answer ID TEXT');
    const text = oneLine(words.join(' '));
    if (!text) throw new InputError('the answer is empty', 'Write: polaris-plan answer ID "TEXT"');
    if (text.length > MAX_ANSWER_LENGTH)
      throw new InputError(
        `the answer is over the limit of ${MAX_ANSWER_LENGTH} characters`,
        'Put it in a file, and name that.',
      );
    if ((await call.context.secrets()).within(text).length > 0)
      throw new InputError(
        'the answer has one of your secrets in it, and answers are committed',
        'Say which variable or file has it.',
      );
    await order(call, { action: 'answer', id, text });
  },

  allow(call) {
    const [id, allowances] = idIn(call, `allow ID ${ALLOWANCE_SYNTAX}`);
    if (allowances.length === 0)
      throw new InputError('there is nothing to allow', `Write: polaris-plan allow ID ${ALLOWANCE_SYNTAX}`);
    if (allowances.map(parseAllowance).some(({ reason }) => reason === 'REASON'))
      throw new InputError('the allowance gives no reason', 'Write yours in place of REASON. It goes into the commit.');
    return order(call, { action: 'allow', id, allowances });
  },

  skip(call) {
    const [id, rest] = idIn(call, 'skip ID');
    expectNoWords(rest);
    return order(call, { action: 'skip', id });
  },

  undo(call) {
    const [id, rest] = idIn(call, 'undo ID');
    expectNoWords(rest);
    return order(call, { action: 'undo', id });
  },

  note({ context, words }) {
    addNote(context.history(), isAskedByWorker() ? 'worker' : PERSON, words.join(' '));
  },

  notes({ context, words, flags, terminal }) {
    expectNoWords(words);
    const notes = latestNotes(context.history(), NOTES_SHOWN).map((note) => ({
      ...note,
      at: new Date(note.at).toISOString(),
    }));
    if (flags.json) return terminal.json({ notes });
    const { style, isTerminal } = terminal.stdout;
    for (const { id, at, author, text } of notes)
      terminal.print(
        `${style.dim(`${at.slice(0, 10)} ${oneLine(author)}:`)} ${oneLine(text)}${isTerminal ? style.dim(` (${id})`) : ''}`,
      );
  },

  forget({ context, words }) {
    assertAskedByPerson('remove a note');
    const history = context.history();
    removeNote(history, noteNamed(history, words.join(' ')).id);
  },
};

export default defineCommand(manual, async ({ words: [action = 'show', ...words], ...invocation }) => {
  const run = new Map(Object.entries(RUN)).get(action);
  if (!run) throw new InputError(`unknown command "${action}"`, suggest(action, Object.keys(ACTIONS)));
  await run({ ...invocation, words, context: await openContext() });
  return EXIT.ok;
});

function idIn({ words: [id, ...rest] }: PlanInvocation, usage: string): [id: string, rest: string[]] {
  assertAskedByPerson(`${usage.split(' ')[0]} a task`);
  if (id === undefined) throw new InputError('no task is named', `Write: polaris-plan ${usage}`);
  return [id, rest];
}

async function addFrom(call: PlanInvocation, file: string): Promise<void> {
  const { phase, check, 'new-phase': newPhase } = call.flags;
  assertAskedByPerson('use --from');
  expectNoWords(call.words);
  if (check || phase || newPhase)
    throw new InputError("--from can't be used with --check, --phase or --new-phase", 'Leave those out.');
  const additions = await (await import('../cli/plan/draft.ts')).followUp(call.context, file, call.flags, call);
  const lines: string[] = [];
  for (const addition of additions)
    lines.push(`${await send(call, { action: 'add', ...addition })} ${oneLine(addition.text)}`);
  report(call, await currentPlan(call), lines.join('\n') || 'The planner found nothing to do in that.');
}

async function order(call: PlanInvocation, wanted: Order): Promise<void> {
  const message = await send(call, wanted);
  report(call, await currentPlan(call), message);
}

async function send({ context, signal, terminal }: PlanInvocation, wanted: Order): Promise<string> {
  const { steer } = await import('../core/loop/steer/steer.ts');
  return steer(wanted, { context, signal, warn: (warning) => terminal.warn(warning) });
}

async function currentPlan({ context: { root } }: PlanInvocation): Promise<Plan> {
  const { readCurrentPlan } = await import('../core/report/current-plan.ts');
  return (await readCurrentPlan(root)) ?? requirePlan(root);
}

function report({ terminal, flags }: PlanInvocation, plan: Plan, text = renderPlan(plan, terminal.stdout)): void {
  for (const warning of plan.warnings) terminal.warn(warning);
  if (flags.json) terminal.json(planData(plan));
  else terminal.print(text);
}
