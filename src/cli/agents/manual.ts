import { POLICIES, PRESET_NAMES } from '../../core/config/vocabulary.ts';
import type { Invocation, Manual } from '../command.ts';
import { choice, json, text, texts, toggle } from '../flags.ts';

export const manual = {
  summary: 'list, add, remove and check agents',
  usage: [
    '[list] [--json]',
    'add NAME [OPTION…] [-- COMMAND [ARGUMENT…]]',
    'remove NAME',
    'check [NAME… | --on LAUNCHER] [--json]',
  ],
  description: [
    `Manages the agents in your config. The presets are ${PRESET_NAMES.join(', ')}; any other program that speaks the Agent Client Protocol over stdio can be added with its command.`,
    'Until the config lists agents, every preset on PATH is enabled. Once it lists some, only those are. Adding an agent lets Polaris run that command as you, so add only agents that you trust.',
    "Edits keep the config's comments. `check` sends no prompt, so it costs nothing, and it can't tell that an agent is signed out if that agent finds out only at its first prompt.",
  ],
  actions: {
    list: 'show the agents, and who answers each stage',
    add: 'enable a preset, add a command, or change an agent',
    remove: 'take an agent out of the config',
    check: 'start each agent, show what it can do, and say if it is too old',
  },
  flags: {
    policy: choice('POLICY', 'add: what it may do: refuse, ask (the default), read, auto or sandbox.', POLICIES),
    model: text('MODEL', 'add: the model to ask it for.'),
    env: texts('KEY=VALUE', 'add: a variable for it. May be repeated.'),
    'pass-env': texts('KEY', 'add: a variable that it gets from your environment. May be repeated.'),
    preset: choice('PRESET', 'add: the preset that it is, under another name.', PRESET_NAMES),
    'remote-folder': text('PATH', 'add: its folder, if its command runs it on another host.'),
    on: text('LAUNCHER', 'check: start Polaris and each agent through this launcher.'),
    default: toggle('add: make it the default route.'),
    json,
  },
  examples: [
    ['polaris-agents add claude --policy auto', 'Let Claude Code edit without asking.'],
    ['polaris-agents add mine -- node agent.mjs', 'Add a program of your own.'],
    ['polaris-agents check', 'See that each agent starts.'],
    ['polaris-agents add far --remote-folder /srv/app -- ssh build gemini --acp', 'Add an agent on another host.'],
  ],
  files: { '$XDG_CONFIG_HOME/polaris/config.yaml': 'The agents. $POLARIS_CONFIG names another file.' },
  exits: { unavailable: 'An agent failed its check, or there is none to check.' },
} as const satisfies Manual;

export type AgentsInvocation = Invocation<typeof manual.flags>;
