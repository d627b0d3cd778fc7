import type { IndexRun } from '../indexing/events.ts';
import { type OpenIndex, withIndex } from '../indexing/open.ts';
import { type PendingEmbedder, refresh } from '../indexing/refresh.ts';
import type { Database } from '../store/database.ts';
import { countChunks } from '../store/index/chunks.ts';
import type { Context } from '../context.ts';

export interface ReadOptions extends IndexRun {
  /** False to answer from the index as it is. One that is still empty is built all the same. */
  refresh?: boolean;
}

export async function prepareToRead(site: OpenIndex, embedder: PendingEmbedder, options: ReadOptions): Promise<void> {
  if (options.refresh !== false || countChunks(site.index) === 0) await refresh(site, embedder, options);
}

/** Refreshes all but the vectors, then lets `read` see the index at one moment, whatever others write meanwhile. */
export function readIndex<T>(context: Context, options: ReadOptions, read: (index: Database) => T): Promise<T> {
  return withIndex(context.root, options, async (site) => {
    await prepareToRead(site, undefined, options);
    return site.index.transaction(() => read(site.index))();
  });
}
