import { hash } from 'node:crypto';
import { readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { FileState } from '../store/index/files.ts';
import { ifReadable } from '../text/files.ts';
import { isNotebook, readNotebook } from './chunking/notebook.ts';
import { isParsed, languageOf } from './languages.ts';
import { skipContent, skipUnread } from './skip-rules.ts';
import type { DirtyFile } from './scan.ts';

export interface Source extends FileState {
  /** Empty if the file is skipped. */
  text: string;
}

export function digest(text: string): string {
  return hash('sha1', text).slice(0, 16);
}

/** Reads a file unless a rule says to skip it. `root` is a real path. */
export function readSource(root: string, { path, stats, stamp }: DirtyFile): Source {
  const skip = (skipped: string) => ({ path, stamp, hash: skipped, skipped, text: '' });
  const unread = skipUnread(path, stats);
  if (unread) return skip(unread);
  const file = join(root, path);
  const real = ifReadable(() => realpathSync.native(file));
  // Git still lists a tracked file after its folder was replaced by a link, which may lead anywhere.
  if (real && real.toLowerCase().normalize() !== file.toLowerCase().normalize()) return skip('symbolic link');
  const text = ifReadable(() => new TextDecoder().decode(readFileSync(file)));
  if (text === undefined) return skip('unreadable');
  const reason = skipContent(path, writtenIn(path, text), isParsed(languageOf(path)));
  return reason ? skip(reason) : { path, stamp, hash: digest(text), skipped: null, text };
}

/** A notebook's prose has a paragraph a line, which is no sign of a program's output. */
function writtenIn(path: string, text: string): string {
  if (!isNotebook(path)) return text;
  return readNotebook(text)
    .cells.flatMap(({ kind, text }) => (kind === 'code' ? text : []))
    .join('\n');
}
