import { lstatSync, readdirSync, rmdirSync, type Stats, unlinkSync } from 'node:fs';
import { errorCode } from '../errors.ts';
import { type Delta, isAbsent, isSubmodule, reversed, stage } from '../git/deltas.ts';
import { folderOf, GitError, type Repository } from '../git/git.ts';
import { asText, gitRaw, onDisk, parentsOf, type RawPath } from '../git/paths.ts';
import { withScratchIndex } from '../git/scratch-index.ts';

/**
 * Changes files, but only those that hold just what the change begins from, which the caller has in a tree.
 * Anything else is in the way, be it ignored, hidden from git or saved a moment ago. Returns the paths in the way.
 * If there are any, then `all` changes nothing, and `free` changes the others. A second call finishes a first.
 */
export async function moveFiles(checkout: Repository, all: readonly Delta[], which: 'all' | 'free'): Promise<string[]> {
  const folder = folderOf(checkout);
  const changes = all.filter(({ from, to }) => !isSubmodule(from) && !isSubmodule(to));
  const seen = new Map(changes.map(({ path }) => [path, statOf(folder, path)]));
  const files = changes.filter(({ path }) => seen.get(path)?.isDirectory() === false);
  const replaceable = await holding(checkout, reversed(files));
  const arrived = await holding(
    checkout,
    files.filter(({ path }) => !replaceable.has(path)),
  );

  // Nothing is awaited from this look to the removals, so no save can come between them.
  const isUntouched = (path: RawPath) => signatureOf(seen.get(path)) === signatureOf(statOf(folder, path));
  const removable = new Set([...replaceable].filter(isUntouched));
  const isFree = ({ path, to }: Delta) =>
    removable.has(path) ||
    (isAbsent(to) ? statOf(folder, path)?.isDirectory() !== false : hasRoom(folder, path, removable));
  const due = changes.filter(({ path }) => !arrived.has(path));
  const free = due.filter(isFree);
  const inTheWay = due.filter((change) => !isFree(change)).map(({ path }) => asText(path));
  if (inTheWay.length > 0 && which === 'all') return inTheWay;

  for (const path of removable) unlessOvertaken(() => unlinkSync(onDisk(folder, path)));
  for (const { path, to } of free) removeEmptyFolders(folder, path, isAbsent(to));
  await writeFiles(
    checkout,
    free.filter(({ to }) => !isAbsent(to)),
  );
  return inTheWay;
}

/** The paths whose files are what the changes lead to. Git compares them, so its filters and line endings count. */
async function holding(checkout: Repository, changes: readonly Delta[]): Promise<Set<RawPath>> {
  const present = changes.filter(({ to }) => !isAbsent(to));
  if (present.length === 0) return new Set();
  return withScratchIndex(checkout, async (scratch) => {
    await stage(scratch, present);
    const others = new Set(await gitRaw(scratch, ['ls-files', '-z', '--modified']));
    return new Set(present.flatMap(({ path }) => (others.has(path) ? [] : path)));
  });
}

/** Without --force, git leaves a file that someone has made in the meantime. */
async function writeFiles(checkout: Repository, changes: readonly Delta[]): Promise<void> {
  if (changes.length === 0) return;
  await withScratchIndex(checkout, async (scratch) => {
    await stage(scratch, changes);
    await gitRaw(scratch, ['checkout-index', '--all', '--quiet']).catch((error: unknown) => {
      const areThere = changes.every(({ path }) => statOf(folderOf(checkout), path));
      if (!(error instanceof GitError) || error.output.trim() || !areThere) throw error;
    });
  });
}

/** Whether a file can be written here once `removable` are gone. */
function hasRoom(folder: string, path: RawPath, removable: ReadonlySet<RawPath>): boolean {
  const blocking = parentsOf(path).find((parent) => lstat(folder, parent)?.isDirectory() === false);
  return blocking === undefined ? filesAt(folder, path).every((file) => removable.has(file)) : removable.has(blocking);
}

function filesAt(folder: string, path: RawPath): RawPath[] {
  const stats = lstat(folder, path);
  if (!stats?.isDirectory()) return stats ? [path] : [];
  return namesIn(folder, path).flatMap((name) => filesAt(folder, `${path}/${name}`));
}

/** Clears the place of a file that is to be written, or the folders that a removed one leaves empty. */
function removeEmptyFolders(folder: string, path: RawPath, isRemoval: boolean): void {
  const isFolder = (each: RawPath) => statOf(folder, each)?.isDirectory() === true;
  const names = (each: RawPath) => (isFolder(each) ? namesIn(folder, each) : undefined);
  const within = (each: RawPath): RawPath[] => [
    ...(names(each) ?? []).flatMap((name) => within(`${each}/${name}`)),
    each,
  ];
  for (const each of isRemoval ? parentsOf(path).reverse() : within(path)) {
    if (names(each)?.length === 0) unlessOvertaken(() => rmdirSync(onDisk(folder, each)));
  }
}

/** What is at a path of the checkout. Beyond a symlink is somewhere else, so nothing is. */
function statOf(folder: string, path: RawPath): Stats | undefined {
  return parentsOf(path).every((parent) => lstat(folder, parent)?.isDirectory()) ? lstat(folder, path) : undefined;
}

function lstat(folder: string, path: RawPath): Stats | undefined {
  return unlessOvertaken(() => lstatSync(onDisk(folder, path), { throwIfNoEntry: false }));
}

function namesIn(folder: string, path: RawPath): RawPath[] {
  return unlessOvertaken(() => readdirSync(onDisk(folder, path), 'latin1')) ?? [];
}

/** Since the last look, another program may have removed a path, put a file in its way, or saved into a folder. */
function unlessOvertaken<T>(act: () => T): T | undefined {
  try {
    return act();
  } catch (error) {
    if (/^E(NOENT|NOTDIR|NOTEMPTY)$/.test(errorCode(error) ?? '')) return undefined;
    throw error;
  }
}

function signatureOf(stats: Stats | undefined): string {
  return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : '';
}
