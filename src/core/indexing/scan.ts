import type { Stats } from 'node:fs';
import type { Database } from '../store/database.ts';
import { type FileState, fileStates } from '../store/index/files.ts';
import { SECOND } from '../text/units.ts';
import type { IndexRun } from './events.ts';
import { type ListedFile, listFiles } from './list-files.ts';

/** A file that may differ from what the index holds. */
export interface DirtyFile extends ListedFile {
  stamp: string;
  known: FileState | undefined;
}

export interface Scan {
  dirty: DirtyFile[];
  gone: FileState[];
  /** How many files the index has chunks of. */
  indexed: number;
}

// The coarsest clock of a file system. A second edit within one tick could leave the same times as the first.
const TICK = 2 * SECOND;

/** Compares the project's files with the index by size and times alone. Nothing is read. */
export async function scan(index: Database, root: string, run: IndexRun): Promise<Scan> {
  const now = Date.now();
  const listed = await listFiles(root, run);
  const states = fileStates(index);
  const unseen = new Map(states.map((state) => [state.path, state]));
  const dirty: DirtyFile[] = [];
  for (const file of listed) {
    const known = unseen.get(file.path);
    const stamp = stampOf(file.stats, now);
    if (!stamp || stamp !== known?.stamp) dirty.push({ ...file, stamp, known });
    unseen.delete(file.path);
  }
  return { dirty, gone: [...unseen.values()], indexed: states.filter(({ skipped }) => !skipped).length };
}

/** The change time is there because tools such as `cp -p` and `tar` set the modification time back. */
function stampOf({ size, mtimeMs, ctimeMs, ino }: Stats, now: number): string {
  return Math.abs(now - ctimeMs) < TICK ? '' : `${size} ${mtimeMs} ${ctimeMs} ${ino}`;
}
