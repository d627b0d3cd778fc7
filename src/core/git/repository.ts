import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { gitFolder } from './folder.ts';
import { git, GitError, gitList, gitMaybe, resolveCommit, type GitOptions, type Repository } from './git.ts';

const OPERATIONS = {
  MERGE_HEAD: 'merge',
  'rebase-merge': 'rebase',
  'rebase-apply/applying': 'am',
  'rebase-apply': 'rebase',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  BISECT_LOG: 'bisect',
};

export function branchTip(root: string, branch: string): Promise<string | undefined> {
  return resolveCommit(root, `refs/heads/${branch}`);
}

/** Moves a ref only if it is still at `from`. Null is for a ref that is not there. Returns whether it moved. */
export async function swapRef(
  root: string,
  ref: string,
  from: string | null,
  to: string | null,
  message = 'polaris',
): Promise<boolean> {
  const change = to === null ? ['-d', ref, ...(from ? [from] : [])] : [ref, to, from ?? ''];
  // Another git holds a ref's lock for an instant, but git's own patience is 100 ms.
  const patience = ['-c', 'core.filesRefLockTimeout=10000'];
  try {
    await git(root, [...patience, 'update-ref', '--no-deref', '-m', message, ...change]);
    return true;
  } catch (error) {
    if (error instanceof GitError && ((await resolveCommit(root, ref)) ?? null) !== from) return false;
    throw error;
  }
}

export async function isAncestor(root: Repository, older: string | null, newer: string | null): Promise<boolean> {
  if (older === null || older === newer) return true;
  return newer !== null && (await gitMaybe(root, ['merge-base', '--is-ancestor', older, newer])) !== undefined;
}

/** The git command that has been begun in this checkout and waits to be finished, if there is one. */
export function operationUnderWay(root: string): string | undefined {
  return Object.entries(OPERATIONS).find(([file]) => existsSync(join(gitFolder(root) ?? root, file)))?.[1];
}

/** The folder in which a branch is checked out, if it is in any. */
export async function checkoutOf(root: string, branch: string): Promise<string | undefined> {
  const lines = await gitList(root, ['worktree', 'list', '--porcelain', '-z']);
  const above = lines.slice(0, lines.indexOf(`branch refs/heads/${branch}`) + 1);
  return above.findLast((line) => line.startsWith('worktree '))?.slice('worktree '.length);
}

/** Where a file of git's own is, such as `hooks` or `info/exclude`, whatever the config and the kind of checkout. */
export function gitPath(root: string, name: string): Promise<string> {
  return git(root, ['rev-parse', '--path-format=absolute', '--git-path', name]);
}

/** Changed and untracked paths. A folder that is wholly untracked is given once. */
export async function uncommittedPaths(root: string): Promise<string[]> {
  const entries = await gitList(root, ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=normal']);
  return entries.map((entry) => entry.slice(3));
}

/** The untracked paths that git ignores. A folder that is ignored whole is one entry, with a slash at its end. */
export function listIgnored(folder: string, options?: GitOptions): Promise<string[]> {
  return gitList(folder, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'], options);
}
