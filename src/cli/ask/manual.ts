import { POLICIES } from '../../core/config/vocabulary.ts';
import type { Manual } from '../command.ts';
import { choice, duration, json, optOut, text, texts, toggle } from '../flags.ts';
import type { FlagValues } from '../parse.ts';

export const manual = {
  summary: 'have one turn, or a conversation, with an agent',
  usage: ['[AGENT] PROMPT [OPTION…]', '[AGENT] --chat [OPTION…]', '--list-sessions | --remove-session NAME'],
  description: [
    'Gives PROMPT to an agent in the current folder, and streams the answer to stdout. Piped input is added to the prompt. Without AGENT the router picks one.',
    'AGENT is a preset (claude, codex, gemini, qwen, opencode, kimi), or an agent or a model API from your config, written `NAME` or `NAME/MODEL`.',
    'The policy answers when the agent asks permission. `refuse` refuses all; `read` allows reading, searching and fetching; `ask`, the default, asks you, and refuses when nobody is there or after five minutes; `auto` allows all; `sandbox` allows all, inside a sandbox. Outside one, a file that changes against the policy is reported, not restored.',
    'In a chat, Ctrl-D ends the conversation. The agent is closed after ten idle minutes, and your next message resumes it.',
  ],
  flags: {
    policy: choice('POLICY', 'What the agent may do: refuse, ask, read, auto or sandbox.', POLICIES),
    model: text('MODEL', 'The model, if the agent offers a choice.'),
    timeout: duration(
      'SECONDS',
      'Cancel the turn after this long, such as 90 or 30m. Without it, after 15 minutes of silence.',
    ),
    file: texts('FILE', 'Add a text file to the prompt. May be repeated.'),
    image: texts('FILE', 'Show the agent a PNG, JPEG, GIF or WebP image. May be repeated.'),
    context: toggle('Add the code that a search for the prompt finds.'),
    system: text('TEXT', 'Standing instructions, which come before the prompt.'),
    folder: { ...text('FOLDER', 'Work in this folder, as if started there.'), alias: 'C' },
    patch: toggle('Work in a copy of your files, and print the edits as a patch. The answer goes to stderr.'),
    final: toggle('Print only the last message, without the narration between tool calls.'),
    schema: text('FILE', 'Print one JSON value that fits this JSON Schema, or nothing.'),
    strict: toggle('Exit with 1 for a refused request, a forbidden write or an empty answer.'),
    stdin: optOut('Leave piped input unread.'),
    bare: toggle('A plain model call: an empty folder, no tools, and a cached answer.'),
    cache: optOut('With --bare, neither use nor store a cached answer.'),
    session: text('NAME', 'Continue the conversation of this name, or start it.'),
    chat: toggle('Hold a conversation: each line that you type is a turn.'),
    'list-sessions': toggle('List the stored conversations.'),
    'remove-session': text('NAME', 'Remove a stored conversation.'),
    json,
    events: toggle('Stream all that happens as JSON Lines.'),
  },
  examples: [
    ['polaris-ask "Where are retries handled?"', 'Let the router pick an agent.'],
    ['git diff | polaris-ask --bare "Write a commit message"', 'Use an agent as a plain model.'],
    ['polaris-ask claude --policy auto "Fix the failing test"', 'Let Claude Code edit files and run commands.'],
    ['polaris-ask --policy sandbox --patch "Build the UI" > ui.patch', 'Get the edits as a patch for git apply.'],
    ['polaris-ask --session auth "Now add a test for that"', 'Go on with an earlier conversation.'],
  ],
  environment: {
    POLARIS_ACP_LLM_CONCURRENCY:
      'How many turns one agent may have at once, over all your processes. The default is 4.',
  },
  failsInJson: true,
  files: {
    '$XDG_CONFIG_HOME/polaris/config.yaml': 'Agents, their policies, and model APIs.',
    '.polaris/history.db':
      'Calls, conversations and cached answers. Outside a project it is in $XDG_STATE_HOME/polaris.',
  },
  exits: {
    ok: 'The agent finished its turn.',
    no: 'The agent refused or gave up, its answer does not fit --schema, or --strict objects.',
    unavailable: 'The agent is missing, signed out or rate-limited, or it failed.',
    limit: 'The turn ran out of time, tokens or steps.',
  },
} as const satisfies Manual;

export type AskFlags = FlagValues<typeof manual.flags>;
