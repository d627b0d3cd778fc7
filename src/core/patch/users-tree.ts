import { join } from 'node:path';
import { snapshotCheckout } from '../change/snapshot.ts';
import type { Context } from '../context.ts';
import { InputError } from '../errors.ts';
import { gitFolder } from '../git/folder.ts';
import { ObjectStore } from '../git/objects.ts';
import { type Head, readHead } from '../git/head.ts';
import { openTemporaryFolder } from '../process/temporary.ts';
import type { PoolOptions } from '../workspace/origin.ts';
import { Pool } from '../workspace/pool.ts';

/** The user's files as they are now, with workspaces to put them in. */
export interface UsersTree {
  tree: string;
  head: Head;
  pool: Pool;
}

/** Nothing is written to the user's repository. */
export async function withUsersTree<T>(
  context: Context,
  options: PoolOptions,
  use: (users: UsersTree) => Promise<T>,
): Promise<T> {
  const { root, config } = context;
  if (!gitFolder(root)) throw new InputError(`${root} is not a git repository`, 'Run git init first.');
  const objects = await openTemporaryFolder('objects');
  let pool: Pool | undefined;
  try {
    const store = ObjectStore.open(root, join(objects.path, 'objects'));
    const [secrets, head] = await Promise.all([context.secrets(), readHead(root)]);
    const { tree } = await snapshotCheckout(store, { without: secrets.files });
    pool = await Pool.open(context, store, { setup: config.project.settings.worktree?.setup, ...options });
    return await use({ tree, head, pool });
  } finally {
    await Promise.all([pool?.close(), objects.remove()]);
  }
}
