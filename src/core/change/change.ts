import { createHash } from 'node:crypto';
import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PLAN_FILE } from '../config/locations.ts';
import type { Repository } from '../git/git.ts';
import { changedPaths, type Listing, listTree, MODES, readBlobs, type TreeEntry } from '../git/trees.ts';
import { isFile } from '../text/files.ts';
import { MB } from '../text/units.ts';

export const MAX_FILE_BYTES = 2 * MB;

/** A side is undefined where the file does not exist. */
export interface ChangedFile {
  readonly path: string;
  readonly before: string | undefined;
  readonly after: string | undefined;
}

/** What can be read of a change without git. */
export interface ChangeOnDisk {
  /** Where the changed files are, if they are on a disk. */
  readonly folder?: string;
  /** Those whose text differs, whatever their line ends. */
  readonly files: readonly ChangedFile[];
  /** Files of the base that have grown too large to read. */
  readonly oversized: readonly string[];
  readonly pathsBefore: readonly string[];
  readonly pathsAfter: readonly string[];
  /** A file's text with the change. */
  readonly read: (path: string) => string | undefined;
}

/** How a tree differs from its base. The plan is no part of any change, since a tick is not work. */
export interface Change extends ChangeOnDisk {
  /** It holds the objects of both. */
  readonly repository: Repository;
  /** A commit's id, or a tree's. */
  readonly base: string;
  readonly tree: string;
  /** Every path that differs, in its content or its mode. */
  readonly paths: readonly string[];
  /** Each is the same for the same files, in whichever commit they are. */
  readonly digests: { readonly base: string; readonly change: string };
}

/** `folder` has the tree's files, for a reader that needs more than the changed ones. */
export async function readChange(repository: Repository, base: string, tree: string, folder?: string): Promise<Change> {
  const [before, after] = await Promise.all([listTree(repository, base), listTree(repository, tree)]);
  const pathsOf = (listing: Listing) => [...listing.keys()].filter((path) => path !== PLAN_FILE);
  const paths = (await changedPaths(repository, base, tree)).filter((path) => path !== PLAN_FILE);
  const isOversized = (path: string) => (after.get(path)?.size ?? 0) > MAX_FILE_BYTES;
  const isReadable = (entry?: TreeEntry): entry is TreeEntry =>
    entry !== undefined && entry.mode !== MODES.submodule && entry.size <= MAX_FILE_BYTES;
  const readable = paths.filter((path) => !isOversized(path));
  const blobs = await readBlobs(
    repository,
    readable.flatMap((path) => [before.get(path), after.get(path)]).filter(isReadable),
  );
  const textIn = (listing: Listing, path: string) => textOf(blobs.get(listing.get(path)?.id ?? ''));
  return {
    repository,
    base,
    tree,
    folder,
    paths,
    files: readable
      .map((path) => ({ path, before: textIn(before, path), after: textIn(after, path) }))
      .filter((file) => file.before !== file.after),
    oversized: paths.filter((path) => before.has(path) && isOversized(path)),
    pathsBefore: pathsOf(before),
    pathsAfter: pathsOf(after),
    read: (path) => (after.has(path) ? (textIn(after, path) ?? (folder && readFile(join(folder, path)))) : undefined),
    get digests() {
      return { base: digestOf(before), change: digestOf(after) };
    },
  };
}

/** Undefined for anything but a plain file that is small enough. */
export function readFile(path: string): string | undefined {
  const stats = isFile(path) ? lstatSync(path) : undefined;
  return stats?.isFile() && stats.size <= MAX_FILE_BYTES ? textOf(readFileSync(path)) : undefined;
}

export function textOf(content: Buffer | undefined): string | undefined {
  return content && new TextDecoder().decode(content).replaceAll('\r\n', '\n');
}

function digestOf(listing: Listing): string {
  const lines = [...listing].flatMap(([path, { mode, id }]) => (path === PLAN_FILE ? [] : `${mode} ${id} ${path}`));
  return createHash('sha256').update(lines.join('\0')).digest('hex');
}
