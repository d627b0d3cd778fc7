import { defineCommand, expectNoWords, type Session } from '../cli/command.ts';
import { EXIT } from '../cli/exit.ts';
import { ACTIONS, manual, type PlanFlags } from '../cli/plan/manual.ts';
import { renderPlan } from '../cli/views/plan.ts';
import { PLAN_FILE } from '../core/config/locations.ts';
import { InputError } from '../core/errors.ts';
import { addTask } from '../core/plan/add.ts';
import { requirePlan } from '../core/plan/file.ts';
import { allTasks, assertWorkable, type Plan, planData } from '../core/plan/plan.ts';
import { addNote, latestNotes } from '../core/store/history/notes.ts';
import { oneLine } from '../core/text/printable.ts';
import { suggest } from '../core/text/suggest.ts';
import { plural } from '../core/text/units.ts';
import { openWorkspace, type Workspace } from '../core/workspace.ts';

interface Call extends Session {
  workspace: Workspace;
  flags: PlanFlags;
  words: string[];
}

const NOTES_SHOWN = 100;

const RUN: Record<keyof typeof ACTIONS, (call: Call) => void | Promise<void>> = {
  show(call) {
    expectNoWords(call.words);
    const plan = requirePlan(call.workspace.root);
    if (plan.phases.length === 0) assertWorkable(plan);
    report(call, plan);
  },

  check(call) {
    expectNoWords(call.words);
    const plan = requirePlan(call.workspace.root);
    assertWorkable(plan);
    const tasks = allTasks(plan);
    const done = tasks.filter((task) => task.done).length;
    report(
      call,
      plan,
      `${PLAN_FILE} has ${plural(plan.phases.length, 'phase')} and ${plural(tasks.length, 'task')}, ${done} of them done.`,
    );
  },

  async draft(call) {
    const { draft } = await import('../cli/plan/draft.ts');
    report(call, await draft(call.workspace, call.words.join(' '), call.flags, call));
  },

  async add(call) {
    const { phase, check: checks = [], 'new-phase': newPhase } = call.flags;
    const { plan, number } = await addTask(call.workspace.root, {
      text: call.words.join(' '),
      checks,
      phase,
      newPhase,
    });
    report(call, plan, `Added to phase ${number}.`);
  },

  note({ workspace, words }) {
    addNote(workspace.history(), 'user', words.join(' '));
  },

  notes({ workspace, words, flags, terminal }) {
    expectNoWords(words);
    const notes = latestNotes(workspace.history(), NOTES_SHOWN).map((note) => ({
      ...note,
      at: new Date(note.at).toISOString(),
    }));
    if (flags.json) return terminal.json({ notes });
    for (const { at, author, text } of notes)
      terminal.print(`${terminal.stdout.style.dim(`${at.slice(0, 10)} ${oneLine(author)}:`)} ${oneLine(text)}`);
  },
};

export default defineCommand(manual, async ({ words: [action = 'show', ...words], ...invocation }) => {
  const run = new Map(Object.entries(RUN)).get(action);
  if (!run) throw new InputError(`unknown command "${action}"`, suggest(action, Object.keys(ACTIONS)));
  await run({ ...invocation, words, workspace: await openWorkspace() });
  return EXIT.ok;
});

function report({ terminal, flags }: Call, plan: Plan, text = renderPlan(plan, terminal.stdout.style)): void {
  for (const warning of plan.warnings) terminal.warn(warning);
  if (flags.json) terminal.json(planData(plan));
  else terminal.print(text);
}
