import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { STATE_FOLDER } from '../../config/locations.ts';
import type { Context } from '../../context.ts';
import { IGNORE_FILE } from '../../indexing/list-files.ts';
import { copyIndexTo } from '../../indexing/open.ts';
import type { Files } from '../../launch/host.ts';
import type { Run } from '../run/run.ts';

/** Lends `search` a context whose files are the loop's own, and not the user's. Its index begins as a copy of theirs. */
export function withSearch<T>(run: Run, { head, tree }: Files, search: (context: Context) => Promise<T>): Promise<T> {
  const { pool, context, searchQueue } = run;
  return searchQueue.run(() =>
    pool.with(
      'search',
      async (workspace) => {
        const { folder } = workspace;
        if (workspace.tree !== tree) {
          await workspace.checkOut(tree, { head, ignored: [IGNORE_FILE] });
          run.store.tally(({ polaris }) => (polaris.last_reindex_iteration = run.state.iteration + 1));
        }
        if (!existsSync(join(folder, STATE_FOLDER, 'index.db'))) await copyIndexTo(context.root, folder);
        return search({ ...context, root: folder, cwd: folder });
      },
      'search',
    ),
  );
}
