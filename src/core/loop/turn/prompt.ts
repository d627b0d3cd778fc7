import { basename } from 'node:path';
import { PLAN_FILE } from '../../config/locations.ts';
import { phaseName, type Plan, type Task } from '../../plan/plan.ts';
import type { Note } from '../../store/history/notes.ts';
import { clip } from '../../text/clip.ts';
import { fenced } from '../../text/fence.ts';
import { oneLine } from '../../text/printable.ts';
import { listSome } from '../../text/units.ts';
import type { Attempt, TaskRecord } from '../task/record.ts';

export interface WorkerBrief {
  task: Task;
  record: TaskRecord;
  plan: Plan;
  /** What the user asked for, if the loop planned it. */
  goal: string | null;
  /** The plan's prose above the task, and the user's notes. */
  guidance: string;
  /** For a task that mends a review's findings: the tasks that were reviewed. */
  criteria: string;
  promise: string;
  isSandboxed: boolean;
  /** The last try ran out of room. */
  isTight: boolean;
  checks: readonly string[];
  /** The checks are run with its programs on PATH. */
  venv: string | undefined;
  /** Checks that failed before this task was begun. */
  failing: readonly string[];
  code: string;
  /** Those of earlier workers. */
  notes: readonly Note[];
}

// Every part but the user's words is bounded, so the prompt does not grow with the plan, the repository or the number of turns.
const OUTLINE_LINES = 40;

export function workerPrompt(brief: WorkerBrief): string {
  const { task, record, goal, code, notes } = brief;
  // The user's own words are cut only when the agent has no room for them.
  const room = brief.isTight ? 8000 : Number.POSITIVE_INFINITY;
  const sections = {
    'Your task': clip([task.text, ...task.details].join('\n'), 8000),
    'Why the last turn on this task was not enough': record.setback && clip(record.setback.feedback, 8000),
    'Earlier turns on this task':
      record.attempts.length > 0 && `${record.attempts.map(recount).join('\n')}\n\nTheir edits are still in the files.`,
    'Tests that you owe': leftTests(record),
    'What the reviewed work was to do': brief.criteria,
    'What the user says of all tasks': clip(brief.guidance, room),
    'The larger goal': goal && clip(goal, room),
    'The plan': !brief.isTight && outline(brief.plan, task),
    Room: brief.isTight && 'The last try filled your context. Read only the parts of files that you need.',
    'Notes from earlier turns': notes.map((note) => `- ${oneLine(note.text)}`).join('\n'),
    'Code that may be relevant': code,
    Rules: rules(brief),
    'Your answer': `You may write any of these, each on a line of its own:
COMMIT: a subject for the commit, in this repository's style
WHY: a sentence or two for the commit's body, on why the change is as it is
NOTE: a fact that other tasks need, and that is not in the code or the notes above
NO_CHANGE: why the task is already done and needs no edit (this is checked)
FAILING_FIRST: why your new tests fail, if the task is to write tests before their code (this is checked)
BLOCKED: the question that only the user can answer, with the options that you see

If, and only if, the task is done, end your answer with this line:
<promise>${brief.promise}</promise>`,
  };
  const written = Object.entries(sections).flatMap(([title, text]) => (text ? [`# ${title}\n\n${text}\n`] : []));
  return written.join('\n');
}

function rules({ task, checks, venv, failing, isSandboxed }: WorkerBrief): string {
  const allowed = task.allowances.map(({ rule, path, reason }) => `${rule}${path ? ` in ${path}` : ''} (${reason})`);
  return [
    '- Do this task and no other, in the current folder. You may edit files, run commands and install what the project needs. The checks run in a fresh copy, with only the files that git does not ignore and the dependencies that the project declares.',
    "- Decide small things yourself. If the task can't be done without the user's decision or access, don't guess: ask with BLOCKED. Your edits are kept, and a later turn gets the answer.",
    '- Never ask for a secret, and never write one into a file: questions and answers are committed. Ask which variable or file has it.',
    `- Don't commit, and don't edit ${PLAN_FILE} or .polaris/. Polaris does that once it has checked your work.`,
    ...(isSandboxed
      ? [
          "- You are in a sandbox, and can write only here and in $TMPDIR. If it refuses something that the task needs, don't work around it: ask with BLOCKED.",
        ]
      : []),
    `- These must pass: ${clip([...checks, ...task.checks].join('; '), 2000)}`,
    ...(venv ? [`- They are run with the venv ${basename(venv)} activated.`] : []),
    ...(failing.length > 0 ? [`- Some fail already (${failing.join(', ')}). Break nothing more.`] : []),
    '- If you change what the code does and the project has tests, add one that fails without your change. Polaris runs it with the change undone, and with your code broken.',
    '- Never remove, skip or weaken a test or a check to get there. That is detected, and fails the task. If the task itself calls for it, do it and say so: only the user can allow it.',
    ...(allowed.length > 0 ? [`- The user has allowed this task: ${oneLine(allowed.join('; '), 2000)}`] : []),
  ].join('\n');
}

