import { existsSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { PLAN_FILE } from '../config/locations.ts';
import type { Context } from '../context.ts';
import { diffTrees, pathsOf } from '../git/deltas.ts';
import type { ModelRequest } from '../models/types.ts';
import { withoutLeaks } from '../secrets/leaks.ts';
import { makeFolder } from '../store/make-folder.ts';
import { prepareStateFolder } from '../store/state-folder.ts';
import { listSome } from '../text/units.ts';
import type { PoolOptions } from '../workspace/origin.ts';
import { formatPatch } from './format.ts';
import { withUsersTree } from './users-tree.ts';

/** A copy of the user's files, for an agent to edit. */
export interface Draft {
  place: Pick<ModelRequest, 'folder' | 'env'>;
  /** Its edits so far. What a patch can't hold is warned of. */
  patch(warn: (message: string) => void): Promise<Buffer>;
}

export function withDraft<T>(context: Context, options: PoolOptions, use: (draft: Draft) => Promise<T>): Promise<T> {
  return withUsersTree(context, options, ({ tree: base, head, pool }) =>
    pool.with('agent', async (workspace) => {
      await workspace.checkOut(base, { head, isUnstaged: true });
      const subfolder = relative(context.root, context.cwd);
      const folder = join(workspace.folder, subfolder);
      makeFolder(folder);
      return use({
        place: { folder, env: workspace.agentVariables() },
        async patch(warn) {
          const { tree: left, ignored, clones, editedSubmodules } = await workspace.snapshot();
          const { tree, leaks } = await withoutLeaks(pool.store, await context.secrets(), base, left);
          const lost = {
            'which git ignores': ignored,
            'which is the plan': existsSync(join(workspace.folder, PLAN_FILE)) ? [PLAN_FILE] : [],
            'which is in another repository': [...clones, ...editedSubmodules],
            'which the agent put one of your secrets into': leaks,
          };
          for (const [why, paths] of Object.entries(lost))
            if (paths.length > 0) warn(`the patch leaves out ${listSome(paths)}, ${why}`);
          const changed = subfolder ? pathsOf(await diffTrees(pool.store, base, tree)) : [];
          const outside = changed.filter((path) => !path.startsWith(`${subfolder}/`));
          if (outside.length > 0)
            warn(`apply the patch in ${context.root}: in this folder git apply would skip ${listSome(outside)}`);
          return formatPatch(pool.store, base, tree);
        },
      });
    }),
  );
}

/** Saves the edits of a turn that failed, which no pipe should apply unseen. Returns the file. */
export function keepPatch(root: string, patch: Buffer): string {
  const folder = join(prepareStateFolder(root), 'patches');
  const file = join(folder, `${new Date().toISOString().replace(/\D/g, '').slice(0, 14)}-${process.pid}.patch`);
  makeFolder(folder);
  writeFileSync(file, patch);
  return file;
}
