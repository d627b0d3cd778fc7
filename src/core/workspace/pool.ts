import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ownerFile, workspacesFolder } from '../config/locations.ts';
import type { Context } from '../context.ts';
import { asExpected } from '../errors.ts';
import type { ObjectStore } from '../git/objects.ts';
import { openTemporaryFolder, type TemporaryFolder } from '../process/temporary.ts';
import { type Lock, tryLock } from '../store/lock.ts';
import { makeFolder } from '../store/make-folder.ts';
import { Crowd } from './crowd.ts';
import { lockOf, reservationOf, trimPools } from './disk.ts';
import { Origin, type PoolOptions } from './origin.ts';
import { type Role, Workspace } from './workspace.ts';

interface Held {
  workspace: Workspace;
  lock: Lock;
  isLent: boolean;
  /** Who had it last, if they may come back to their files. */
  tenant?: string;
}

/** A checkout's workspaces. They outlast the process, so that dependencies are copied once and builds stay warm. */
export class Pool {
  readonly crowd: Crowd;
  private readonly held: Held[] = [];

  private constructor(
    readonly origin: Origin,
    private readonly temporary: TemporaryFolder | undefined,
  ) {
    this.crowd = new Crowd(join(origin.home, '.crowd'));
  }

  /** A pool that `isTemporary`, or that has no place to last in, is gone when it is closed. */
  static async open(
    context: Context,
    store: ObjectStore,
    options: PoolOptions & { isTemporary?: boolean },
  ): Promise<Pool> {
    const name = `${basename(store.folder)}-${createHash('sha256').update(store.folder).digest('hex').slice(0, 8)}`;
    const lasting = options.isTemporary ? undefined : privateFolder(join(workspacesFolder(), name));
    const temporary = lasting ? undefined : await openTemporaryFolder('workspaces');
    return new Pool(new Origin(context, store, options, lasting ?? temporary?.path ?? ''), temporary);
  }

  get store(): ObjectStore {
    return this.origin.store;
  }

  /** A `tenant` that gets its own workspace back finds it as it left it. */
  lend(role: Role, tenant?: string): Workspace {
    const idle = this.held.filter(({ isLent, workspace }) => !isLent && workspace.role === role);
    const own = idle.find((each) => tenant !== undefined && each.tenant === tenant);
    const held = own ?? idle.find((each) => each.tenant === undefined) ?? idle[0] ?? this.take(role);
    if (!own) held.workspace.handOver();
    return Object.assign(held, { isLent: true, tenant }).workspace;
  }

  takeBack(workspace: Workspace): void {
    for (const held of this.held) if (held.workspace === workspace) held.isLent = false;
  }

  async with<T>(role: Role, use: (workspace: Workspace) => Promise<T>, tenant?: string): Promise<T> {
    const workspace = this.lend(role, tenant);
    try {
      return await use(workspace);
    } finally {
      this.takeBack(workspace);
    }
  }

  /** While a workspace has work that is saved nowhere else, no other process uses or removes it, even after a crash. */
  reserve({ slot }: Workspace, note: string | undefined): void {
    if (note === undefined) rmSync(reservationOf(slot), { force: true });
    else if (this.origin.options.isSalvaged !== false) writeFileSync(reservationOf(slot), note);
  }

  hasReserved(): boolean {
    return this.held.some(({ workspace }) => existsSync(reservationOf(workspace.slot)));
  }

  /** Gives `save` each workspace that a crash has left reserved, with its note. */
  async salvage(save: (workspace: Workspace, note: string) => Promise<void>): Promise<void> {
    const { origin } = this;
    for (const slot of readdirSync(origin.home).map((name) => join(origin.home, name))) {
      const lock = existsSync(reservationOf(slot)) ? tryLock(lockOf(slot)) : undefined;
      if (!lock) continue;
      try {
        const workspace = new Workspace(origin, slot, 'agent');
        rmSync(join(slot, 'index.lock'), { force: true });
        // Files that have been cleared away since are no worker's deletions.
        if (existsSync(workspace.folder)) await save(workspace, readFileSync(reservationOf(slot), 'utf8'));
        this.reserve(workspace, undefined);
      } finally {
        lock.release();
      }
    }
  }

  async close(): Promise<void> {
    const used = this.held.splice(0);
    for (const { lock } of used) lock.release();
    if (this.temporary) await this.temporary.remove();
    else if (used.length > 0)
      await trimPools(
        this.origin.context.config,
        used.map(({ workspace }) => workspace.slot),
      );
  }

  private take(role: Role): Held {
    const { origin } = this;
    // What was planted in a sandbox's build cache must not be run outside one.
    const kind = origin.options.sandbox ? `${role}-sandboxed` : role;
    for (let number = 1; ; number++) {
      const slot = join(origin.home, `${kind}-${number}`);
      const lock = tryLock(lockOf(slot));
      if (lock && existsSync(reservationOf(slot))) lock.release();
      else if (lock) {
        const held = { workspace: new Workspace(origin, slot, role), lock, isLent: false };
        makeFolder(dirname(held.workspace.folder));
        writeFileSync(ownerFile(held.workspace.folder), origin.root);
        this.held.push(held);
        return held;
      }
    }
  }
}

/** It will hold copies of ignored files. Undefined if it can't be made, as in a read-only home. */
function privateFolder(path: string): string | undefined {
  try {
    makeFolder(dirname(path));
    mkdirSync(path, { mode: 0o700, recursive: true });
    writeFileSync(join(path, 'used'), '');
    return realpathSync(path);
  } catch (error) {
    if (asExpected(error)) return undefined;
    throw error;
  }
}