function leftTests({ owes = [] }: TaskRecord): string {
  const files = [...new Map(owes.map(({ file, source = '' }) => [file, source]))];
  const shown = files.map(([file, source]) => `${file}\n${fenced(clip(source, 4000))}`);
  return files.length > 0
    ? [
        'A reviewer stands by these. They are among your files, and will be committed. They must pass as they are written: mend the code, and edit them only for a linter or a formatter.',
        ...shown,
      ].join('\n\n')
    : '';
}

function recount({ agent, said, changed, failed }: Attempt): string {
  const parts = [
    `${agent} changed ${listSome(changed, 12) || 'nothing'}.`,
    said && `It said: "${said}"`,
    failed && `It fell short: ${failed}.`,
  ];
  return `- ${oneLine(parts.filter(Boolean).join(' '))}`;
}

/** The plan's phases, and the tasks of this one, around the task at hand. */
function outline(plan: Plan, current: Task): string {
  const mine = `- [ ] ${oneLine(current.text, 160)} (IN_PROGRESS)`;
  const item = ({ key, mark, text }: Task) =>
    key === current.key
      ? mine
      : `- [${mark === 'done' ? 'x' : ' '}] ${oneLine(text, 160)}${mark === 'blocked' || mark === 'skipped' ? ` (${mark.toUpperCase()})` : ''}`;
  const lines = plan.phases.flatMap((phase) => [
    `${oneLine(phaseName(phase), 160)} [${phase.status}]`,
    ...(phase.label === current.phase ? phase.tasks.map(item) : []),
  ]);
  const start = Math.max(0, lines.indexOf(mine) - OUTLINE_LINES / 2);
  return lines.slice(start, start + OUTLINE_LINES).join('\n');
}

export const FEEDBACK = {
  noPromise: (promise: string, answer: string) =>
    `It did not end with <promise>${promise}</promise>, so the task is taken as unfinished. It ended:\n${answer.slice(-1500)}`,
  cutShort: (why: string) => `It was cut short: ${why}. Go on from where it got to.`,
  noChange:
    'It said that the task was done, but no file had changed. Do the work or, if the files already do all that the task asks, say why in a NO_CHANGE line.',
  noTest: (request: string) => `${request} If no test could show it, change nothing and say why in a WHY line.`,
  hook: (output: string) => `The checks passed, but git refused the commit. Its hooks said:\n${output}`,
  conflict: (paths: readonly string[]) =>
    `Other work conflicts with this task's in: ${paths.join(', ')}.
Those files now hold both versions, between conflict markers. Keep what both sides meant, and remove the markers.`,
  submodule: (paths: readonly string[]) =>
    `It edited files in a submodule, which this repository's commit can't hold: ${paths.join(', ')}. Undo that, and do the task outside it.`,
  clones: (paths: readonly string[]) =>
    `It left a clone of another repository, which a commit can't hold: ${paths.join(', ')}. Remove the clone or, if its files are meant to be committed, its .git.`,
  secret: (paths: readonly string[]) =>
    `It put one of the user's secrets into ${paths.join(', ')}, so that turn's edits of those files were dropped. Make them again, and read the secret from its variable or its file when the code runs.`,
  ignored: (paths: readonly string[]) =>
    `Git ignores these, so the commit would not hold them, and the checks ran without them: ${listSome(paths, 12)}. If they belong to the change, move them, or add rules such as \`!/FOLDER/\` and \`!/FOLDER/**\` to .gitignore.`,
  merged: (failure: string) => `It passed alone, but not with the other work that was committed meanwhile.\n${failure}`,
};
