import { isUtf8 } from 'node:buffer';
import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { InputError } from '../errors.ts';
import { readBytes } from '../text/files.ts';
import { MB } from '../text/units.ts';

const MAX_FILE_BYTES = 1 * MB;

/** A change to one of the project's files, worked out but not yet made. */
export interface Edit {
  /** From the project's top folder, with symlinks followed. */
  path: string;
  action: 'create' | 'update' | 'keep';
  before: string;
  after: string;
}

/** `change` sees and returns plain lines. The file keeps its BOM and its line ends. */
export function planEdit(root: string, name: string, change: (text: string, path: string) => string): Edit {
  const path = relative(realpathSync(root), realPath(join(root, name)));
  if (path.startsWith('../')) {
    throw new InputError(
      `${name} leads out of the project, through a symbolic link`,
      'Remove the link, or edit that file yourself.',
    );
  }
  const bytes = readBytes(join(root, path), MAX_FILE_BYTES);
  if (bytes && (!isUtf8(bytes) || bytes.includes(0)))
    throw new InputError(`${path} is not UTF-8 text`, 'Save it as UTF-8.');

  const before = bytes?.toString() ?? '';
  const bom = before.startsWith('\ufeff') ? '\ufeff' : '';
  // A file with mixed line ends is taken as it is, so that no line of it changes.
  const [first = '\n', other] = new Set(before.match(/\r\n?|\n/g));
  const lineEnd = other ? '\n' : first;
  const text = before.slice(bom.length).replaceAll(lineEnd, '\n');
  const changed = change(text, path);
  if (changed === text) return { path, action: 'keep', before, after: before };
  return { path, action: bytes ? 'update' : 'create', before, after: bom + changed.replaceAll('\n', lineEnd) };
}

/** Where a file is, or would be if it were written. */
function realPath(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  const folder = realPath(dirname(path));
  if (statSync(folder, { throwIfNoEntry: false })?.isFile())
    throw new InputError(`${folder} is a file, not a folder`, 'Move it away.');
  return join(folder, basename(path));
}
