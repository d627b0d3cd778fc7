// The words that config files and flags share. They are apart from the schemas so that a flag need not load zod.
export const PRESET_NAMES = ['claude', 'codex', 'gemini', 'qwen', 'opencode', 'kimi'] as const;
export type PresetName = (typeof PRESET_NAMES)[number];

export const POLICIES = ['refuse', 'ask', 'read', 'auto', 'sandbox'] as const;
export type Policy = (typeof POLICIES)[number];

export function allowsAll(policy: Policy): boolean {
  return policy === 'auto' || policy === 'sandbox';
}

/** The model calls that Polaris makes on its own behalf. */
export const STAGES = ['plan', 'exam', 'review', 'hyde', 'rerank', 'summary'] as const;
export type Stage = (typeof STAGES)[number];

export const TASK_TYPES = [
  'debug',
  'refactor',
  'scaffold',
  'ui_frontend',
  'architecture',
  'test_gen',
  'explain',
  'research',
  'image_to_code',
  'terminal_cli',
  'algorithm',
  'general',
] as const;
export type TaskType = (typeof TASK_TYPES)[number];

/** An agent's or a provider's name. It has no slash, since a route is `NAME/MODEL`. */
export const NAME_PATTERN = /^\w[\w.-]{0,63}$/;
