import { PROJECT_CONFIG, userConfigFile } from './locations.ts';
import { type ProjectSettings, projectSchema, type UserSettings, userSchema } from './schema.ts';
import { parseYaml } from './yaml.ts';

export interface ConfigFile<Settings> {
  readonly path: string;
  readonly settings: Settings;
  /** `file:line` of a key, for an error that only shows when the setting is used. */
  locate(key: readonly PropertyKey[]): string;
}

export function parseUserConfig(path: string, text: string): ConfigFile<UserSettings> {
  const misplaced = (key: string) => (key in projectSchema.shape ? `It belongs in ${PROJECT_CONFIG}.` : undefined);
  return { path, ...parseYaml(path, text, userSchema, misplaced) };
}

export function parseProjectConfig(path: string, text: string): ConfigFile<ProjectSettings> {
  const misplaced = (key: string) =>
    key in userSchema.shape ? `A project may not set it. Move it to ${userConfigFile()}.` : undefined;
  return { path, ...parseYaml(path, text, projectSchema, misplaced) };
}
