import { emptyIndex } from '../store/index.ts';
import { countChunks } from '../store/index/chunks.ts';
import { indexedFiles, skippedFiles } from '../store/index/files.ts';
import { acquireLock } from '../store/lock.ts';
import type { Workspace } from '../workspace.ts';
import { type Changes, noChanges } from './changes.ts';
import type { IndexRun } from './events.ts';
import { type Site, withIndex } from './open.ts';
import { survey } from './survey.ts';

export interface IndexReport extends Changes {
  files: number;
  chunks: number;
  skipped: { path: string; reason: string }[];
}

export interface RefreshOptions extends IndexRun {
  /** Start from nothing. Readers see the old index until the new one is whole. */
  rebuild?: boolean;
}

/** Brings the project's index up to date, and says what it now holds. */
export function refreshIndex(workspace: Workspace, options: RefreshOptions): Promise<IndexReport> {
  return withIndex(workspace.root, options, async (site) => {
    const changes = await (options.rebuild ? rebuild(site, options) : refresh(site, options));
    const { index } = site;
    return { files: indexedFiles(index).length, chunks: countChunks(index), ...changes, skipped: skippedFiles(index) };
  });
}

/** When nothing has changed, this takes no lock and loads no parser. */
export async function refresh(site: Site, run: IndexRun): Promise<Changes> {
  const { index, root } = site;
  const writesByOthers = () => index.pragma('data_version', { simple: true });
  const writesBefore = writesByOthers();
  const found = await survey(index, root, run);
  if (found.suspects.length + found.gone.length === 0) return noChanges();

  return asWriter(site, run, async () => {
    const { updateFiles } = await import('./update-files.ts');
    return updateFiles(site, writesByOthers() === writesBefore ? found : await survey(index, root, run), run);
  });
}

function rebuild(site: Site, run: IndexRun): Promise<Changes> {
  const { index, root } = site;
  return asWriter(site, run, async () => {
    const { updateFiles } = await import('./update-files.ts');
    // If anything fails, closing the index rolls this back.
    index.exec('BEGIN IMMEDIATE');
    emptyIndex(index);
    const changes = await updateFiles(site, await survey(index, root, run), run);
    index.exec('COMMIT');
    return changes;
  });
}

async function asWriter<T>({ lockFile }: Site, { signal, onEvent }: IndexRun, work: () => Promise<T>): Promise<T> {
  const message = 'Waiting for another process that is indexing';
  const lock = await acquireLock([lockFile], signal, () => onEvent?.({ type: 'waiting', message }));
  try {
    return await work();
  } finally {
    lock.release();
  }
}
