import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { type GitOptions, git } from './git.ts';

/** The checkout's own git folder, which for a linked worktree is not `.git`; undefined outside git. */
export function gitFolder(root: string): string | undefined {
  const entry = join(root, '.git');
  const stats = statSync(entry, { throwIfNoEntry: false });
  if (!stats?.isFile()) return stats && entry;
  return resolve(root, readFileSync(entry, 'utf8').replace('gitdir:', '').trim());
}

/** Stores the working tree, untracked files included, as a git tree and returns its id. The index is not touched. */
export async function snapshotTree(root: string, options: GitOptions = {}): Promise<string> {
  const scratch = mkdtempSync(join(tmpdir(), 'polaris-tree-'));
  try {
    const env = { ...options.env, GIT_INDEX_FILE: join(scratch, 'index') };
    // Starting from the real index spares hashing unchanged files. Git needs its timestamp to tell which those are.
    const index = join(gitFolder(root) ?? root, 'index');
    if (existsSync(index)) cpSync(index, env.GIT_INDEX_FILE, { preserveTimestamps: true });
    await git(root, ['add', '--all'], { ...options, env });
    return await git(root, ['write-tree'], { ...options, env });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
