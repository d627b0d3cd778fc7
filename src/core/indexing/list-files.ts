import { constants, existsSync, readdirSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { STATE_FOLDER } from '../config/locations.ts';
import { InputError } from '../errors.ts';
import { GitError, gitList } from '../git/git.ts';
import { ProgramMissing } from '../process/child.ts';
import { mayAccess, statsOf } from '../text/files.ts';
import { formatCount } from '../text/units.ts';
import type { IndexRun } from './events.ts';

export const IGNORE_FILE = '.polarisignore';
export const MAX_FILES = 200_000;

/** Where no git says what to ignore, these are left out. */
export const NEVER_WALKED = new Set(['.git', STATE_FOLDER, '.hg', '.svn', '.venv', '__pycache__', 'node_modules']);

export interface ListedFile {
  /** From the project's root. */
  path: string;
  stats: Stats;
}

/** The files that git sees, submodules included, less those that `.polarisignore` names. Symlinks are not followed. */
export async function listFiles(root: string, run: IndexRun): Promise<ListedFile[]> {
  const onFailure = (why: string) =>
    run.onEvent?.({ type: 'notice', message: `listing files without git, because ${why}` });
  const listed = await ifGitWorks(root, () => listCheckout(root, '', run.signal), onFailure);
  return listed ? withoutIgnored(root, listed) : walk(root);
}

/** Undefined outside a checkout, and where git is missing or refuses it, as it does one that another user owns. */
export async function ifGitWorks<T>(
  root: string,
  ask: () => Promise<T>,
  onFailure?: (why: string) => void,
): Promise<T | undefined> {
  try {
    return existsSync(join(root, '.git')) ? await ask() : undefined;
  } catch (error) {
    if (!(error instanceof GitError || error instanceof ProgramMissing)) throw error;
    onFailure?.(error.message);
    return undefined;
  }
}

async function listCheckout(root: string, prefix: string, signal: AbortSignal): Promise<ListedFile[]> {
  const args = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  // A file with a merge conflict is listed once for each side.
  const paths = new Set(await gitList(join(root, prefix), args, { signal }));
  refuseTooMany(root, paths.size);
  const files: ListedFile[][] = [];
  for (const name of paths) {
    if (name.startsWith(`${STATE_FOLDER}/`)) continue;
    // A trailing slash marks another checkout that merely lies here, such as a clone. It is listed, to be skipped.
    const isForeign = name.endsWith('/');
    const path = prefix + (isForeign ? name.slice(0, -1) : name);
    const stats = statsOf(`${root}/${path}`);
    if (stats && (isForeign || !stats.isDirectory())) files.push([{ path, stats }]);
    else if (existsSync(join(root, path, '.git'))) files.push(await listCheckout(root, `${path}/`, signal));
  }
  return files.flat();
}

async function withoutIgnored(root: string, files: ListedFile[]): Promise<ListedFile[]> {
  const hasRules = existsSync(join(root, IGNORE_FILE)) || files.some(({ path }) => path.endsWith(`/${IGNORE_FILE}`));
  if (!hasRules) return files;
  const isIgnored = (await import('./ignore-rules.ts')).ignoreRules(root, [IGNORE_FILE]);
  return files.filter(({ path }) => !isIgnored(path));
}

async function walk(root: string): Promise<ListedFile[]> {
  const isIgnored = (await import('./ignore-rules.ts')).ignoreRules(root, ['.gitignore', IGNORE_FILE]);
  const files: ListedFile[] = [];
  const folders = [''];
  for (const folder of folders) {
    for (const name of readdirSync(join(root, folder))) {
      const path = folder + name;
      const stats = NEVER_WALKED.has(name) ? undefined : statsOf(join(root, path));
      if (!stats || isIgnored(stats.isDirectory() ? `${path}/` : path)) continue;
      if (!stats.isDirectory()) files.push({ path, stats });
      else if (mayAccess(join(root, path), constants.R_OK | constants.X_OK)) folders.push(`${path}/`);
    }
    refuseTooMany(root, files.length);
  }
  return files;
}

function refuseTooMany(root: string, count: number): void {
  if (count <= MAX_FILES) return;
  throw new InputError(
    `${root} has more than ${formatCount(MAX_FILES)} files, which is the limit`,
    'Run this inside one project, or list its generated folders in .gitignore.',
  );
}
