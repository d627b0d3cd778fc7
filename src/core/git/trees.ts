import { UnavailableError } from '../errors.ts';
import { GitError, git, gitList } from './git.ts';

const SCRATCH_IDENTITY = {
  GIT_AUTHOR_NAME: 'Polaris',
  GIT_AUTHOR_EMAIL: 'polaris@localhost',
  GIT_COMMITTER_NAME: 'Polaris',
  GIT_COMMITTER_EMAIL: 'polaris@localhost',
};

/** A commit that is on no branch, made without hooks or a signature. */
export function commitTree(root: string, tree: string, parent?: string | null, message = 'Snapshot'): Promise<string> {
  const args = ['commit-tree', '--no-gpg-sign', ...(parent ? ['-p', parent] : []), tree];
  return git(root, args, { input: message, env: SCRATCH_IDENTITY });
}

export function changedPaths(root: string, from: string, to: string): Promise<string[]> {
  return gitList(root, ['diff-tree', '-r', '-z', '--name-only', from, to]);
}

export interface Merge {
  /** Files in conflict have git's markers in them. */
  tree: string;
  conflicts: string[];
}

/** Merges the changes that two trees made to `base`, touching no file and no index. */
export async function mergeTrees(root: string, base: string, ours: string, theirs: string): Promise<Merge> {
  if (base === ours || ours === theirs) return { tree: theirs, conflicts: [] };
  if (base === theirs) return { tree: ours, conflicts: [] };
  const parent = await commitTree(root, base);
  const sides = await Promise.all([ours, theirs].map((tree) => commitTree(root, tree, parent)));
  const output = await git(root, ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', ...sides]).catch(
    (error: unknown) => {
      if (error instanceof GitError && error.code === 1) return error.output;
      if (error instanceof GitError && error.code === 129) {
        throw new UnavailableError('this git is too old to merge without a checkout', 'Install git 2.38 or later.');
      }
      throw error;
    },
  );
  const [tree = '', ...conflicts] = output.split('\0').slice(0, -1);
  return { tree, conflicts };
}
