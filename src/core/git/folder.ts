import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** The checkout's own git folder, which for a linked worktree is not `.git`; undefined outside git. */
export function gitFolder(root: string): string | undefined {
  const entry = join(root, '.git');
  // Like git, this passes over an empty `.git`, which a sandbox can leave in any folder that it guarded.
  if (existsSync(join(entry, 'HEAD'))) return entry;
  const isLink = existsSync(entry) && statSync(entry).isFile();
  return isLink ? resolve(root, readFileSync(entry, 'utf8').replace('gitdir:', '').trim()) : undefined;
}

/** The git folder with the objects and the refs, which all of a repository's checkouts share. */
export function commonFolder(root: string): string {
  const own = gitFolder(root) ?? root;
  const pointer = join(own, 'commondir');
  return realpathSync(existsSync(pointer) ? resolve(own, readFileSync(pointer, 'utf8').trim()) : own);
}
