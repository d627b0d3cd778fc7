import type { PresetName } from '../config/vocabulary.ts';

export interface Preset {
  command: string;
  args: readonly string[];
  install: string;
  signIn: string;
  /** Variables that say where the agent keeps its sign-in, passed on from the user's environment. */
  homeVariables?: readonly string[];
  /** Variables that it gets unless the config sets them. */
  env?: Record<string, string>;
  /** Variables that make it ask before it acts, for an agent that has no mode for that. */
  askingEnv?: Record<string, string>;
  /** It is not offered reading through Polaris. */
  readsFilesItself?: boolean;
}

export const PRESETS: Record<PresetName, Preset> = {
  claude: {
    command: 'claude-agent-acp',
    args: [],
    install: 'npm install -g @agentclientprotocol/claude-agent-acp',
    signIn: 'claude auth login',
    homeVariables: ['CLAUDE_CONFIG_DIR'],
    // After each turn it would pay a model to suggest the next prompt, which Polaris never shows.
    env: { CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: 'false' },
  },
  codex: {
    command: 'codex-acp',
    args: [],
    install: 'npm install -g @agentclientprotocol/codex-acp',
    signIn: 'codex login',
    homeVariables: ['CODEX_HOME'],
  },
  gemini: {
    command: 'gemini',
    args: ['--acp'],
    install: 'npm install -g @google/gemini-cli',
    signIn: 'gemini',
    homeVariables: ['GEMINI_CLI_HOME'],
    // It reads a file before it creates it, and takes any error from a client, even "not found", for a failure.
    readsFilesItself: true,
  },
  qwen: {
    command: 'qwen',
    args: ['--acp'],
    install: 'npm install -g @qwen-code/qwen-code',
    signIn: 'qwen',
    homeVariables: ['QWEN_HOME'],
  },
  opencode: {
    command: 'opencode',
    args: ['acp'],
    install: 'npm install -g opencode-ai',
    signIn: 'opencode auth login',
    // A project's own opencode.json could grant the permissions again.
    askingEnv: { OPENCODE_PERMISSION: '{"*":"ask"}', OPENCODE_DISABLE_PROJECT_CONFIG: '1' },
  },
  kimi: {
    command: 'kimi',
    args: ['acp'],
    install: 'uv tool install kimi-cli',
    signIn: 'kimi',
  },
};
