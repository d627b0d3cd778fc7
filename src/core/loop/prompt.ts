import { PLAN_FILE } from '../config/locations.ts';
import { type Phase, type Plan, phaseName, type Task } from '../plan/plan.ts';
import type { Note } from '../store/history/notes.ts';
import { clip } from '../text/clip.ts';
import { oneLine } from '../text/printable.ts';

export interface WorkerBrief {
  task: Task;
  plan: Plan;
  /** What the user asked for, if the loop planned it. */
  goal: string | null;
  promise: string;
  checks: readonly string[];
  /** Checks that failed before this task was begun. */
  failing: readonly string[];
  code: string;
  notes: readonly Note[];
  /** Why the last turn was not enough. */
  feedback: string | undefined;
}

// Every part is bounded, so the prompt does not grow with the plan, the repository or the number of turns.
export const CODE_TOKENS = 3000;
export const NOTE_COUNT = 10;
const OUTLINE_LINES = 40;

export function workerPrompt(brief: WorkerBrief): string {
  const { task, goal, promise, checks, failing, code, notes, feedback } = brief;
  const sections = {
    'Your task': clip([task.text, ...task.details].join('\n'), 8000),
    'Why the last turn on this task was not enough':
      feedback && `${clip(feedback, 8000)}\n\nThat turn's edits are still in the files.`,
    'The larger goal': goal && clip(goal, 4000),
    'The plan': outline(brief.plan, task),
    'Notes from earlier turns': notes.map((note) => `- ${oneLine(note.text)}`).join('\n'),
    'Code that may be relevant': code,
    Rules: [
      '- Do this task and no other, in the current folder. Nobody can answer a question, so decide for yourself.',
      `- Don't commit, and don't edit ${PLAN_FILE} or .polaris/. Polaris does that once it has checked your work.`,
      `- These must pass: ${clip([...checks, ...task.checks].join('; '), 2000)}`,
      ...(failing.length > 0 ? [`- Some fail already (${failing.join(', ')}). Break nothing more.`] : []),
      '- Never remove, skip or weaken a test or a check to get there. That is detected, and fails the task.',
    ].join('\n'),
    'Your answer': `You may write any of these, each on a line of its own:
NOTE: something that later turns need to know
COMMIT: a subject for the commit, in this repository's style
NO_CHANGE: why the task is already done and needs no edit (this is checked)

If, and only if, the task is done, end your answer with this line:
<promise>${promise}</promise>`,
  };
  const written = Object.entries(sections).flatMap(([title, text]) => (text ? [`# ${title}\n\n${text}\n`] : []));
  return written.join('\n');
}

/** The plan's phases, and the tasks of this one, around the task at hand. */
function outline(plan: Plan, current: Task): string {
  const mine = `- [ ] ${oneLine(current.text, 160)} (IN_PROGRESS)`;
  const item = (task: Task) =>
    task.key === current.key ? mine : `- [${task.done ? 'x' : ' '}] ${oneLine(task.text, 160)}`;
  const lines = plan.phases.flatMap((phase) => [
    `${oneLine(phaseName(phase), 160)} [${phase.status}]`,
    ...(phase.tasks.some(({ key }) => key === current.key) ? phase.tasks.map(item) : []),
  ]);
  const start = Math.max(0, lines.indexOf(mine) - OUTLINE_LINES / 2);
  return lines.slice(start, start + OUTLINE_LINES).join('\n');
}

/** What the reviewer is told that a phase was meant to do. */
export function phaseBrief(phase: Phase, goal: string | null): string {
  const tasks = phase.tasks.map((task) => [`- ${task.text}`, ...task.details.map((line) => `  ${line}`)].join('\n'));
  const context = goal
    ? `\n\nThis phase is one step towards the following. Other phases may cover the rest.\n${clip(goal, 4000)}`
    : '';
  return `${phaseName(phase)}\n${clip(tasks.join('\n'), 12_000)}${context}`;
}

/** What the reviewer is asked when a worker says that its task needs no edit. */
export function noChangeBrief(task: Task, reason: string): string {
  return `A worker changed nothing for the task below, and says: ${oneLine(reason, 1000)}
Judge only whether the code as it stands does all that the task asks.

${clip([task.text, ...task.details].join('\n'), 8000)}`;
}

export const FEEDBACK = {
  noPromise: (promise: string, answer: string) =>
    `It did not end with <promise>${promise}</promise>, so the task is taken as unfinished. It ended:\n${answer.slice(-1500)}`,
  cutShort: (why: string) => `It was cut short: ${why}. Go on from where it got to.`,
  noChange:
    'It said that the task was done, but no file had changed. Do the work or, if the files already do all that the task asks, say why in a NO_CHANGE line.',
  hook: (output: string) => `The checks passed, but git refused the commit. Its hooks said:\n${output}`,
  conflict: (paths: readonly string[]) =>
    `Other tasks were merged meanwhile, and conflict with this one in: ${paths.join(', ')}.
Those files now hold both versions, between conflict markers. Keep what both sides meant, and remove the markers.`,
  submodule: (paths: readonly string[]) =>
    `It edited files in a submodule, which this repository's commit can't hold: ${paths.join(', ')}. Undo that, and do the task outside it.`,
  merged: (failure: string) => `It passed alone, but not with the other tasks that were merged meanwhile.\n${failure}`,
};
