import { constants, existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { gitFolder } from '../git/folder.ts';

export const PLAN_FILE = 'Polaris.md';
export const STATE_FOLDER = '.polaris';
export const PROJECT_CONFIG = `${STATE_FOLDER}/config.yaml`;

const XDG = {
  config: ['XDG_CONFIG_HOME', '.config'],
  state: ['XDG_STATE_HOME', '.local/state'],
  cache: ['XDG_CACHE_HOME', '.cache'],
} as const;

export function userFolder(kind: keyof typeof XDG): string {
  const [variable, fallback] = XDG[kind];
  const base = process.env[variable];
  return join(base && isAbsolute(base) ? base : join(homedir(), fallback), 'polaris');
}

/** Tests can fail below a folder whose name starts with a dot: Express's `sendFile` serves nothing from one. */
export function workspacesFolder(): string {
  const usual = join(userFolder('state'), 'workspaces');
  return usual.includes('/.') ? join(homedir(), 'polaris-workspaces') : usual;
}

export function userConfigFile(): string {
  const named = process.env.POLARIS_CONFIG;
  return named ? resolve(named) : join(userFolder('config'), 'config.yaml');
}

/** The file that says whose a workspace is. It lies outside, where nothing that runs in there can write. */
export function ownerFile(workspace: string): string {
  return join(workspace, '../../polaris-owner');
}

/** The user's checkout, if `folder` is one of its workspaces. */
export function checkoutBehind(folder: string): string | undefined {
  const stats = statSync(ownerFile(folder), { throwIfNoEntry: false });
  return stats?.isFile() && stats.uid === process.getuid?.() ? readFileSync(ownerFile(folder), 'utf8') : undefined;
}

/** The git checkout around `folder`, else the nearest folder that has Polaris's files. */
export function findProject(folder: string): string | undefined {
  const hasOurFiles = (each: string) =>
    [STATE_FOLDER, PLAN_FILE].some((name) => existsSync(join(each, name))) && (each === folder || !isCommons(each));
  return nearest(folder, gitFolder) ?? nearest(folder, hasOurFiles);
}

/** One search in the home folder must not make it the project of all below it, nor may another user's files in /tmp. */
function isCommons(folder: string): boolean {
  return folder === homedir() || (statSync(folder).mode & constants.S_IWOTH) !== 0;
}

function nearest(folder: string, matches: (folder: string) => unknown): string | undefined {
  if (matches(folder)) return folder;
  return dirname(folder) === folder ? undefined : nearest(dirname(folder), matches);
}
