import { cpSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gitFolder } from './folder.ts';
import { type Repository, withVariables } from './git.ts';

/** Lends `use` the repository with another index, which begins empty or as a copy of the file `from`. */
export async function withScratchIndex<T>(
  repository: Repository,
  use: (scratch: Repository) => Promise<T>,
  from?: string,
): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'polaris-tree-'));
  try {
    if (from) copyIndex(from, join(folder, 'index'));
    return await use(withVariables(repository, { GIT_INDEX_FILE: join(folder, 'index') }));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export function indexOf(root: string): string {
  return join(gitFolder(root) ?? root, 'index');
}

/** Git needs an index's timestamp to tell which files it can take as unchanged. */
export function copyIndex(from: string, to: string): void {
  rmSync(to, { force: true });
  if (existsSync(from)) cpSync(from, to, { preserveTimestamps: true });
}
