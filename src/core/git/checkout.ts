import { existsSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../text/units.ts';
import { git, gitList, gitMaybe, resolveCommit } from './git.ts';

export interface Head {
  /** Null when HEAD is detached. */
  branch: string | null;
  /** Null before the first commit. */
  commit: string | null;
}

export async function readHead(root: string): Promise<Head> {
  const [ref, commit] = await Promise.all([
    gitMaybe(root, ['symbolic-ref', '--quiet', 'HEAD']),
    resolveCommit(root, 'HEAD'),
  ]);
  return { branch: ref?.replace('refs/heads/', '') ?? null, commit: commit ?? null };
}

/** The checkout that a linked worktree belongs to. Undefined for any other folder. */
export async function mainCheckout(root: string): Promise<string | undefined> {
  if (!statSync(join(root, '.git'), { throwIfNoEntry: false })?.isFile()) return undefined;
  const common = resolve(root, await git(root, ['rev-parse', '--git-common-dir']));
  return basename(common) === '.git' ? dirname(common) : undefined;
}

/** Points HEAD back to where it was, and unstages everything. No file changes. */
export async function restoreHead(root: string, { branch, commit }: Head): Promise<void> {
  if (branch) await git(root, ['symbolic-ref', 'HEAD', `refs/heads/${branch}`]);
  await git(root, ['update-ref', ...(branch ? [] : ['--no-deref']), ...(commit ? ['HEAD', commit] : ['-d', 'HEAD'])]);
  await git(root, ['reset', '--quiet']);
}

/** Changed and untracked paths. A folder that is wholly untracked is given once. */
export async function uncommittedPaths(root: string): Promise<string[]> {
  const entries = await gitList(root, ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=normal']);
  return entries.map((entry) => entry.slice(3));
}

/** A git that was killed leaves its lock files, which stop every later one. A live git is given time to finish. */
export async function clearStaleLocks(root: string, refs: readonly string[]): Promise<void> {
  const args = ['index', 'HEAD', ...refs].flatMap((name) => ['--git-path', `${name}.lock`]);
  const locks = (await git(root, ['rev-parse', ...args])).split('\n').map((path) => resolve(root, path));
  const deadline = Date.now() + 3 * SECOND;
  while (locks.some((lock) => existsSync(lock)) && Date.now() < deadline) await sleep(50);
  for (const lock of locks) rmSync(lock, { force: true });
}

/** The submodules whose files have been edited, which no commit of this checkout would hold. */
export async function editedSubmodules(root: string): Promise<string[]> {
  if (!existsSync(resolve(root, '.gitmodules'))) return [];
  const entries = await gitList(root, ['status', '--porcelain=v2', '-z', '--no-renames', '--untracked-files=no']);
  return entries.flatMap((entry) => /^1 .. S.M. (?:\S+ ){5}(.*)/s.exec(entry)?.[1] ?? []);
}
