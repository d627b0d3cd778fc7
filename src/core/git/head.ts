import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode } from '../errors.ts';
import { isFile } from '../text/files.ts';
import { escapePattern } from '../text/pattern.ts';
import { gitFolder } from './folder.ts';
import { git, gitMaybe } from './git.ts';

export interface Head {
  /** Null when HEAD is detached. */
  branch: string | null;
  /** Null before the first commit. */
  commit: string | null;
}

export async function readHead(root: string): Promise<Head> {
  const folder = gitFolder(root);
  const stored = folder && storedHead(folder);
  if (stored) return stored;
  const both = await git(root, ['rev-parse', '--revs-only', 'HEAD', '--symbolic-full-name', 'HEAD']);
  const [commit, name] = both.split('\n');
  // Before the first commit, or beside a tag that is called HEAD, that gives less than both.
  const ref = name ?? (await gitMaybe(root, ['symbolic-ref', '--quiet', 'HEAD']));
  return { branch: ref?.startsWith('refs/heads/') ? ref.slice('refs/heads/'.length) : null, commit: commit || null };
}

/**
 * HEAD as a git folder's own files have it, which starts no git and obeys no config. Undefined if they don't hold its
 * commit: before the first one, in a linked worktree, or where refs are kept in a reftable.
 */
export function storedHead(folder: string): Head | undefined {
  const read = (name: string) => readIfThere(join(folder, name)).trim();
  const head = read('HEAD');
  const [, branch = null] = /^ref: refs\/heads\/((?:(?!\.\.).)+)$/.exec(head) ?? [];
  const ref = `refs/heads/${branch}`;
  const packed = () => new RegExp(`^\\w+(?= ${escapePattern(ref)}$)`, 'm').exec(read('packed-refs'))?.[0] ?? '';
  const commit = branch === null ? head : read(ref) || packed();
  return /^[\da-f]{40,64}$/.test(commit) ? { branch, commit } : undefined;
}

export function isSameHead(one: Head, other: Head): boolean {
  return one.branch === other.branch && one.commit === other.commit;
}

function readIfThere(path: string): string {
  try {
    return isFile(path) ? readFileSync(path, 'utf8') : '';
  } catch (error) {
    // A `git gc` has packed the ref this instant.
    if (errorCode(error) === 'ENOENT') return '';
    throw error;
  }
}
