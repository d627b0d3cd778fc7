import { dirname } from 'node:path';
import type Sqlite from 'better-sqlite3';
import { errorCode, InputError } from '../errors.ts';
import { MINUTE } from '../text/units.ts';
import { newConnection } from './driver.ts';
import { makeFolder } from './make-folder.ts';

export type Database = Sqlite.Database;

/** SQL scripts. The one at index N takes a store from version N to N + 1. A released one never changes. */
export type Migrations = readonly string[];

const BUSY_TIMEOUT = 1 * MINUTE;

export function connect(path: string, options: Sqlite.Options): Database {
  makeFolder(dirname(path));
  return newConnection(path, options);
}

/** Opens a store that many processes share, creating or migrating it as needed. */
export function openDatabase(path: string, migrations: Migrations): Database {
  const db = connect(path, { timeout: BUSY_TIMEOUT });
  try {
    const version = versionOf(db, migrations);
    if (db.pragma('journal_mode', { simple: true }) !== 'wal') enableWal(db);
    if (version < migrations.length) migrate(db, migrations);
    db.pragma('synchronous = NORMAL');
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

/** Whether the error says that the file is not, or no longer, a sound database. */
export function isDamage(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(errorCode(error) ?? '');
}

export function isBusy(error: unknown): boolean {
  return errorCode(error)?.startsWith('SQLITE_BUSY') ?? false;
}

function versionOf(db: Database, migrations: Migrations): number {
  const version = Number(db.pragma('user_version', { simple: true }));
  if (version <= migrations.length) return version;
  throw new InputError(
    `${db.name} was written by a newer Polaris (format ${version}; this one reads up to ${migrations.length})`,
    'Upgrade Polaris. The file was left as it is.',
  );
}

function migrate(db: Database, migrations: Migrations): void {
  db.transaction(() => {
    // Read again under the write lock: another process may have migrated while this one waited.
    for (const script of migrations.slice(versionOf(db, migrations))) db.exec(script);
    db.pragma(`user_version = ${migrations.length}`);
  }).immediate();
}

/** Changing the journal mode fails at once under contention, whatever the busy timeout. */
function enableWal(db: Database): void {
  const deadline = Date.now() + BUSY_TIMEOUT;
  for (;;) {
    try {
      db.pragma('journal_mode = WAL');
      return;
    } catch (error) {
      if (!isBusy(error) || Date.now() > deadline) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5 + Math.random() * 20);
    }
  }
}

/** The first column of each row that a query gives. */
export function column<Value>(db: Database, sql: string, ...values: unknown[]): Value[] {
  const select = db.prepare<unknown[], Value>(sql).pluck();
  return select.all(...values);
}
