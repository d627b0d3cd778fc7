import { cpSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gitFolder } from './folder.ts';
import { type GitOptions, git } from './git.ts';

export interface SnapshotOptions extends GitOptions {
  /** Files to leave out. */
  without?: readonly string[];
}

/** Stores the working tree, untracked files included, as a git tree and returns its id. The index is not touched. */
export function snapshotTree(root: string, options: SnapshotOptions = {}): Promise<string> {
  return withScratchIndex(options, (scratch) => stageAll(root, scratch));
}

/** Makes the working tree match `tree`, apart from ignored files and `without`. Returns a snapshot of how it was. */
export function resetTree(root: string, tree: string, options: SnapshotOptions): Promise<string> {
  return withScratchIndex(options, async (scratch) => {
    const before = await stageAll(root, scratch);
    if (before !== tree) await git(root, ['read-tree', '--reset', '-u', '--no-recurse-submodules', tree], scratch);
    return before;
  });
}

export function treeOf(root: string, commit: string, options: SnapshotOptions): Promise<string> {
  return withScratchIndex(options, async (scratch) => {
    await git(root, ['read-tree', commit], scratch);
    return writeTree(root, scratch);
  });
}

type Scratch = SnapshotOptions & { env: { GIT_INDEX_FILE: string } };

async function stageAll(root: string, scratch: Scratch): Promise<string> {
  // Starting from the real index spares hashing unchanged files. Git needs its timestamp to tell which those are.
  const index = join(gitFolder(root) ?? root, 'index');
  if (existsSync(index)) cpSync(index, scratch.env.GIT_INDEX_FILE, { preserveTimestamps: true });
  await git(root, ['add', '--all'], scratch);
  return writeTree(root, scratch);
}

async function writeTree(root: string, scratch: Scratch): Promise<string> {
  if (scratch.without) await git(root, ['update-index', '--force-remove', '--', ...scratch.without], scratch);
  return git(root, ['write-tree'], scratch);
}

async function withScratchIndex<T>(options: SnapshotOptions, use: (scratch: Scratch) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'polaris-tree-'));
  try {
    return await use({ ...options, env: { ...options.env, GIT_INDEX_FILE: join(folder, 'index') } });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
