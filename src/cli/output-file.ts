import { statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { errorCode, InputError } from '../core/errors.ts';
import { makeFolder } from '../core/store/make-folder.ts';

/** Makes way for the file that a flag names, so that a bad path is refused before the work, and gives its writer. */
export function openOutputFile(flag: string, path: string): (content: string) => void {
  const refusal = new InputError(`${path} can't be a file`, `Give ${flag} a path where a file can be made.`);
  function inFolder<T>(use: () => T): T {
    try {
      makeFolder(dirname(path));
      return use();
    } catch (error) {
      throw /^E(ISDIR|NOTDIR|NOENT|NAMETOOLONG)$/.test(errorCode(error) ?? '') ? refusal : error;
    }
  }
  const isFolder = (each: string) => statSync(each, { throwIfNoEntry: false })?.isDirectory();
  if (!path || inFolder(() => !isFolder(dirname(path)) || isFolder(path))) throw refusal;
  // A check may have cleaned the folder away since.
  return (content) => inFolder(() => writeFileSync(path, content));
}
