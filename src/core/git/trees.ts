import { UnavailableError } from '../errors.ts';
import { plural } from '../text/units.ts';
import { GitError, git, gitBytes, gitList, type Repository } from './git.ts';

const SCRATCH_IDENTITY = {
  GIT_AUTHOR_NAME: 'Polaris',
  GIT_AUTHOR_EMAIL: 'polaris@localhost',
  GIT_COMMITTER_NAME: 'Polaris',
  GIT_COMMITTER_EMAIL: 'polaris@localhost',
};

/** `git replace` could make a base look like its change. */
const AS_STORED = { env: { GIT_NO_REPLACE_OBJECTS: '1' } };

/** A commit that is on no branch, made without hooks or a signature. */
export function commitTree(
  repository: Repository,
  tree: string,
  parent?: string | null,
  message = 'Snapshot',
): Promise<string> {
  const args = ['commit-tree', '--no-gpg-sign', ...(parent ? ['-p', parent] : []), tree];
  return git(repository, args, { input: message, env: SCRATCH_IDENTITY });
}

export function emptyTree(repository: Repository): Promise<string> {
  return git(repository, ['mktree']);
}

export interface TreeEntry {
  mode: string;
  id: string;
  size: number;
}

/** A tree's files by their paths. */
export type Listing = ReadonlyMap<string, TreeEntry>;

export const MODES = { symlink: '120000', submodule: '160000' };

const LISTINGS_KEPT = 6;
const listings = new Map<string, Listing>();

/** `id` is a tree's or a commit's. An id always names the same files, so the latest listings are kept. */
export async function listTree(repository: Repository, id: string): Promise<Listing> {
  const listing =
    listings.get(id) ?? parseListing(await gitList(repository, ['ls-tree', '-r', '-l', '-z', id], AS_STORED));
  listings.delete(id);
  listings.set(id, listing);
  for (const oldest of [...listings.keys()].slice(0, -LISTINGS_KEPT)) listings.delete(oldest);
  return listing;
}

/** The paths at which two trees differ, in content or mode. */
export async function changedPaths(repository: Repository, from: string, to: string): Promise<string[]> {
  const [before, after] = await Promise.all([listTree(repository, from), listTree(repository, to)]);
  return [...new Set([...before.keys(), ...after.keys()])].filter(
    (path) => before.get(path)?.id !== after.get(path)?.id || before.get(path)?.mode !== after.get(path)?.mode,
  );
}

function parseListing(lines: readonly string[]): Listing {
  return new Map(
    lines.map((line) => {
      const [, mode = '', id = '', size, path = ''] = /^(\d+) \w+ (\w+) +(\S+)\t(.*)$/s.exec(line) ?? [];
      return [path, { mode, id, size: Number(size) || 0 }];
    }),
  );
}

/** The contents of files, by their ids. */
export async function readBlobs(repository: Repository, blobs: readonly TreeEntry[]): Promise<Map<string, Buffer>> {
  const contents = new Map<string, Buffer>();
  if (blobs.length === 0) return contents;
  const input = blobs.map(({ id }) => `${id}\n`).join('');
  const output = await gitBytes(repository, ['cat-file', '--batch'], { ...AS_STORED, input });
  let offset = 0;
  for (const { id, size } of blobs) {
    const start = output.indexOf('\n', offset) + 1;
    contents.set(id, output.subarray(start, start + size));
    offset = start + size + 1;
  }
  return contents;
}

/** The files that differ, and the size of the whole change. */
export async function summariseDiff(
  repository: Repository,
  from: string,
  to: string,
): Promise<{ paths: string[]; diff: string }> {
  const fields = await gitList(repository, ['diff-tree', '-r', '-z', '--no-renames', '--numstat', from, to]);
  const rows = fields.map((field) => /^(\S+)\t(\S+)\t(.*)/s.exec(field) ?? []);
  const sum = (column: number) => rows.reduce((total, row) => total + (Number(row[column]) || 0), 0);
  return { paths: rows.map((row) => row[3] ?? ''), diff: `${plural(rows.length, 'file')}, +${sum(1)} -${sum(2)}` };
}

/** Whether Polaris made this commit, with this subject, and nobody has added to it. */
export async function isSnapshot(repository: Repository, commit: string, subject: string): Promise<boolean> {
  const said = await git(repository, ['rev-list', '-1', '--no-commit-header', '--format=%ce %B', commit]);
  return said.trim() === `${SCRATCH_IDENTITY.GIT_COMMITTER_EMAIL} ${subject}`.trim();
}

export interface Merge {
  /** Files in conflict have git's markers in them. */
  tree: string;
  conflicts: string[];
}

/** Merges the changes that two trees made to `base`, touching no file and no index. */
export async function mergeTrees(repository: Repository, base: string, ours: string, theirs: string): Promise<Merge> {
  if (base === ours || ours === theirs) return { tree: theirs, conflicts: [] };
  if (base === theirs) return { tree: ours, conflicts: [] };
  const parent = await commitTree(repository, base);
  const sides = await Promise.all([ours, theirs].map((tree) => commitTree(repository, tree, parent)));
  const output = await git(repository, [
    'merge-tree',
    '--write-tree',
    '--name-only',
    '--no-messages',
    '-z',
    ...sides,
  ]).catch((error: unknown) => {
    if (error instanceof GitError && error.code === 1) return error.output;
    if (error instanceof GitError && error.code === 129) {
      throw new UnavailableError('this git is too old to merge without a checkout', 'Install git 2.38 or later.');
    }
    throw error;
  });
  const [tree = '', ...conflicts] = output.split('\0').slice(0, -1);
  return { tree, conflicts };
}
