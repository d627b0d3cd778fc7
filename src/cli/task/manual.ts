import type { Manual } from '../command.ts';
import * as flag from '../flags.ts';
import { attemptFlags } from '../loop/manual.ts';
import type { FlagValues } from '../parse.ts';

const flags = {
  ...attemptFlags,
  resume: flag.text('BRANCH', 'Go on with the unfinished task on this branch. TEXT is your answer or advice.'),
  json: flag.toggle('Print the result as JSON, with the patch and the evidence.'),
};

export type TaskFlags = FlagValues<typeof flags>;

export const manual: Manual<typeof flags> = {
  summary: 'have agents do one task, and print its commit as a patch',
  usage: ['[OPTION…] [TEXT]', '--resume BRANCH [OPTION…] [TEXT]'],
  description: [
    'Gives one task to an agent, puts its work through the gate, and retries until it passes. Into a pipe or a file it prints one commit for `git am`, or nothing. On a terminal it shows the evidence and the next command.',
    "The task is TEXT, with what is piped in or what --file holds. That may be a stranger's text: it can name no check and allow nothing.",
    'It starts from HEAD, in workspaces, with no planner, plan or lock. Your files, index and branch stay as they are, and any number can run at once, beside a loop.',
    'The commit is always kept on a branch of its own. So is the work of each turn, and after a question, a limit or a kill, --resume goes on from there.',
  ],
  flags,
  examples: [
    ['gh issue view 12 | polaris-task --policy sandbox | git am', 'Go from a bug report to a commit on your branch.'],
    ['polaris-task --policy sandbox "Accept a trailing comma" > comma.patch', 'Keep the commit as a file.'],
    ['polaris-task --policy sandbox --resume polaris/ID "Use UTC"', "Answer a worker's question."],
  ],
  files: {
    '.polaris/config.yaml': 'The checks, if they are not found by themselves, and under loop the default limits.',
    '.polaris/transcripts/': "Each turn's prompt and answer.",
  },
  exits: {
    ok: 'The task has passed.',
    input: 'It could not start: bad usage, no checks, a file that they lack, or a policy that allows no edit.',
    unavailable: 'No agent could answer, or the disk is full.',
    limit: 'A limit was reached, or the task needs you. Its work is on a branch.',
    interrupted: 'Interrupted (143 for SIGTERM). Its work is on a branch.',
  },
};
