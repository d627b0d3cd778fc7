import type { PresetName } from '../config/vocabulary.ts';

export interface Preset {
  command: string;
  args: readonly string[];
  /** Without `@latest`, npm takes the last release that declares this Node, however old that is. */
  install: string;
  oldestTested: string;
  signIn: string;
  /** Variables that say where the agent keeps its sign-in, passed on from the user's environment. */
  homeVariables?: readonly string[];
  /** Variables that sign it in, which are passed on too. Each is followed by those that come with it, if it is set. */
  signInVariables?: readonly (readonly string[])[];
  /** Variables with a key that other programs use too, and that would move its bill. They are passed only if asked for. */
  keys?: readonly string[];
  /** Where it keeps its sign-in and history, from the home folder. */
  homes: readonly string[];
  /** If `variable` is set and none of `keys` is, it signs in through that `folder` of a cloud's. */
  clouds?: readonly { variable: string; folder: string; keys: readonly string[] }[];
  /** On macOS its sign-in is in the Keychain, where it also saves each renewal. */
  usesKeychain?: boolean;
  /** What in the first of those names commands, and which it can do without writing. */
  runsLater?: readonly string[];
  /** Variables for when all is allowed, and more for inside a sandbox. */
  autoEnv?: Record<string, string>;
  sandboxEnv?: Record<string, string>;
  /** How a message starts that is really an error, in a version that sends no typed failures. */
  errorText?: RegExp;
  /** It ends a turn that failed as it ends any other, but without a last message. */
  failsSilently?: boolean;
  /** It tries its model again for minutes, and says nothing meanwhile. */
  retriesSilently?: boolean;
  /** Variables that it gets unless the config sets them. */
  env?: Record<string, string>;
  /** Variables that make it ask before it acts, for an agent that has no mode for that. */
  askingEnv?: Record<string, string>;
  /** It is not offered reading through Polaris. */
  readsFilesItself?: boolean;
}

const VERTEX = { folder: '.config/gcloud', keys: ['GOOGLE_APPLICATION_CREDENTIALS', 'GOOGLE_API_KEY'] };

