import { resolve } from 'node:path';
import { deleteAgent, saveAgent } from '../../core/agents/config-edit.ts';
import { notInstalled } from '../../core/agents/failures.ts';
import { enabledAgents, findAgent, presetNamed, runsRemotely } from '../../core/agents/registry.ts';
import { type Config, loadConfig } from '../../core/config/load.ts';
import type { AgentSettings } from '../../core/config/schema.ts';
import { NAME_PATTERN, PRESET_NAMES } from '../../core/config/vocabulary.ts';
import { InputError } from '../../core/errors.ts';
import { parseRoute } from '../../core/models/route.ts';
import { isFile } from '../../core/text/files.ts';
import { suggest } from '../../core/text/suggest.ts';
import type { Context } from '../../core/context.ts';
import { expectNoWords } from '../command.ts';
import { EXIT } from '../exit.ts';
import type { AgentsInvocation } from './manual.ts';

export async function add(
  { config }: Context,
  { flags, words: [name, ...program], terminal }: AgentsInvocation,
): Promise<number> {
  if (name === undefined) throw new InputError('add needs a name', `The presets are ${PRESET_NAMES.join(', ')}.`);
  const isNew = !listedNames(config).includes(name);
  expectUsableName(config, name);
  if (isNew && program.length === 0 && !flags.preset && !presetNamed(name)) {
    throw new InputError(
      `"${name}" is not a preset`,
      `${suggest(name, PRESET_NAMES)} Or give its command: polaris-agents add ${name} -- COMMAND`,
    );
  }
  const before = enabledAgents(config);
  await saveAgent(name, settingsFrom(flags, program), flags.default);
  const { path } = config.user;
  if (flags.json) terminal.json({ name, action: isNew ? 'add' : 'change', path });
  else terminal.print(`${isNew ? 'Added' : 'Changed'} ${name} in ${path}`);

  const after = await loadConfig(undefined);
  const agent = findAgent(after, name);
  if (agent && !agent.installed) {
    const { message, advice } = notInstalled(agent);
    terminal.warn(`${message}\n${advice}`);
  }
  const dropped = before.map((each) => each.name).filter((each) => !listedNames(after).includes(each));
  if (dropped.length > 0)
    terminal.warn(`now that the config lists agents, these are off until you add them too: ${dropped.join(', ')}`);
  return EXIT.ok;
}

export async function remove(
  { config }: Context,
  { flags, words: [name, ...rest], terminal }: AgentsInvocation,
): Promise<number> {
  if (name === undefined) throw new InputError('remove needs a name', 'See polaris-agents list.');
  expectNoWords(rest);
  const listed = listedNames(config);
  if (!listed.includes(name)) {
    const advice =
      listed.length > 0
        ? suggest(name, listed)
        : 'It lists none, so every preset on PATH is enabled. Add those that you want.';
    throw new InputError(`${config.user.path} does not list "${name}"`, advice);
  }
  await deleteAgent(name);
  if (flags.json) terminal.json({ name, action: 'remove', path: config.user.path });
  else terminal.print(`Removed ${name} from ${config.user.path}`);

  for (const { path, settings } of [config.user, config.project]) {
    const keys = Object.entries(settings.routes ?? {}).flatMap(([key, route]) =>
      route && parseRoute(route).name === name ? [key] : [],
    );
    if (keys.length > 0) terminal.warn(`${path} still routes ${keys.join(', ')} to ${name}`);
  }
  if (listed.length === 1) terminal.warn('the config now lists no agents, so every preset on PATH is enabled');
  return EXIT.ok;
}

function listedNames(config: Config): string[] {
  return Object.keys(config.user.settings.agents ?? {});
}

function expectUsableName(config: Config, name: string): void {
  if (!NAME_PATTERN.test(name))
    throw new InputError(`"${name}" is not a usable name`, 'Use letters, digits, dots, - and _.');
  if (Object.hasOwn(config.user.settings.providers ?? {}, name))
    throw new InputError(`${name} is a provider's name`, 'Choose another.');
}

function settingsFrom(flags: AgentsInvocation['flags'], [command, ...args]: readonly string[]): AgentSettings {
  const remoteFolder = flags['remote-folder'];
  if (remoteFolder?.startsWith('/') === false)
    throw new InputError(`--remote-folder takes an absolute path, not "${remoteFolder}"`);
  if (command && /\s/.test(command) && !isFile(command))
    throw new InputError(`"${command}" is not a program`, 'Give the command and its arguments after --, unquoted.');
  const remote = runsRemotely(command, remoteFolder);
  return {
    preset: flags.preset,
    command: command?.includes('/') ? resolve(command) : command,
    args: command === undefined ? undefined : remote ? args : args.map(absoluteIfFile),
    env: Object.fromEntries((flags.env ?? []).map(parseVariable)),
    pass_env: flags['pass-env'],
    policy: flags.policy,
    model: flags.model,
    remote_folder: remoteFolder,
  };
}

/** The agent will be started in other folders than this one. */
function absoluteIfFile(word: string): string {
  return isFile(word) ? resolve(word) : word;
}

function parseVariable(text: string): [key: string, value: string] {
  const [, key, value = ''] = /^([A-Za-z_]\w*)=(.*)$/s.exec(text) ?? [];
  if (key === undefined)
    throw new InputError('--env takes KEY=VALUE', 'To pass on a variable of yours, use --pass-env KEY.');
  return [key, value];
}
