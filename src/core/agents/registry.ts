import { homedir } from 'node:os';
import { basename, dirname, resolve } from 'node:path';
import which from 'which';
import type { Config } from '../config/load.ts';
import type { AgentSettings } from '../config/schema.ts';
import { type Policy, PRESET_NAMES, type PresetName } from '../config/vocabulary.ts';
import { InputError } from '../errors.ts';
import { isFile } from '../text/files.ts';
import { PRESETS } from './presets.ts';

export interface Agent {
  name: string;
  preset?: PresetName;
  command: string;
  args: readonly string[];
  policy: Policy;
  /** Its command can be found. */
  installed: boolean;
  /** It runs on another host, so it can't see this machine's files. */
  remote: boolean;
  /** Its entry in the config, which is empty for a preset that was found on PATH. */
  settings: AgentSettings;
}

/** The agents in the user's config, in its order. If it lists none, the presets that are installed. */
export function enabledAgents(config: Config): Agent[] {
  const listed = Object.entries(config.user.settings.agents ?? {});
  if (listed.length > 0) return listed.map(([name, settings]) => describeAgent(config, name, settings));
  return PRESET_NAMES.map((name) => describeAgent(config, name, {})).filter(({ installed }) => installed);
}

/** The enabled agent of that name. Until the config lists agents, any preset counts, installed or not. */
export function findAgent(config: Config, name: string): Agent | undefined {
  const listed = new Map(Object.entries(config.user.settings.agents ?? {}));
  const settings = listed.size === 0 && presetNamed(name) ? {} : listed.get(name);
  return settings && describeAgent(config, name, settings);
}

/** Every name that a route may start with, whether or not it is enabled and installed. */
export function knownNames({ user: { settings } }: Config): string[] {
  return [...new Set([...Object.keys({ ...settings.agents, ...settings.providers }), ...PRESET_NAMES])];
}

export function runsRemotely(command: string | undefined, remoteFolder: string | undefined): boolean {
  return remoteFolder !== undefined || basename(command ?? '') === 'ssh';
}

export function presetNamed(name: string): PresetName | undefined {
  return PRESET_NAMES.find((preset) => preset === name);
}

export function describeAgent(config: Config, name: string, settings: AgentSettings): Agent {
  const preset = settings.preset ?? presetNamed(name);
  const program = settings.command ? { command: settings.command, args: [] } : preset && PRESETS[preset];
  if (!program) {
    throw new InputError(
      `${config.user.locate(['agents', name])}: agents.${name} has no command`,
      `Give it one, or name it after a preset: ${PRESET_NAMES.join(', ')}.`,
    );
  }
  const remote = runsRemotely(program.command, settings.remote_folder);
  const anchor = (word: string) => fileBeside(config.user.path, word) ?? word;
  const command = program.command.includes('/') ? pathFrom(config.user.path, program.command) : program.command;
  const args = settings.args ?? program.args;
  return {
    name,
    preset,
    command,
    args: remote ? args : args.map(anchor),
    policy: settings.policy ?? 'ask',
    installed: config.areAgentsFar || which.sync(command, { nothrow: true, path: settings.env?.PATH }) !== null,
    remote,
    settings,
  };
}

/** A relative path in the config starts from the config's folder, never from a project, which may be a stranger's. */
function pathFrom(configFile: string, path: string): string {
  return path.startsWith('~/') ? resolve(homedir(), path.slice(2)) : resolve(dirname(configFile), path);
}

function fileBeside(configFile: string, word: string): string | undefined {
  const path = pathFrom(configFile, word);
  return isFile(path) ? path : undefined;
}
