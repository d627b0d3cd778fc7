import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { makeFolder } from './make-folder.ts';

/** Writes a file so that readers, and a crash, see the old content or the new. Its mode and any symlink are kept. */
export function replaceFile(path: string, content: string | Buffer): void {
  makeFolder(dirname(path));
  writeFileAtomic.sync(path, content);
}
