import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode, UnavailableError } from '../errors.ts';
import { formatDuration, MINUTE, SECOND } from '../text/units.ts';
import { git } from '../git/git.ts';
import { indexOf } from '../git/scratch-index.ts';

const OWNER = 'Held by Polaris\n';
const PATIENCE = 10 * MINUTE;

/** Holds git's own lock on the index, so that no commit, switch or stash can come in the middle of `work`. */
export async function withIndexLock<T>(folder: string, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  const lock = `${indexOf(folder)}.lock`;
  const deadline = Date.now() + PATIENCE;
  while (!tryToCreate(lock)) {
    if (Date.now() > deadline) {
      throw new UnavailableError(
        `${lock} has been held for ${formatDuration(PATIENCE)}`,
        'Finish the git command that holds it or, if none is running, remove the file.',
      );
    }
    await sleep(50, undefined, { signal });
  }
  try {
    return await work();
  } finally {
    rmSync(lock, { force: true });
  }
}

function tryToCreate(lock: string): boolean {
  try {
    writeFileSync(lock, OWNER, { flag: 'wx' });
    return true;
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    throw error;
  }
}

/**
 * A git that was killed leaves its lock files, which stop every later one. A live git is given time to finish,
 * and a lock that was taken after `killedAt` is somebody else's.
 */
export async function clearStaleLocks(folder: string, refs: readonly string[], killedAt: number): Promise<void> {
  const args = ['index', 'HEAD', ...refs].flatMap((name) => ['--git-path', `${name}.lock`]);
  const paths = (await git(folder, ['rev-parse', ...args])).split('\n').map((path) => resolve(folder, path));
  const stale = () =>
    paths.filter((path) => (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) <= killedAt);
  const [index = ''] = paths;
  if (existsSync(index) && readFileSync(index, 'latin1') === OWNER) rmSync(index);
  const deadline = Date.now() + 3 * SECOND;
  while (stale().length > 0 && Date.now() < deadline) await sleep(50);
  for (const path of stale()) rmSync(path, { force: true });
}
