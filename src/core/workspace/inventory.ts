import { existsSync, lstatSync, readdirSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { PLAN_FILE, STATE_FOLDER } from '../config/locations.ts';
import { commonFolder } from '../git/folder.ts';
import { gitList } from '../git/git.ts';
import { listIgnored } from '../git/repository.ts';
import { IGNORE_FILE } from '../indexing/list-files.ts';
import { mayRead, readText } from '../text/files.ts';
import { atAnyDepth } from '../text/glob.ts';
import { isWithin } from '../text/paths.ts';
import { escapePattern } from '../text/pattern.ts';
import { MB } from '../text/units.ts';
import { isBuildCache } from './builds.ts';
import type { Sources } from './copies.ts';
import { submodulesOf, withoutSlash } from './system.ts';

export const INCLUDE_FILE = '.worktreeinclude';

const DEPENDENCIES = /^(?:vendor|deps|\.bundle|\.yarn|\.pnp\..+|Cargo\.lock)$/;
/** What an editable install writes among the sources: a module with the version, or a compiled extension. */
const GENERATED = /\/_+(?:\w*version\w*|about_+)\.py$|\.(?:so|pyd|dylib|node)$/;
const LITTER =
  /^(?:__pycache__|\.\w+_cache|\.(?:cache|idea|vscode|DS_Store|hypothesis|turbo|nyc_output|coverage|eslintcache)|coverage|htmlcov)$|\.(?:log|pyc|sw[op]|tsbuildinfo)$|^(?:junit|coverage|test-?results?).*\.xml$/;
const BUILD_OUTPUT = /^(?:dist|build|out|lib|es|esm|cjs|bin|obj|\.next|\.nuxt|\.output|\.svelte-kit)$/;

const MOST = { entries: 500, files: 5000, bytes: 256 * MB };

/** What the user's checkout has, and git does not hold. */
export interface Inventory {
  /** Installed packages, with what their install generated. */
  dependencies: Sources;
  /** The ignored files and folders that `.worktreeinclude` names. */
  included: string[];
  /** The globs that it names with a `!`, which the checks are meant to do without. */
  declined: string[];
  /** Any others that a check might read. */
  others: string[];
  /** The repository's other checkouts, from which this one may borrow its dependencies. */
  siblings: string[];
}

export async function takeInventory(root: string): Promise<Inventory> {
  const rules = (readText(join(root, INCLUDE_FILE), MB) ?? '').split(/[\r\n]+/).filter((rule) => /^[^#\s]/.test(rule));
  // The first listing has a venv that ignores itself from within; the second, what is inside a new package.
  const [untracked = [], listed = [], named = []] = (
    await Promise.all([
      gitList(root, ['ls-files', '-z', '--others', '--directory']),
      withSubmodules(root, listIgnored),
      rules.length > 0 ? withSubmodules(root, (folder) => listNamed(root, folder, rules)) : [],
    ])
  ).map((paths) =>
    paths
      .map(withoutSlash)
      .filter((path) => !isWithin(STATE_FOLDER, path) && path !== PLAN_FILE && existsSync(join(root, path))),
  );

  const isInstalled = (path: string) => DEPENDENCIES.test(basename(path)) || isPackages(root, path);
  const installed = outermost([
    // A vendor/ that git does not ignore is source, which has yet to be committed.
    ...untracked.filter((path) => isPackages(root, path)),
    ...listed.filter(isInstalled),
    ...listed.filter((path) => GENERATED.test(path)),
  ]);
  const isApart = (path: string, from: readonly string[]) =>
    !from.some((entry) => isWithin(entry, path) || isWithin(path, entry));
  const ignored = outermost(listed.filter((path) => isApart(path, installed)));
  const included = outermost([
    ...named.filter((path) => ignored.some((entry) => isWithin(entry, path))),
    ...ignored.filter((entry) => named.some((path) => isWithin(path, entry))),
  ]);
  return {
    dependencies: new Map([
      ...activeVenv(root, installed),
      ...installed.map((path) => [path, realpathSync(join(root, path))] as const),
    ]),
    // It keeps files from an agent's searches, whether or not it is committed.
    included: outermost([...included, ...untracked.filter((path) => path === IGNORE_FILE)]),
    declined: rules.filter((rule) => /^!\S/.test(rule)).map((rule) => atAnyDepth(rule.slice(1).trim())),
    others: ignored
      .filter((path) => isApart(path, included) && !LITTER.test(basename(path)) && !isBuildCache(root, path))
      .slice(0, MOST.entries),
    siblings: await worktreesOf(root),
  };
}

/** Git lists nothing inside a submodule. */
async function withSubmodules(root: string, list: (folder: string) => Promise<string[]>): Promise<string[]> {
  const inner = submodulesOf(root)
    .filter((path) => existsSync(join(root, path, '.git')))
    .map(async (path) => (await list(join(root, path))).map((each) => `${path}/${each}`));
  return (await Promise.all([list(root), ...inner])).flat();
}

/** The untracked files in `folder` that the rules at `root` name. */
function listNamed(root: string, folder: string, rules: readonly string[]): Promise<string[]> {
  const prefix = new RegExp(`^(!?)/?${escapePattern(relative(root, folder))}/`);
  const excludes = rules.map((rule) => `--exclude=${(folder === root ? rule : rule.replace(prefix, '$1/')).trim()}`);
  return gitList(folder, ['ls-files', '-z', '--others', '--ignored', '--directory', ...excludes]);
}

async function worktreesOf(root: string): Promise<string[]> {
  if (!existsSync(join(commonFolder(root), 'worktrees'))) return [];
  const fields = await gitList(root, ['worktree', 'list', '--porcelain', '-z']);
  return fields.flatMap((field, index) =>
    field.startsWith('worktree ') && fields[index + 1] !== 'bare' ? field.slice(9) : [],
  );
}

/** Whether it holds installed packages, whether or not git ignores it. */
export function isPackages(root: string, path: string): boolean {
  return /(?:^|\/)node_modules\/?$|\.egg-info\/?$/.test(path) || existsSync(join(root, path, 'pyvenv.cfg'));
}

/** A build's output would bring the user's version of the code to a run of another. */
export function isBuildOutput(path: string): boolean {
  return BUILD_OUTPUT.test(basename(path));
}

/** Whether it is worth copying on the chance that a check needs it. */
export function isSmall(root: string, path: string): boolean {
  const pending = [join(root, path)];
  let bytes = 0;
  for (const each of pending) {
    const stats = lstatSync(each, { throwIfNoEntry: false });
    if (stats?.isDirectory() && mayRead(each)) for (const name of readdirSync(each)) pending.push(join(each, name));
    bytes += stats?.size ?? 0;
    if (pending.length > MOST.files || bytes > MOST.bytes) return false;
  }
  return true;
}

/** A venv outside the project, such as Poetry's, is installed into and imported from like one inside. */
function activeVenv(root: string, installed: readonly string[]): [string, string][] {
  const venv = process.env.VIRTUAL_ENV;
  const isPython = ['pyproject.toml', 'setup.py', 'requirements.txt'].some((name) => existsSync(join(root, name)));
  const hasOwn = installed.some((path) => dirname(path) === '.' && existsSync(join(root, path, 'pyvenv.cfg')));
  return venv && isPython && !hasOwn && existsSync(join(venv, 'pyvenv.cfg')) ? [['.venv', realpathSync(venv)]] : [];
}

function outermost(paths: readonly string[]): string[] {
  const kept: string[] = [];
  for (const path of [...new Set(paths)].map((each) => `${each}/`).sort())
    if (!path.startsWith(kept.at(-1) ?? '\0')) kept.push(path);
  return kept.map(withoutSlash);
}
