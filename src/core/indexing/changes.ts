import type { FileState } from '../store/index/files.ts';

/** Counts of files that have chunks. A file that comes to be skipped is removed, and the reverse is added. */
export interface Changes {
  added: number;
  changed: number;
  removed: number;
}

export function noChanges(): Changes {
  return { added: 0, changed: 0, removed: 0 };
}

/** Counts what became of one file. Either state is undefined if there was, or is, no such file. */
export function countChange(changes: Changes, before: FileState | undefined, after: FileState | undefined): void {
  const [was, is] = [before?.skipped === null, after?.skipped === null];
  if (was && is && before?.hash !== after?.hash) changes.changed++;
  if (is && !was) changes.added++;
  if (was && !is) changes.removed++;
}
