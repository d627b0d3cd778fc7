import { existsSync, realpathSync, renameSync, rmSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { STATE_FOLDER, userFolder } from '../config/locations.ts';
import { errorCode, errorMessage } from '../errors.ts';
import { type Database, isDamage } from '../store/database.ts';
import { adoptIndex, openIndex } from '../store/index.ts';
import { withLock } from '../store/lock.ts';
import { canKeepState, findStateFolder, prepareStateFolder } from '../store/state-folder.ts';
import type { IndexRun } from './events.ts';

/** An open index and the folder that it describes. */
export interface OpenIndex {
  index: Database;
  /** A real path. */
  root: string;
  /** Held by whoever writes. Readers don't need it. */
  lockFile: string;
}

/** Gives `work` the project's index. If that proves damaged it is thrown away, and `work` starts over on an empty one. */
export async function withIndex<T>(folder: string, run: IndexRun, work: (site: OpenIndex) => Promise<T>): Promise<T> {
  const root = realpathSync(folder);
  const home = await indexFolder(root);
  const [file, lockFile] = [join(home, 'index.db'), join(home, 'index.lock')];

  async function attempt(): Promise<T> {
    const index = openIndex(file);
    try {
      adoptIndex(index);
      return await work({ index, root, lockFile });
    } finally {
      index.close();
    }
  }

  const opened = identityOf(file);
  try {
    return await attempt();
  } catch (error) {
    if (!isDamage(error) && !isMissingTable(error)) throw error;
    run.onEvent?.({ type: 'notice', message: `${file} is damaged (${errorMessage(error)}), so it is built again` });
    const discard = () => {
      // Another process may have met the same damage, and begun the new index already.
      if (identityOf(file) !== opened) return;
      for (const suffix of ['-wal', '-shm', '']) rmSync(file + suffix, { force: true });
    };
    await withLock(lockFile, discard, run.signal);
    return attempt();
  }
}

/** The path of the project's index, if one has been built. `root` is a real path. */
export async function findIndex(root: string): Promise<string | undefined> {
  const homes = [findStateFolder(root) ?? [], await cacheFolder(root)].flat();
  return homes.map((home) => join(home, 'index.db')).find((file) => existsSync(file));
}

/** Begins the index of `folder`, which has much the same files as the project, as a copy of the project's. */
export async function copyIndexTo(root: string, folder: string): Promise<void> {
  const file = await findIndex(realpathSync(root));
  if (!file) return;
  const copy = join(prepareStateFolder(folder), 'index.db');
  let index: Database | undefined;
  try {
    index = openIndex(file);
    await index.backup(`${copy}.draft`);
    renameSync(`${copy}.draft`, copy);
  } catch (error) {
    if (!isDamage(error)) throw error;
  } finally {
    index?.close();
  }
}

/** `.polaris/`, unless that can't be written or would turn everything in the home folder into one project. */
async function indexFolder(root: string): Promise<string> {
  const isTop = root === resolve(homedir()) || root === dirname(root);
  const usable = canKeepState(root) && (!isTop || existsSync(join(root, STATE_FOLDER)));
  return usable ? prepareStateFolder(root) : cacheFolder(root);
}

async function cacheFolder(root: string): Promise<string> {
  const { digest } = await import('./read-source.ts');
  return join(userFolder('cache'), 'indexes', digest(root));
}

function identityOf(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.birthtimeMs}`;
}

function isMissingTable(error: unknown): boolean {
  return errorCode(error) === 'SQLITE_ERROR' && /^(no such (table|column)|invalid fts5)/.test(errorMessage(error));
}
