import type { IndexRun } from '../indexing/events.ts';
import { withIndex } from '../indexing/open.ts';
import { refresh } from '../indexing/refresh.ts';
import type { Database } from '../store/database.ts';
import { countChunks } from '../store/index/chunks.ts';
import type { Workspace } from '../workspace.ts';

export interface ReadOptions extends IndexRun {
  /** False to answer from the index as it is. One that is still empty is built all the same. */
  refresh?: boolean;
}

/** Refreshes the index, then lets `read` see it at one moment, whatever other processes write meanwhile. */
export function readIndex<T>(workspace: Workspace, options: ReadOptions, read: (index: Database) => T): Promise<T> {
  return withIndex(workspace.root, options, async (site) => {
    if (options.refresh !== false || countChunks(site.index) === 0) await refresh(site, options);
    return site.index.transaction(() => read(site.index))();
  });
}
