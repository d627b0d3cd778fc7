import { normalLabel } from '../../core/plan/lines.ts';
import type { Manual } from '../command.ts';
import * as flag from '../flags.ts';
import type { FlagValues } from '../parse.ts';

const flags = {
  spec: flag.text('FILE', 'draft: plan the work that this file describes.'),
  agent: flag.text('AGENT', "draft, add --from: who plans, in place of the plan's route."),
  replace: flag.toggle('draft: write over a plan that is not finished. A copy of that is kept.'),
  stdin: flag.optOut('draft: do not add piped input to TASK. With any, the plan gets no check.'),
  from: flag.text('FILE', 'add: have the planner turn review comments or a CI log into tasks. - is stdin.'),
  phase: flag.single('N', 'add: the phase to add to (default: the last).', (label) =>
    /^\d[\d.]*[a-z]?$/i.test(label) ? normalLabel(label) : flag.refuse("a phase's number", label),
  ),
  'new-phase': flag.text('TITLE', 'add: put the task in a new phase.'),
  check: flag.texts('COMMAND', 'add: a command that must pass before the task is ticked.'),
  json: flag.json,
};

export type PlanFlags = FlagValues<typeof flags>;

export const ACTIONS = {
  show: 'show the phases and tasks (the default)',
  check: 'say whether the loop can read the plan, and what it would pass over',
  draft: 'have an agent write the plan, for you to edit',
  add: 'add a task',
  answer: 'answer a blocked task, which opens it again; the answer is committed',
  allow: 'let a task do what the guard would stop',
  skip: 'leave a task out',
  undo: "take a task's change back in a new commit, and skip it",
  note: 'record a note for later turns',
  notes: 'show the latest notes',
  forget: 'remove a note, by its number or by words that no other has',
};

export const manual: Manual<typeof flags> = {
  summary: 'show, check, draft and edit Polaris.md',
  usage: [
    '[show|check|notes] [--json]',
    'draft [OPTION…] [TASK]',
    'add [OPTION…] TEXT',
    'add --from FILE',
    'answer ID TEXT',
    'allow ID RULE[:PATH]=REASON…',
    'skip|undo ID',
    'note TEXT',
    'forget NUMBER|WORDS',
  ],
  description: [
    'Shows, checks, drafts and edits Polaris.md, the plan that polaris-loop works through.',
    'A phase is a heading such as `## Phase 1: Title [PENDING]`. A task is a list item under it, such as `- [ ] Text`. What is nested under a task goes to its worker, and a nested `- check: COMMAND` must pass before the task is ticked. Prose goes to every worker and reviewer below it. Polaris changes no byte that is not a mark.',
    'ID is as `polaris-plan` shows it: 2-1 is the first task of phase 2. These commands, and edits by hand, work while a loop runs too.',
  ],
  actions: ACTIONS,
  flags,
  examples: [
    ['polaris-plan draft --spec docs/oauth.md', 'Draft a plan, to edit before running polaris-loop.'],
    ['polaris-plan add "Rotate refresh tokens" --check "npm test -- rotate"', 'Add a task to the last phase.'],
    ['gh pr view --comments | polaris-plan add --from -', 'Add what a review asks for, in a new phase.'],
    ['polaris-plan answer 2-1 "Sign them for one hour"', "Answer a worker's question."],
    ['polaris-plan note "The old client is frozen: do not edit it"', 'Tell every later worker something.'],
    ['polaris-plan --json | jq ".phases[].status"', 'Read the plan in a script.'],
  ],
  files: {
    'Polaris.md': 'The plan: UTF-8, at most 1 MB.',
    '.polaris/plans/': 'Copies of plans that were written over.',
    '.polaris/history.db': 'The notes.',
  },
  exits: {
    input:
      'Bad usage, an unknown id, an undo that conflicts, or the plan is missing or cannot be read. Nothing was changed.',
    limit: 'The planner ran out of time.',
  },
};
