import { homedir } from 'node:os';
import { enabledAgents } from '../agents/registry.ts';
import type { Config } from '../config/load.ts';
import type { UserSettings } from '../config/schema.ts';
import { InputError } from '../errors.ts';
import { type Child, startChild } from '../process/child.ts';
import { isSecretName } from '../secrets/names.ts';
import { suggest } from '../text/suggest.ts';

/** A prefix from the user's config, which runs a command on some machine with its stdin and stdout attached. */
export interface Launcher {
  name: string;
  words: readonly string[];
  /** The secrets that it needs itself, as kubectl does to sign in. */
  passEnv: readonly string[];
}

export function launcherNamed({ user }: Config, name: string): Launcher {
  const launchers = new Map(Object.entries(user.settings.launchers ?? {}));
  const found = launchers.get(name);
  if (found)
    return Array.isArray(found)
      ? { name, words: found, passEnv: [] }
      : { name, words: found.command, passEnv: found.pass_env ?? [] };
  const advice =
    launchers.size > 0
      ? suggest(name, [...launchers.keys()])
      : `Add it to ${user.path}, as in: launchers: { ${name}: [srun] }`;
  throw new InputError(`no launcher is named "${name}"`, advice);
}

/** The words after the prefix need no quoting, since ssh joins them into a line for a shell. */
export function startWorker({ words: [command = '', ...args], passEnv }: Launcher): Promise<Child> {
  // `srun` hands the whole environment on.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !isSecretName(name) || passEnv.includes(name)),
  );
  return startChild({ command, args: [...args, 'polaris-loop', '--serve'], cwd: homedir(), env });
}

/** What a worker needs of the user's config. An agent's variables travel only if that config gives or passes them. */
export function settingsForWorker(config: Config): UserSettings {
  const { providers, sandbox } = config.user.settings;
  const agents = enabledAgents(config).map(({ name, preset, command, args, settings }) => {
    const passed = (settings.pass_env ?? []).flatMap((key) =>
      process.env[key] === undefined ? [] : [[key, process.env[key]] as const],
    );
    const program = settings.command ? { command, args: [...args] } : {};
    return [
      name,
      { ...settings, ...program, preset, env: { ...Object.fromEntries(passed), ...settings.env } },
    ] as const;
  });
  return { agents: Object.fromEntries(agents), providers, sandbox, embeddings: 'none' };
}
