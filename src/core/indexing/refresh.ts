import { resolveCommit } from '../git/git.ts';
import { countChunks } from '../store/index/chunks.ts';
import { readFact } from '../store/index/facts.ts';
import { indexedFiles, skippedFiles } from '../store/index/files.ts';
import { isEmbeddedBy } from '../store/index/vectors.ts';
import { emptyIndex } from '../store/index.ts';
import { withLock } from '../store/lock.ts';
import type { Context } from '../context.ts';
import { allEnded } from './all-ended.ts';
import { type Changes, noChanges } from './changes.ts';
import type { Embedder } from './embedding/types.ts';
import type { IndexRun } from './events.ts';
import { ifGitWorks } from './list-files.ts';
import { type OpenIndex, withIndex } from './open.ts';
import { type Scan, scan } from './scan.ts';
import { enableVectors, updateVectors } from './vectors.ts';

export interface IndexReport extends Changes {
  files: number;
  chunks: number;
  skipped: { path: string; reason: string }[];
  /** `incomplete` means that the embedding service failed. The next refresh goes on from there. */
  embeddings: 'complete' | 'incomplete' | 'none';
}

export interface RefreshOptions extends IndexRun {
  /** Start from nothing. Readers see the old index until the new one is whole. */
  rebuild?: boolean;
}

export type PendingEmbedder = Embedder | undefined | Promise<Embedder | undefined>;

/** How the project stands now. */
interface Present extends Scan {
  head: string | undefined;
}

/** Brings the project's index up to date, and says what it now holds. */
export function refreshIndex(context: Context, options: RefreshOptions): Promise<IndexReport> {
  return withIndex(context.root, options, async (site) => {
    const { index } = site;
    const embedder = await enableVectors(index, context, options);
    const changes = await (options.rebuild ? rebuild : refresh)(site, embedder, options);
    return {
      files: indexedFiles(index).length,
      chunks: countChunks(index),
      ...changes,
      skipped: skippedFiles(index),
      embeddings: embedder ? (isEmbeddedBy(index, embedder.id) ? 'complete' : 'incomplete') : 'none',
    };
  });
}

/** When nothing has changed, this takes no lock and loads no parser. Git lists the files while the embedder opens. */
export async function refresh(site: OpenIndex, opening: PendingEmbedder, run: IndexRun): Promise<Changes> {
  const { index } = site;
  const writesByOthers = () => index.pragma('data_version', { simple: true });
  const writesBefore = writesByOthers();
  const [present, embedder] = await Promise.all([look(site, run), opening]);
  const isCurrent = !filesDiffer(present) && present.head === readFact(index, 'head');
  if (isCurrent && (!embedder || isEmbeddedBy(index, embedder.id))) return noChanges();

  return asWriter(site, run, async () =>
    update(site, writesByOthers() === writesBefore ? present : await look(site, run), embedder, run),
  );
}

function rebuild(site: OpenIndex, embedder: Embedder | undefined, run: IndexRun): Promise<Changes> {
  return asWriter(site, run, async () => {
    // If anything fails, closing the index rolls this back.
    site.index.exec('BEGIN IMMEDIATE');
    emptyIndex(site.index);
    const changes = await update(site, await look(site, run), embedder, run);
    site.index.exec('COMMIT');
    return changes;
  });
}

async function update(
  site: OpenIndex,
  present: Present,
  embedder: Embedder | undefined,
  run: IndexRun,
): Promise<Changes> {
  const { index } = site;
  const changes = filesDiffer(present)
    ? await (await import('./update-files.ts')).updateFiles(site, present, run)
    : noChanges();
  // Git reads the log on one core while the other embeds.
  await allEnded([
    present.head !== readFact(index, 'head') && (await import('./update-log.ts')).updateLog(site, present.head, run),
    embedder && !isEmbeddedBy(index, embedder.id) && updateVectors(index, embedder, run),
  ]);
  return changes;
}

async function look({ index, root }: OpenIndex, run: IndexRun): Promise<Present> {
  const [found, head] = await Promise.all([
    scan(index, root, run),
    ifGitWorks(root, () => resolveCommit(root, 'HEAD')),
  ]);
  return { ...found, head };
}

function filesDiffer({ dirty, gone }: Scan): boolean {
  return dirty.length > 0 || gone.length > 0;
}

function asWriter<T>({ lockFile }: OpenIndex, { signal, onEvent }: IndexRun, work: () => Promise<T>): Promise<T> {
  const message = 'Waiting for another process that is indexing';
  return withLock(lockFile, work, signal, () => onEvent?.({ type: 'waiting', message }));
}
