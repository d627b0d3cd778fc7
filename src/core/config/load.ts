import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../text/files.ts';
import { KB } from '../text/units.ts';
import { PROJECT_CONFIG, userConfigFile } from './locations.ts';
import type { ConfigFile } from './parse.ts';
import type { ProjectSettings, UserSettings } from './schema.ts';

/** The two files stay apart because only the user's is trusted: a project's may be a stranger's. */
export interface Config {
  readonly user: ConfigFile<UserSettings>;
  readonly project: ConfigFile<ProjectSettings>;
  /** Agents are started through a launcher, so none needs to be installed here. */
  readonly areAgentsFar?: boolean;
}

/** The YAML parser's time grows with the square of a map's keys. */
export const MAX_CONFIG_BYTES = 64 * KB;

export async function loadConfig(root: string | undefined): Promise<Config> {
  const userPath = userConfigFile();
  const projectPath = join(root ?? '', PROJECT_CONFIG);
  const user = readText(userPath, MAX_CONFIG_BYTES);
  const project = root && readText(projectPath, MAX_CONFIG_BYTES);
  if (!user && !project) return { user: emptyFile(userPath), project: emptyFile(projectPath) };

  // The YAML parser and the schemas double start-up time, so only people with a config file pay for them.
  const { parseProjectConfig, parseUserConfig } = await import('./parse.ts');
  return { user: parseUserConfig(userPath, user ?? ''), project: parseProjectConfig(projectPath, project ?? '') };
}

/** Names each file that is meant as a config, but has YAML's other ending. */
export function misnamedConfigs({ user, project }: Config): string[] {
  return [user, project].flatMap(({ path }) => {
    const other = path.replace(/\.yaml$/, '.yml');
    return !existsSync(path) && existsSync(other) ? `${other} is not read. Its name must end in .yaml` : [];
  });
}

function emptyFile(path: string): ConfigFile<Record<never, never>> {
  return { path, settings: {}, locate: () => path };
}
