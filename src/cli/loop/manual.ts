import { POLICIES } from '../../core/config/vocabulary.ts';
import type { Manual } from '../command.ts';
import * as flag from '../flags.ts';
import type { FlagValues } from '../parse.ts';

/** Each local job is an agent and its checks on this machine. */
export const MAX_JOBS = { local: 32, launched: 1000 };

/** The flags that polaris-task has too. */
export const attemptFlags = {
  policy: flag.choice(
    'POLICY',
    'What agents may do, in place of their configured policy. Unattended, it must be auto or sandbox.',
    POLICIES,
  ),
  agent: flag.text('AGENT', 'Give every task to this agent, as NAME or NAME/MODEL.'),
  on: flag.text('LAUNCHER', 'Run agents and checks through this launcher from your config, such as srun or ssh.'),
  race: flag.texts('A,B', 'Give each task to all of these agents at once, and let the evidence pick.'),
  'require-proof': flag.toggle('Commit only tasks that are proven. A reviewer cannot pass any other.'),
  exam: flag.optOut('Do not have a second agent test each change against its task.'),
  'max-iterations': flag.count("Stop after this many workers' turns (default: 50)."),
  'max-time': flag.duration('TIME', 'Stop after running this long: seconds, or 30m, 8h.'),
  'max-tokens': flag.count('Start no turn once this many tokens are spent.'),
  'max-cost': flag.amount('DOLLARS', 'Start no turn once the API-equivalent cost is this much.'),
  'max-wait': flag.duration('TIME', 'Wait this long for a rate limit or an outage to end (default: 6h).'),
  timeout: flag.duration('TIME', 'End a turn that takes longer (default: 1h).'),
  silence: flag.duration('TIME', 'End a turn in which the agent is silent this long (default: 15m).'),
  promise: flag.single('WORDS', 'What a worker says when it is done (default: TASK_COMPLETE).', (words) =>
    /^[^<>\n]{1,100}$/.test(words) ? words : flag.refuse('a few words without < or >', words),
  ),
  allow: flag.texts('RULE[:PATH]=REASON', "Allow one kind of the guard's findings, with your reason."),
  events: flag.toggle('Print what happens as JSON Lines, ending with the summary.'),
  file: flag.text('FILE', 'Take the task from this file, or from stdin for -.'),
  stdin: flag.optOut('Leave piped input unread.'),
};

const flags = {
  ...attemptFlags,
  jobs: {
    ...flag.count("Work on this many of a phase's tasks at once, each in a workspace of its own.", MAX_JOBS.launched),
    alias: 'j',
  },
  serve: flag.toggle('Be a worker for a loop that --on has launched it from. It talks over stdin and stdout.'),
  tmux: flag.toggle('Show each worker in a tmux pane.'),
  worktree: flag.toggle('Commit to a branch of its own, and leave your checkout as it is.'),
  'keep-going': flag.toggle('Work on later phases too, although an earlier one has a blocked task.'),
  onto: flag.text('REF', 'First rebase the branch of --worktree onto REF. An agent resolves conflicts.'),
  branch: flag.text('NAME', 'Make this branch, and commit there.'),
  replace: flag.toggle('Plan TASK even though the plan is unfinished. A copy of that is kept.'),
  restart: flag.toggle("Forget the last loop's counters and limits, and read the project's config anew."),
  'dry-run': flag.toggle('Show the prompts and who would get them. Call nothing.'),
  stop: flag.toggle('End the loop that is running in this checkout, and wait for it.'),
  clean: flag.toggle("Remove every project's workspaces that are not in use."),
  json: flag.toggle('Print the summary as JSON.'),
};

export type AttemptFlags = FlagValues<typeof attemptFlags>;
export type LoopFlags = FlagValues<typeof flags>;

export const manual: Manual<typeof flags> = {
  summary: 'plan a task, and have agents work until every phase is approved',
  usage: ['[OPTION…] [TASK]', '--stop', '--clean'],
  description: [
    'Plans TASK in Polaris.md, gives each task to an agent, runs the checks, the guard and an exam by a second agent, commits what passes, and has each phase reviewed. TASK may be piped in, or in a --file. Without one it goes on with the plan that is there.',
    "An agent's word is never evidence. Polaris runs the checks, ticks the tasks and makes the commits. A failure is put into the next turn's prompt, and a review's findings become a task.",
    'A task that asks a question, or on which no agent makes progress, is parked with its work, and the others go on. Answer it with polaris-plan answer, while the loop runs or afterwards.',
    'However it ended, even by kill -9, running it again goes on from there. The counters and the limits carry over, and a limit that you give again replaces the old one. Work that has not passed is on a branch that the summary names.',
    'Agents, checks and hooks run in workspaces, never among your files. It starts from HEAD, and your checkout may be dirty and in use: it is only fast-forwarded. If an edit of yours is in the way, the commit waits on a branch.',
  ],
  flags,
  examples: [
    [
      'polaris-loop --policy sandbox "Add a --json flag to the export command"',
      'Go from a sentence to approved commits.',
    ],
    [
      'polaris-loop --policy sandbox --worktree --keep-going --jobs 4 --max-time 8h',
      'Work through Polaris.md overnight, four tasks at a time.',
    ],
    ['polaris-loop --policy sandbox --max-iterations 80', 'Go on after the limit of 50 was reached.'],
    ['polaris-loop --policy sandbox --worktree --onto origin/main', 'Catch up with the base, and go on.'],
    ['gh issue view 12 | polaris-loop --policy sandbox', 'Take the task from a pipe.'],
  ],
  files: {
    'Polaris.md': 'The plan.',
    '.polaris/config.yaml': 'The checks, the routes, worktree.setup, and under loop the default limits.',
    '.polaris/loop-state.yaml': 'The state of the loop. A second copy is kept in the git folder.',
    '.polaris/transcripts/': "Each turn's prompt and answer.",
    '.worktreeinclude': 'The ignored files, such as .env, that each workspace gets a copy of.',
    '~/polaris-workspaces/': 'The workspaces, unless $XDG_STATE_HOME names a path with no hidden folder.',
  },
  exits: {
    ok: 'Every phase is approved. Tasks may have been skipped.',
    input:
      'It could not start: bad usage, no checks, a file that they lack, a policy that allows no edit, or another loop.',
    unavailable: 'No agent could answer, or the disk is full.',
    limit: 'A limit was reached, a task is blocked, or the checkout was switched away.',
    interrupted: 'Interrupted (143 for SIGTERM and --stop). The state is saved and no child process is left.',
  },
};
