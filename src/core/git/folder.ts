import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** The checkout's own git folder, which for a linked worktree is not `.git`; undefined outside git. */
export function gitFolder(root: string): string | undefined {
  const entry = join(root, '.git');
  // Like git, this passes over an empty `.git`, which a sandbox can leave in any folder that it guarded.
  if (existsSync(join(entry, 'HEAD'))) return entry;
  const isLink = existsSync(entry) && statSync(entry).isFile();
  return isLink ? resolve(root, readFileSync(entry, 'utf8').replace('gitdir:', '').trim()) : undefined;
}
