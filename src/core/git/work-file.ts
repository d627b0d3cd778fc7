import { renameSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { errorCode } from '../errors.ts';
import { makeFolder } from '../store/make-folder.ts';
import { replaceFile } from '../store/replace-file.ts';
import { gitFolder } from './folder.ts';

/** The git folder is on another file system, or can't be written. */
const OUT_OF_REACH = /^E(XDEV|ROFS|ACCES|PERM|NOENT)$/;

/**
 * `replaceFile`, for a file in the checkout at `root` that is no symlink. The draft is made in the git folder,
 * since one that a kill left beside the file would pass for someone's work.
 */
export function replaceWorkFile(root: string, path: string, content: string): void {
  const folder = gitFolder(root);
  if (!folder) return replaceFile(path, content);
  const draft = join(folder, `polaris-draft-${process.pid}`);
  const old = statSync(path, { throwIfNoEntry: false });
  makeFolder(dirname(path));
  try {
    writeFileAtomic.sync(draft, content, old && { mode: old.mode, chown: { uid: old.uid, gid: old.gid } });
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    if (!OUT_OF_REACH.test(errorCode(error) ?? '')) throw error;
    replaceFile(path, content);
  }
}
