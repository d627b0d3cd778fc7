import { setTimeout as sleep } from 'node:timers/promises';
import { connect, isBusy } from './database.ts';

export interface Lock {
  release(): void;
}

/**
 * Takes the lock at `path`, or returns undefined if it is held.
 * It is an open write transaction on an empty database: the kernel frees it however its holder dies.
 */
export function tryLock(path: string): Lock | undefined {
  const db = connect(path, { timeout: 0 });
  try {
    db.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE');
    return { release: () => void db.close() };
  } catch (error) {
    db.close();
    if (isBusy(error)) return undefined;
    throw error;
  }
}

/** Waits for any one of several locks, which makes them a semaphore. `onWait` is called once, if all are held. */
export async function acquireLock(paths: readonly string[], signal?: AbortSignal, onWait?: () => void): Promise<Lock> {
  for (let attempt = 0; ; attempt++) {
    signal?.throwIfAborted();
    for (const path of paths) {
      const lock = tryLock(path);
      if (lock) return lock;
    }
    if (attempt === 0) onWait?.();
    await sleep(Math.min(5 * 2 ** attempt, 200) * (0.5 + Math.random()));
  }
}

export async function withLock<T>(path: string, work: () => T | Promise<T>, signal?: AbortSignal, onWait?: () => void) {
  const lock = await acquireLock([path], signal, onWait);
  try {
    return await work();
  } finally {
    lock.release();
  }
}
