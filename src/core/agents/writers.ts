import { hash, randomUUID } from 'node:crypto';
import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findProject, userFolder } from '../config/locations.ts';
import { errorCode } from '../errors.ts';
import { makeFolder } from '../store/make-folder.ts';
import { changedAt } from '../text/files.ts';
import { DAY } from '../text/units.ts';

const REMEMBERED = DAY;

function folderFor(folder: string): string {
  return join(userFolder('state'), 'writers', hash('sha256', findProject(folder) ?? folder).slice(0, 16));
}

/** Notes that a turn may write to this project, until the returned function is called. */
export function announceWriter(folder: string): () => void {
  const marks = folderFor(folder);
  const mark = join(marks, `${process.pid}-${randomUUID()}`);
  makeFolder(marks);
  for (const name of readdirSync(marks))
    if (changedAt(join(marks, name)) < Date.now() - REMEMBERED) rmSync(join(marks, name), { force: true });
  writeFileSync(mark, '');
  return () => {
    // One mark is enough to say when the last of them ended.
    makeFolder(marks);
    writeFileSync(join(marks, 'ended'), mark);
    rmSync(mark, { force: true });
  };
}

/** Whether any such turn has run, in any process, since `since`. */
export function hasHadWriter(folder: string, since: number): boolean {
  const marks = folderFor(folder);
  const names = existsSync(marks) ? readdirSync(marks) : [];
  return names.some((name) =>
    name === 'ended' ? changedAt(join(marks, name)) >= since : isAlive(Number.parseInt(name, 10)),
  );
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    if (errorCode(error) === 'ESRCH' || errorCode(error) === 'EPERM') return false;
    throw error;
  }
}
