import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { PRESETS } from '../../../src/core/agents/presets.ts';
import { withLock } from '../../../src/core/store/lock.ts';
import { shellWord } from '../../../src/core/text/printable.ts';

/** Outside the repository, since the six take 1.8 GB. */
const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'polaris-test-agents');

const set = (value, names) => Object.fromEntries(names.map((name) => [name, value]));

const QUIET = {
  DO_NOT_TRACK: '1',
  OTEL_SDK_DISABLED: 'true',
  METADATA_SERVER_DETECTION: 'none',
  AWS_EC2_METADATA_DISABLED: 'true',
  NO_BROWSER: '1',
  npm_config_offline: 'true',
};

/**
 * For each agent: its pinned package, and the variables and home files that point it at `url` with nothing else on.
 * Its own retries are off where they can be, so that a fault shows at once.
 */
const AGENTS = {
  claude: {
    package: '@agentclientprotocol/claude-agent-acp@0.117.1',
    needsNode: 22,
    key: { ANTHROPIC_API_KEY: 'dummy' },
    // In its own default mode it has a second model vet each command, and that one is not scripted.
    files: () => ({ '.claude/settings.json': '{ "permissions": { "defaultMode": "default" } }' }),
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ENABLE_TOOL_SEARCH: 'false',
      CLAUDE_CODE_MAX_RETRIES: '0',
      ...set('1', ['CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC', 'CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL']),
      ...set('1', ['DISABLE_TELEMETRY', 'DISABLE_ERROR_REPORTING', 'DISABLE_AUTOUPDATER', 'DISABLE_GROWTHBOOK']),
    }),
  },

  codex: {
    package: '@agentclientprotocol/codex-acp@2.14.1',
    needsNode: 22,
    key: { MOCK_KEY: 'dummy' },
    files: (url, signedIn) => ({
      '.codex/config.toml': `model = "mock"
${signedIn ? 'model_provider = "mock"' : ''}
check_for_update_on_startup = false
web_search = "disabled"
cli_auth_credentials_store = "file"
chatgpt_base_url = "${url}/backend"
openai_base_url = "${url}/v1"
model_providers.mock = { name = "mock", base_url = "${url}/v1", wire_api = "responses", env_key = "MOCK_KEY", request_max_retries = 0, stream_max_retries = 0 }
sandbox_workspace_write.exclude_slash_tmp = true
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
[features]
apps = false
plugins = false
remote_plugin = false
api_key_model_discovery = false
api_key_cyber_access_programs = false
daemon_auto_start = false
in_app_updates = false
tool_suggest = false
enable_request_compression = false
`,
    }),
  },

  gemini: {
    package: '@google/gemini-cli@0.72.0',
    key: { GEMINI_API_KEY: 'dummy' },
    env: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_TELEMETRY_ENABLED: '0', GEMINI_CLI_TRUST_WORKSPACE: 'true' }),
    files: () => ({
      '.gemini/settings.json': JSON.stringify({
        security: { auth: { selectedType: 'gemini-api-key' } },
        general: { ...set(false, ['enableAutoUpdate', 'enableAutoUpdateNotification']), maxAttempts: 1 },
        privacy: { usageStatisticsEnabled: false },
      }),
    }),
  },

  qwen: {
    package: '@qwen-code/qwen-code@0.24.4',
    needsNode: 22,
    key: { OPENAI_API_KEY: 'dummy' },
    env: (url) => ({
      OPENAI_BASE_URL: `${url}/v1`,
      OPENAI_MODEL: 'mock',
      ...set('0', ['QWEN_USAGE_STATISTICS_ENABLED', 'QWEN_TELEMETRY_ENABLED']),
      ...set('1', ['QWEN_CODE_DISABLE_PRECONNECT', 'QWEN_DISABLE_AUTO_TITLE']),
    }),
    files: () => ({
      '.qwen/settings.json': JSON.stringify({
        general: { enableAutoUpdate: false },
        privacy: { usageStatisticsEnabled: false },
        model: { generationConfig: { maxRetries: 0 } },
        ui: { enableFollowupSuggestions: false },
        memory: set(false, ['enableManagedAutoMemory', 'enableManagedAutoDream', 'enableAutoSkill']),
      }),
    }),
  },

  opencode: {
    package: 'opencode-ai@1.19.5',
    program: `opencode-linux-${process.arch}/bin/opencode`,
    // It has no sign-in of its own: without a key, the model turns it away.
    env: (url, signedIn) => ({
      ...set(
        '1',
        ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD', 'CLAUDE_CODE', 'EXTERNAL_SKILLS'].map(
          (name) => `OPENCODE_DISABLE_${name}`,
        ),
      ),
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        autoupdate: false,
        share: 'disabled',
        enabled_providers: ['mock'],
        model: 'mock/m1',
        provider: {
          mock: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${url}/v1`, apiKey: signedIn ? 'dummy' : undefined },
            models: { m1: {} },
          },
        },
      }),
    }),
  },

  kimi: {
    package: '@moonshot-ai/kimi-code@2.1.0',
    needsNode: 22,
    key: { KIMI_MODEL_NAME: 'mock', KIMI_MODEL_API_KEY: 'dummy' },
    env: (url) => ({
      KIMI_MODEL_BASE_URL: `${url}/v1`,
      KIMI_LOOP_MAX_ATTEMPTS_PER_STEP: '1',
      KIMI_CODE_MODEL_CATALOG_REFRESH_ON_START: '0',
      ...set('1', ['KIMI_DISABLE_TELEMETRY', 'KIMI_CODE_NO_AUTO_UPDATE']),
    }),
  },
};

const chosen = process.env.POLARIS_TEST_AGENTS ?? 'qwen';
export const CHOSEN_AGENTS = chosen === 'all' ? Object.keys(AGENTS) : chosen.split(',');

/**
 * Installs a real agent if need be, puts its command on the sandbox's PATH, and enables its preset, pointed at a
 * `scriptedModel`. Other keys are the agent's settings. Returns the variables that it needs, for running it directly.
 */
export async function addRealAgent(box, name, model, { signedIn = true, ...settings } = {}) {
  const agent = AGENTS[name];
  const { command } = PRESETS[name];
  const modules = join(await install(agent.package), 'node_modules');
  const program = join(modules, agent.program ?? `.bin/${command}`);
  if (agent.needsNode > Number.parseInt(process.versions.node, 10)) {
    const node = await installNode(agent.needsNode);
    box.write({ [join(box.path, command)]: `#!/bin/sh\nexec ${shellWord(node)} ${shellWord(program)} "$@"\n` });
  } else symlinkSync(program, join(box.path, command));

  for (const [path, content] of Object.entries(agent.files?.(model.url, signedIn) ?? {})) {
    box.write({ [join(box.home, path)]: content });
  }
  const env = { ...QUIET, ...agent.env?.(model.url, signedIn), ...(signedIn && agent.key), ...settings.env };
  // A busy machine can take minutes to start one of these.
  box.configure({ agents: { ...box.settings.agents, [name]: { start_timeout: '4m', ...settings, env } } });
  return env;
}

/** Installs an npm package outside the repository, once, and returns its folder. */
export function install(pinned) {
  return installOnce(pinned.replace(/^@/, '').replace(/[/@]/g, '-'), (folder) => {
    mkdirSync(folder, { recursive: true });
    execFileSync('npm', ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', pinned], {
      stdio: 'pipe',
    });
  });
}

/** The same for a package of conda-forge. Returns the folder of its programs. */
export async function installConda(name, version) {
  const folder = await installOnce(`${name}-${version}`, (prefix) =>
    execFileSync(
      'micromamba',
      ['create', '--yes', '--prefix', prefix, '--channel', 'conda-forge', `${name}=${version}`],
      {
        stdio: 'pipe',
      },
    ),
  );
  return join(folder, 'bin');
}

export async function installNode(major) {
  return join(await installConda('nodejs', major), 'node');
}

function installOnce(name, fill) {
  const folder = join(CACHE, name);
  const marker = join(folder, 'installed');
  return withLock(`${folder}.lock`, () => {
    if (existsSync(marker)) return folder;
    fill(folder);
    writeFileSync(marker, '');
    return folder;
  });
}
