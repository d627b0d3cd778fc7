import { loadAll } from './catalogue.ts';
import type { Manual } from './command.ts';

/** The manual of `polaris` itself. */
export async function overview(): Promise<Manual> {
  const commands = (await loadAll()).map(([name, { summary }]) => [name, summary] as const);
  return {
    summary: 'get a coding task done by the agents you have, and prove that it is done',
    usage: ['COMMAND [ARGUMENT…]', 'completion bash|zsh|fish'],
    description: [
      'Polaris gets a coding task done by the agents that you already have, and proves that it is done. Each command can also be run as polaris-COMMAND.',
      'Results go to stdout; progress and warnings go to stderr. Every command that reports has `--json`. No process outlives the command that started it.',
    ],
    actions: { ...Object.fromEntries(commands), completion: 'print a completion script for bash, zsh or fish' },
    flags: {},
    examples: [
      ['polaris search "retry after a rate limit"', 'Find code, with no agent or key.'],
      ['gh issue view 12 | polaris task --policy sandbox | git am', 'Go from a bug report to a commit.'],
      [
        'polaris loop --policy sandbox "Add a --json flag to the export command"',
        'Go from a sentence to approved commits.',
      ],
      ['source <(polaris completion bash)', 'Complete commands and flags in this shell.'],
    ],
    environment: {
      POLARIS_CONFIG: "The user's config file, in place of the one below.",
      NO_COLOR: 'Turns colour off.',
      FORCE_COLOR: 'Turns colour on, even in a pipe, unless it is 0.',
    },
    files: {
      '$XDG_CONFIG_HOME/polaris/config.yaml': "The user's agents, providers and routes.",
      '.polaris/config.yaml': "The project's checks and routes. Commit it.",
      'Polaris.md': 'The plan.',
    },
    exits: {
      no: 'The answer is no: no hits, QA failed, drift is above the threshold, or the agent refused.',
      limit: 'A limit ended it: time, iterations, a budget, or no progress.',
    },
  };
}
