import type { Manual } from '../command.ts';
import * as flag from '../flags.ts';
import type { FlagValues } from '../parse.ts';

const flags = {
  spec: flag.text('FILE', 'draft: plan the work that this file describes.'),
  agent: flag.text('AGENT', "draft: who plans, in place of the plan's route."),
  replace: flag.toggle('draft: write over a plan that is not finished. A copy of that is kept.'),
  stdin: flag.optOut('draft: do not add piped input to TASK.'),
  phase: flag.amount('N', 'add: the phase to add to (default: the last).'),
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
  note: 'record a note for later turns',
  notes: 'show the latest notes',
};

export const manual: Manual<typeof flags> = {
  summary: 'show, check, draft and edit Polaris.md',
  usage: ['[show|check|notes] [--json]', 'draft [OPTION…] [TASK]', 'add [OPTION…] TEXT', 'note TEXT'],
  description: [
    'Shows, checks, drafts and edits Polaris.md, the plan that polaris-loop works through.',
    'A phase is a heading such as `## Phase 1: Title [PENDING]`. A task is a list item under it, such as `- [ ] Text`. What is nested under a task goes to its worker, and a nested `- check: COMMAND` must pass before the task is ticked. Prose, code fences and comments are left alone, and so is every byte that is not a mark.',
    'A task can be added while the loop runs. Any other edit of yours should wait until it has stopped.',
  ],
  actions: ACTIONS,
  flags,
  examples: [
    ['polaris-plan draft --spec docs/oauth.md', 'Draft a plan, to edit before running polaris-loop.'],
    ['polaris-plan add "Rotate refresh tokens" --check "npm test -- rotate"', 'Add a task to the last phase.'],
    ['polaris-plan note "The old client is frozen: do not edit it"', 'Tell every later worker something.'],
    ['polaris-plan --json | jq ".phases[].status"', 'Read the plan in a script.'],
  ],
  files: {
    'Polaris.md': 'The plan: UTF-8, at most 1 MB.',
    '.polaris/plans/': 'Copies of plans that were written over.',
    '.polaris/history.db': 'The notes.',
  },
  exits: {
    input: 'Bad usage, or the plan is missing or cannot be read. Nothing was changed.',
    limit: 'The planner ran out of time.',
  },
};
