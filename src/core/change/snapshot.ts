import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { PLAN_FILE } from '../config/locations.ts';
import { folderOf, git, GitError, gitList, type Repository } from '../git/git.ts';
import { asText, gitRaw, type RawPath } from '../git/paths.ts';
import { indexOf, withScratchIndex } from '../git/scratch-index.ts';
import { toolFolders } from './tool-folders.ts';

const TRIES = 5;

const STATUS = 'status --porcelain -z --no-renames --untracked-files=all --ignored=matching --ignore-submodules=dirty';

/** How a folder's files differ from its index. A folder's path ends with a slash. */
export interface Status {
  /** Edited, removed, or in a conflict. */
  changed: RawPath[];
  /** New files, and repositories inside this one. Caches and dependencies count as ignored. */
  untracked: RawPath[];
  ignored: string[];
}

export async function readStatus(files: Repository): Promise<Status> {
  const entries = await gitRaw(files, STATUS.split(' '));
  const having = (code: RegExp) => entries.flatMap((entry) => (code.test(entry.slice(0, 2)) ? entry.slice(3) : []));
  const untracked = having(/\?\?/);
  const suspects = toolFolders(folderOf(files), untracked.map(asText), []);
  const tracked = suspects.length > 0 ? await gitList(files, ['ls-files', '-z']) : [];
  const tools = suspects.map((path) => `${path}/`).filter((path) => !tracked.some((each) => each.startsWith(path)));
  return {
    changed: having(/.[MDTUA]/),
    untracked: untracked.filter((path) => !tools.some((tool) => asText(path).startsWith(tool))),
    ignored: [...having(/!!/).map(asText), ...tools],
  };
}

/** Puts these paths into the index as they are on disk, and returns its tree. */
export async function storeFiles(files: Repository, paths: readonly RawPath[]): Promise<string> {
  const args = ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'];
  for (let tries = 1; paths.length > 0; tries++) {
    try {
      await gitRaw(files, args, { fields: paths });
      break;
    } catch (error) {
      // Git fails if a file goes or shrinks while it reads it, as an editor's or a build's may.
      if (tries === TRIES || !(error instanceof GitError)) throw error;
    }
  }
  return git(files, ['write-tree']);
}

interface Scope {
  /** The edits of such a file count even where git has been told to overlook them. */
  isWatched?: (path: string) => boolean;
  /** Untracked files to leave out. */
  without?: readonly string[];
}

/** Stores the files of the user's checkout, without the plan, as a tree. Their index is not touched. */
export function snapshotCheckout(
  checkout: Repository,
  { isWatched, without = [] }: Scope = {},
): Promise<{ tree: string; ignored: string[] }> {
  const snapshot = async (scratch: Repository) => {
    if (isWatched) await watch(scratch, isWatched);
    const { changed, untracked, ignored } = await readStatus(scratch);
    await git(scratch, ['update-index', '--force-remove', '--', PLAN_FILE]);
    // A repository that lies in this one is no part of it.
    const paths = [...changed, ...untracked].filter(
      (path) => path !== PLAN_FILE && !path.endsWith('/') && !without.includes(asText(path)),
    );
    return { tree: await storeFiles(scratch, paths), ignored };
  };
  return withScratchIndex(checkout, snapshot, indexOf(folderOf(checkout)));
}

async function watch(scratch: Repository, isWatched: (path: string) => boolean): Promise<void> {
  const overlooked = (await gitList(scratch, ['ls-files', '-z', '-v'])).filter((entry) => /^[a-zS]/.test(entry));
  const paths = overlooked
    .map((entry) => entry.slice(2))
    .filter((path) => isWatched(path) && existsSync(join(folderOf(scratch), path)));
  for (const flag of paths.length > 0 ? ['--no-assume-unchanged', '--no-skip-worktree'] : [])
    await git(scratch, ['update-index', flag, '-z', '--stdin'], { input: `${paths.join('\0')}\0` });
}