export const PRESETS: Record<PresetName, Preset> = {
  claude: {
    command: 'claude-agent-acp',
    args: [],
    install: 'npm install -g @agentclientprotocol/claude-agent-acp@latest',
    oldestTested: '0.101.0',
    signIn: 'claude-agent-acp --cli auth login',
    signInVariables: [
      ['CLAUDE_CODE_OAUTH_TOKEN'],
      [
        'CLAUDE_CODE_USE_BEDROCK',
        ...'REGION DEFAULT_REGION PROFILE ACCESS_KEY_ID SECRET_ACCESS_KEY SESSION_TOKEN BEARER_TOKEN_BEDROCK'
          .split(' ')
          .map((name) => `AWS_${name}`),
      ],
      [
        'CLAUDE_CODE_USE_VERTEX',
        'ANTHROPIC_VERTEX_PROJECT_ID',
        'CLOUD_ML_REGION',
        'GOOGLE_CLOUD_PROJECT',
        'GOOGLE_APPLICATION_CREDENTIALS',
      ],
    ],
    keys: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'],
    homes: ['.claude', '.claude.json'],
    clouds: [
      { variable: 'CLAUDE_CODE_USE_BEDROCK', folder: '.aws', keys: ['AWS_BEARER_TOKEN_BEDROCK', 'AWS_ACCESS_KEY_ID'] },
      { variable: 'CLAUDE_CODE_USE_VERTEX', ...VERTEX },
    ],
    usesKeychain: true,
    runsLater: ['settings.json', 'hooks', 'plugins', 'skills', 'commands', 'agents', 'CLAUDE.md'],
    errorText: /^(?:You['’]ve hit your [\w -]*limit|Claude AI usage limit reached|API Error: |Prompt is too long$)/,
    homeVariables: ['CLAUDE_CONFIG_DIR'],
    // After each turn it would pay a model to suggest the next prompt, which Polaris never shows.
    env: { CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: 'false' },
  },
  codex: {
    command: 'codex-acp',
    args: [],
    install: 'npm install -g @agentclientprotocol/codex-acp@latest',
    oldestTested: '2.13.0',
    // `codex-acp login` needs a `codex` on PATH. This starts the one that the adapter brings.
    signIn: 'codex-acp cli login',
    signInVariables: [['CODEX_API_KEY']],
    keys: ['OPENAI_API_KEY'],
    homes: ['.codex'],
    runsLater: ['config.toml', 'hooks.json', 'rules', 'AGENTS.md'],
    // Its own sandbox can't start inside another.
    sandboxEnv: { INITIAL_AGENT_MODE: 'agent-full-access' },
    errorText:
      /^(?:You['’]ve hit your usage limit|Selected model is at capacity|We['’]re currently experiencing high demand|exceeded retry limit, |unexpected status \d{3}|stream disconnected before completion|rate limit exceeded: |Quota exceeded\. |Codex ran out of room|\{\s*"error":\s*\{\s*"message")/,
    homeVariables: ['CODEX_HOME'],
  },
  gemini: {
    command: 'gemini',
    args: ['--acp'],
    install: 'npm install -g @google/gemini-cli@latest',
    oldestTested: '0.72.0',
    signIn: 'gemini',
    signInVariables: [
      ['GOOGLE_CLOUD_PROJECT', 'GOOGLE_CLOUD_LOCATION'],
      ['GOOGLE_GENAI_USE_GCA'],
      ['GOOGLE_GENAI_USE_VERTEXAI', 'GOOGLE_APPLICATION_CREDENTIALS'],
    ],
    keys: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
    homes: ['.gemini'],
    clouds: [{ variable: 'GOOGLE_GENAI_USE_VERTEXAI', ...VERTEX }],
    runsLater: ['settings.json', 'extensions', 'commands', 'trustedFolders.json', 'GEMINI.md'],
    // In a folder that it does not trust, such as a worktree, it skips MCP servers and GEMINI.md.
    autoEnv: { GEMINI_CLI_TRUST_WORKSPACE: 'true' },
    homeVariables: ['GEMINI_CLI_HOME'],
    // It reads a file before it creates it, and takes any error from a client, even "not found", for a failure.
    readsFilesItself: true,
  },
  qwen: {
    command: 'qwen',
    args: ['--acp'],
    install: 'npm install -g @qwen-code/qwen-code@latest',
    oldestTested: '0.24.4',
    signIn: 'qwen',
    keys: ['OPENAI_API_KEY', 'DASHSCOPE_API_KEY'],
    retriesSilently: true,
    homes: ['.qwen'],
    runsLater: ['settings.json', 'commands', 'trustedFolders.json', 'QWEN.md'],
    homeVariables: ['QWEN_HOME'],
  },
  opencode: {
    command: 'opencode',
    args: ['acp'],
    install: 'npm install -g opencode-ai@latest --allow-scripts=opencode-ai',
    oldestTested: '1.19.5',
    signIn: 'opencode auth login',
    retriesSilently: true,
    homes: ['.config/opencode', '.local/share/opencode', '.local/state/opencode', '.cache/opencode'],
    runsLater: ['opencode.json', 'opencode.jsonc', 'config.json', 'plugin', 'plugins'],
    // A project's own opencode.json could grant the permissions again.
    askingEnv: { OPENCODE_PERMISSION: '{"*":"ask"}', OPENCODE_DISABLE_PROJECT_CONFIG: '1' },
  },
  kimi: {
    command: 'kimi',
    args: ['acp'],
    install: 'npm install -g @moonshot-ai/kimi-code@latest',
    oldestTested: '2.1.0',
    signIn: 'kimi login',
    homeVariables: ['KIMI_CODE_HOME'],
    homes: ['.kimi-code', '.kimi'],
    runsLater: ['config.toml', 'mcp.json'],
    failsSilently: true,
    errorText: /^Compact(?:ing conversation context|ion (?:is blocked|cancelled))/,
  },
};
