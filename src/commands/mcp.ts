import { existsSync, realpathSync, statSync } from 'node:fs';
import { defineCommand } from '../cli/command.ts';
import { EXIT } from '../cli/exit.ts';
import { choice, count, duration, text, toggle } from '../cli/flags.ts';
import { POLICIES } from '../core/config/vocabulary.ts';
import { errorMessage, InputError } from '../core/errors.ts';
import { type Domain, DOMAIN_NAMES, DOMAINS, USUAL_MAX_DEPTH } from '../core/mcp/domains.ts';
import { oneLine } from '../core/text/printable.ts';
import { suggest } from '../core/text/suggest.ts';

export default defineCommand(
  {
    summary: "serve Polaris's tools to an agent or editor over MCP",
    usage: ['[OPTION…] [DOMAIN…]'],
    description: [
      'Speaks the Model Context Protocol on stdin and stdout, until stdin closes. An agent or editor starts it: polaris-init --editor writes the settings for that. Without DOMAIN it serves all three.',
      'With these tools an interactive agent can coordinate, and its word is still no evidence. `complete_task` ticks a task only if the checks and the guard pass, against the files and the settings as they were at `start_task`. `review_phase` approves a phase only if a reviewer passes it. These three refuse while polaris-loop is running, and none makes a commit.',
      'An agent that is given a task or a review has its configured policy, or `--policy`. The calling agent has no say in that. Under `ask`, requests go to you if the client supports elicitation, and are refused if not.',
      'Polaris lends `polaris-mcp --read-only` to each agent that it starts, except for a bare call.',
    ],
    actions: DOMAINS,
    flags: {
      'read-only': toggle('Offer only the tools that change nothing and start no agent or check.'),
      project: text('FOLDER', 'Serve this project, in place of the one around the current folder.'),
      policy: choice('POLICY', 'What the agents that it starts may do: refuse, ask, read, auto or sandbox.', POLICIES),
      timeout: duration('TIME', "End an agent's turn that takes longer."),
      'max-depth': count(`How deep agents may start agents (default ${USUAL_MAX_DEPTH}).`, 10),
    },
    examples: [
      ['claude mcp add polaris -- polaris-mcp', 'Give Claude Code all of the tools.'],
      ['polaris-mcp search', 'Serve only code search.'],
      ['polaris-mcp --policy auto plan team', 'Let a coordinator delegate to agents that may edit and run commands.'],
    ],
    environment: { POLARIS_DEPTH: 'How many agents deep this runs. Polaris sets it for each agent that it starts.' },
    files: {
      'Polaris.md': 'The plan.',
      '.git/polaris/coordination.yaml': 'How the files and settings stood when each open task and phase was started.',
    },
    exits: { ok: 'The client closed stdin.' },
  },
  async ({ flags, words, terminal, signal }) => {
    const domains = words.length > 0 ? words.map(domainNamed) : DOMAIN_NAMES;
    const folder = flags.project ?? '.';
    if (!existsSync(folder) || !statSync(folder).isDirectory())
      throw new InputError(`${folder} is not a folder`, "Give --project the project's folder.");
    if (process.stdin.isTTY) terminal.note('Waiting for an MCP client on stdin. Ctrl-D ends it; see --help.');

    const { serve } = await import('../core/mcp/server.ts');
    await serve({
      domains,
      readOnly: flags['read-only'],
      folder: realpathSync(folder),
      grants: { policy: flags.policy, timeoutMs: flags.timeout, maxDepth: flags['max-depth'] ?? USUAL_MAX_DEPTH },
      input: process.stdin,
      output: process.stdout,
      signal,
      onBadMessage: ({ message }) => terminal.warn(`ignored a message from the client: ${oneLine(message, 200)}`),
      onBug: (error) => terminal.error(`internal error: ${error instanceof Error ? error.stack : errorMessage(error)}`),
    });
    return EXIT.ok;
  },
);

function domainNamed(word: string): Domain {
  const domain = DOMAIN_NAMES.find((name) => name === word);
  if (!domain) throw new InputError(`unknown domain "${word}"`, suggest(word, DOMAIN_NAMES));
  return domain;
}
