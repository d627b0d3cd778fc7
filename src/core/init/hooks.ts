export const HOOK_NAMES = ['claude', 'codex', 'gemini', 'qwen', 'cursor'] as const;
export type HookName = (typeof HOOK_NAMES)[number];

/** How one agent runs a command when a conversation starts, and when it is about to end its turn. */
export interface AgentHook {
  settings: string;
  events: { start: string; stop: string };
  entry: (command: string) => object;
  /** The output that sends the agent back to work. */
  refusal: (reason: string) => object;
  /** The output that a person sees, for an agent that has one. */
  notice?: (text: string) => object;
  /** What a person must still do. */
  next?: string;
}

const grouped = (timeout: number) => (command: string) => ({ hooks: [{ type: 'command', command, timeout }] });
const USUAL = {
  events: { start: 'SessionStart', stop: 'Stop' },
  entry: grouped(900),
  refusal: (reason: string) => ({ decision: 'block', reason }),
  notice: (systemMessage: string) => ({ systemMessage }),
};

export const HOOKS: Record<HookName, AgentHook> = {
  claude: { ...USUAL, settings: '.claude/settings.json' },
  codex: {
    ...USUAL,
    settings: '.codex/hooks.json',
    next: 'In Codex, trust the project, and its two hooks under /hooks.',
  },
  // Up to 0.23 its timeout is in milliseconds. Later versions take seconds, but still read 1,000 or more that way.
  qwen: { ...USUAL, settings: '.qwen/settings.json', entry: grouped(900_000) },
  gemini: {
    ...USUAL,
    settings: '.gemini/settings.json',
    events: { start: 'SessionStart', stop: 'AfterAgent' },
    entry: grouped(900_000),
    refusal: (reason) => ({ decision: 'deny', reason }),
    next: 'Gemini CLI runs hooks only in a folder that you have told it to trust.',
  },
  cursor: {
    settings: '.cursor/hooks.json',
    events: { start: 'sessionStart', stop: 'stop' },
    entry: (command) => ({ command, timeout: 900 }),
    refusal: (reason) => ({ followup_message: reason }),
  },
};
