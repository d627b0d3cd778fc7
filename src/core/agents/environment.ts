import { resolve } from 'node:path';
import { allowsAll, type Policy } from '../config/vocabulary.ts';
import { type Preset, PRESETS } from './presets.ts';
import type { Agent } from './registry.ts';

/** What any program needs: who and where the user is, the locale, and how to reach the network. No key is among them. */
const BASICS = [
  /^(PATH|HOME|USER|LOGNAME|SHELL|TERM|TMPDIR|TZ|LANG|LANGUAGE|LC_\w+)$/,
  /^(XDG_\w+|DBUS_SESSION_BUS_ADDRESS|DO_NOT_TRACK)$/,
  /^(https?|all|no)_proxy$/i,
  /^(SSL_CERT_FILE|SSL_CERT_DIR|NODE_EXTRA_CA_CERTS)$/,
];

/** Polaris's own settings. The last two say whether and whence it may download the embedding model. */
const SETTINGS = ['POLARIS_ACP_LLM_CONCURRENCY', 'HF_HUB_OFFLINE', 'HF_ENDPOINT'];

/** How many agents' turns this process runs inside of. */
export function currentDepth(): number {
  return Number(/^\d+$/.exec(process.env.POLARIS_DEPTH ?? '')?.[0] ?? 0);
}

/** The basics, and what a Polaris command needs to act as this one's child. */
export function baseEnvironment(): Record<string, string> {
  const { POLARIS_CONFIG } = process.env;
  return {
    ...inherited((name) => SETTINGS.includes(name) || BASICS.some((basic) => basic.test(name))),
    ...(POLARIS_CONFIG && { POLARIS_CONFIG: resolve(POLARIS_CONFIG) }),
    POLARIS_DEPTH: String(currentDepth() + 1),
  };
}

export function agentEnvironment({ preset, remote, settings }: Agent, policy: Policy): Record<string, string> {
  const known: Partial<Preset> = preset ? PRESETS[preset] : {};
  const { homeVariables = [], signInVariables = [], env, askingEnv, autoEnv, sandboxEnv } = known;
  const signIn = signInVariables.flatMap((group) => (process.env[group[0] ?? ''] ? group : []));
  const passed = [...homeVariables, ...signIn, ...(settings.pass_env ?? []), ...(remote ? ['SSH_AUTH_SOCK'] : [])];
  return {
    ...baseEnvironment(),
    ...env,
    ...(allowsAll(policy) && autoEnv),
    ...(policy === 'sandbox' && sandboxEnv),
    ...inherited((name) => passed.includes(name)),
    ...settings.env,
    ...(!allowsAll(policy) && askingEnv),
  };
}

function inherited(wanted: (name: string) => boolean): Record<string, string> {
  return Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value]) =>
      value !== undefined && wanted(name) ? [[name, value]] : [],
    ),
  );
}
