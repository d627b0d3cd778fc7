import { constants, existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import which from 'which';
import { PRESETS } from '../agents/presets.ts';
import {
  checkoutBehind,
  findProject,
  ownerFile,
  STATE_FOLDER,
  userConfigFile,
  userFolder,
  workspacesFolder,
} from '../config/locations.ts';
import type { SandboxSettings } from '../config/schema.ts';
import { PRESET_NAMES, type PresetName } from '../config/vocabulary.ts';
import { InputError } from '../errors.ts';
import { gitFolder } from '../git/folder.ts';
import { makeFolder } from '../store/make-folder.ts';
import { mayAccess, readText } from '../text/files.ts';
import { isWithin } from '../text/paths.ts';
import { MB } from '../text/units.ts';
import { fromHome, placesOf } from './places.ts';
import { isMac } from './platform.ts';
import { blankOf, holdsCredential, KEYCHAINS, SECRETS, TOOL_SETTINGS } from './secrets.ts';

/** What a command in the sandbox may see and change. All else is there to be read. */
export interface Bounds {
  writable: string[];
  /** These lie in writable folders, and can't be changed. */
  guarded: string[];
  hidden: string[];
  /** These lie in hidden folders, and can be read. */
  readable: string[];
  /** The text to show in place of a hidden file, where a tool would fail on one that it can't read. */
  blanks: Map<string, string>;
}

export interface Tenant {
  /** The folder that it works in. */
  folder: string;
  /** The agent that it is, if it is one. */
  preset?: PresetName;
  /** More that it needs to write. */
  writes?: readonly string[];
}

/** From the home folder, by the program that uses them. */
const CACHES: Record<string, string[]> = {
  npm: ['.npm/_cacache', '.npm/_logs'],
  pnpm: ['.local/share/pnpm/store', '.cache/pnpm', 'Library/pnpm/store', 'Library/Caches/pnpm'],
  yarn: ['.cache/yarn', '.yarn/berry', 'Library/Caches/Yarn'],
  python3: ['.cache/pip', 'Library/Caches/pip'],
  uv: ['.cache/uv'],
  go: ['.cache/go-build', 'Library/Caches/go-build', 'go/pkg/mod', 'go/pkg/sumdb'],
  cargo: ['.cargo/registry', '.cargo/git'],
  java: [
    '.m2/repository',
    '.m2/wrapper',
    ...['caches', 'wrapper', 'native', 'daemon', '.tmp'].map((name) => `.gradle/${name}`),
  ],
  swift: ['Library/Caches/org.swift.swiftpm', 'Library/org.swift.swiftpm/security'],
  dotnet: ['.nuget/packages'],
};

/** In a project, these say what an editor, an agent, a shell or git will later run outside the sandbox. */
export const RUN_LATER = [
  ...'.git .polaris .husky .githooks .pre-commit-config.yaml .lefthook .lefthook-local .envrc'.split(' '),
  ...['lefthook', '.lefthook', 'lefthook-local', '.lefthook-local'].flatMap((name) =>
    ['yml', 'yaml', 'toml', 'json'].map((format) => `${name}.${format}`),
  ),
  ...'.mcp.json .vscode .idea .zed .cursor .junie .claude .codex .gemini .qwen .kimi-code'.split(' '),
  ...'.opencode opencode.json opencode.jsonc'.split(' '),
];

export function boundsFor(
  { write = [], hide = [] }: SandboxSettings,
  { folder, preset, writes = [] }: Tenant,
  hooks: string | undefined,
): Bounds {
  const top = checkoutBehind(folder) ? folder : (findProject(folder) ?? folder);
  const owner = checkoutBehind(top);
  const records = recordsOf(owner, top);
  const homes = preset ? PRESETS[preset].homes : [];
  const others = PRESET_NAMES.flatMap((name) => (name === preset ? [] : PRESETS[name].homes));
  const opened = [...write, ...(preset && needsKeychain(preset) ? [KEYCHAINS] : [])].map(fromHome);
  // A workspace's own repository is thrown away, and hooks such as lint-staged write to it.
  const granted = [...opened, ...(owner ? [join(top, '.git')] : [])];
  const caches = Object.entries(CACHES).flatMap(([program, paths]) =>
    which.sync(program, { nothrow: true }) ? paths.filter(isForThisSystem) : [],
  );
  const own = [...caches, ...homes].map(placesOf);
  // Inside, the home folder can't be written, so nothing could make these there.
  for (const path of own.flatMap((places) => places.slice(-1)))
    if (!path.endsWith('.json') && mayMake(path)) makeFolder(path);
  const ungranted = (paths: readonly string[]) => paths.flatMap(placesOf).filter((path) => !granted.includes(path));
  const withCredentials = ungranted(TOOL_SETTINGS).filter(holdsCredential);
  if (preset) assertCanSignIn(preset, granted);
  const submodules = [...(readText(join(top, '.gitmodules'), MB) ?? '').matchAll(/^\s*path\s*=\s*(.+?)\s*$/gm)].map(
    ([, path]) => `${path}/.git`,
  );
  return {
    writable: existing([folder, ...own.flat(), ...opened, ...writes]),
    guarded: existing([
      ...[...new Set([top, folder])]
        .flatMap((each) => [...RUN_LATER, ...submodules].map((name) => join(each, name)))
        .filter((path) => !granted.includes(path)),
      ...(hooks ? [hooks] : []),
      ...settingsOf(preset),
    ]),
    hidden: existing([
      ...ungranted([...SECRETS, ...others]),
      ...withCredentials,
      ...hide.map(fromHome),
      userFolder('config'),
      userConfigFile(),
      workspacesFolder(),
      ...records.hidden,
    ]),
    readable: existing(records.readable),
    blanks: new Map(withCredentials.map((path) => [realpathSync.native(path), blankOf(path)])),
  };
}

/** An exam is in the loop's state, its transcripts and its other workspaces. A workspace needs only the objects there. */
function recordsOf(owner: string | undefined, workspace: string): Pick<Bounds, 'hidden' | 'readable'> {
  const repository = owner && gitFolder(owner);
  if (!owner || !repository) return { hidden: [], readable: [] };
  const pool = join(ownerFile(workspace), '../..');
  return {
    hidden: [join(owner, STATE_FOLDER), join(repository, 'polaris'), pool],
    readable: [join(repository, 'polaris/objects')],
  };
}

/** What names commands in an agent's own home. */
export function settingsOf(preset: PresetName | undefined): string[] {
  const { homes: [home = ''] = [], runsLater = [] } = preset ? PRESETS[preset] : {};
  return runsLater.flatMap((name) => placesOf(join(home, name)));
}

/** A cloud's folder opens far more than a model, so only the user may show it. */
function assertCanSignIn(name: PresetName, granted: readonly string[]): void {
  const isSet = (variable: string) => Boolean(process.env[variable]);
  for (const { variable, folder, keys } of PRESETS[name].clouds ?? []) {
    const closed = placesOf(folder).filter((path) => existsSync(path) && !granted.includes(path));
    if (isSet(variable) && !keys.some(isSet) && closed.length > 0)
      throw new InputError(
        `with ${variable}, ${name} signs in through ${closed.join(' and ')}, which the sandbox hides`,
        `Set ${keys[0]}, or add that to sandbox.write in your config, which shows it to every command there.`,
      );
  }
}

/** The Keychain holds far more than one sign-in, so it stays hidden from an agent that has a variable for that. */
function needsKeychain(name: PresetName): boolean {
  const { usesKeychain = false, signInVariables = [] } = PRESETS[name];
  return isMac() && usesKeychain && !signInVariables.some(([variable = '']) => process.env[variable]);
}

function isForThisSystem(path: string): boolean {
  return isMac() || !path.startsWith('Library/');
}

function mayMake(path: string): boolean {
  return (
    !existsSync(path) && (existsSync(dirname(path)) ? mayAccess(dirname(path), constants.W_OK) : mayMake(dirname(path)))
  );
}

function existing(paths: readonly string[]): string[] {
  return [...new Set(paths.filter((path) => existsSync(path)).map((path) => realpathSync.native(path)))];
}

/** The folders that lie below `top` and above `path`. */
export function foldersBetween(top: string, path: string): string[] {
  const parent = dirname(path);
  return parent.length > top.length ? [parent, ...foldersBetween(top, parent)] : [];
}

/** Whether Polaris may read or write a file in `folder` for an agent in the sandbox. */
export function mayReach(
  { guarded, hidden, writable }: Bounds,
  folder: string,
  path: string,
  kind: 'read' | 'edit',
): boolean {
  const runsLater = RUN_LATER.map((name) => join(folder, name)).filter((each) => !writable.includes(each));
  const barred = kind === 'read' ? hidden : [...hidden, ...guarded, ...runsLater];
  return !barred.some((each) => isWithin(folder, each) && isWithin(folded(each), folded(path)));
}

/** A Mac takes `.GIT` for `.git`, and so do some Linux disks. Nobody needs both names, so they are one everywhere. */
function folded(path: string): string {
  return path
    .normalize('NFD')
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .toUpperCase()
    .toLowerCase();
}
