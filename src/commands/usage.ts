import { defineCommand, expectNoWords, type Invocation } from '../cli/command.ts';
import { EXIT } from '../cli/exit.ts';
import { choice, choices, json, moment, toggle } from '../cli/flags.ts';
import { USAGE_FORMATS } from '../cli/views/usage.ts';
import { InputError } from '../core/errors.ts';
import { GROUPINGS, reportUsage } from '../core/report/usage.ts';
import { pruneHistory } from '../core/store/history/prune.ts';
import { plural } from '../core/text/units.ts';
import { openContext } from '../core/context.ts';

const FLAGS = {
  by: choices('KEY', 'Group by agent (the default), model, stage, task_type or day; commas for several.', GROUPINGS),
  since: moment('WHEN', 'Count only from then on: an age such as 12h or 7d, or a date such as 2026-03-09.'),
  format: choice('FORMAT', 'table (the default), json or csv.', ['table', 'json', 'csv']),
  json,
  csv: toggle('Print the groups as CSV.'),
  prune: moment('WHEN', 'Delete the calls, QA results and cached answers from before that age or date.'),
};

export default defineCommand(
  {
    summary: 'show tokens, latency, cost and pass rates',
    usage: ['[OPTION…]', '--prune WHEN'],
    description: [
      "Sums up the model calls that were made in this project, and how often the gate passed each agent's work. Outside a project it shows the calls that were made outside any.",
      'Costs are API-equivalent estimates: what the tokens would cost at list prices, which is not what a subscription bills. An unknown price shows as unknown, and a sum that leaves such calls out ends in +. A count that holds estimated tokens starts with ~.',
      "CACHED counts the calls that Polaris's own cache answered. LATENCY is the mean of the others.",
      'Pruning keeps notes and conversations. The router forgets the outcomes that are pruned.',
    ],
    flags: FLAGS,
    examples: [
      ['polaris-usage --since 7d', 'The last week, by agent.'],
      ['polaris-usage --by day,model --csv > usage.csv', 'For a spreadsheet.'],
      ['polaris-usage --prune 90d', 'Keep the last 90 days.'],
    ],
    files: { '.polaris/history.db': 'Calls and outcomes. Outside a project it is in $XDG_STATE_HOME/polaris.' },
    exits: { unavailable: 'The history could not be read or written.' },
  },
  run,
);

type UsageInvocation = Invocation<typeof FLAGS>;

async function run(invocation: UsageInvocation): Promise<number> {
  const { flags, words, terminal } = invocation;
  expectNoWords(words);
  const format = formatOf(flags);
  if (flags.prune !== undefined) return prune(invocation, flags.prune);

  const history = (await openContext()).pastHistory();
  const report = await reportUsage(history, { by: [...new Set(flags.by ?? (['agent'] as const))], since: flags.since });
  terminal.print(USAGE_FORMATS[format](report, terminal.stdout));
  return EXIT.ok;
}

function formatOf({ format, json, csv }: UsageInvocation['flags']): keyof typeof USAGE_FORMATS {
  const asked = new Set(([format, json && 'json', csv && 'csv'] as const).flatMap((name) => name || []));
  if (asked.size > 1) throw new InputError(`${[...asked].join(' and ')} were both asked for`, 'Choose one format.');
  return [...asked][0] ?? 'table';
}

async function prune({ flags, terminal }: UsageInvocation, before: number): Promise<number> {
  const format = formatOf(flags);
  if (flags.by || flags.since !== undefined || format === 'csv') {
    throw new InputError("--prune can't be used with --by, --since or --csv: it prints no report", 'Run it alone.');
  }
  const history = (await openContext()).pastHistory();
  const { calls = 0, outcomes = 0, qaRuns = 0, answers = 0 } = history ? pruneHistory(history, before) : {};
  if (format === 'json') terminal.json({ pruned: { calls, outcomes, qa_runs: qaRuns, answers } });
  else {
    const counts = [plural(calls, 'call'), plural(outcomes, 'outcome'), plural(qaRuns, 'QA run')];
    terminal.print(`Deleted ${counts.join(', ')} and ${plural(answers, 'cached answer')}.`);
  }
  return EXIT.ok;
}
