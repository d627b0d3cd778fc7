import { accessSync, constants, existsSync, lstatSync, readFileSync, type Stats, statSync } from 'node:fs';
import { errorCode, InputError } from '../errors.ts';
import { formatBytes } from './units.ts';

/** A UTF-8 file's text without its BOM, or undefined if there is no such file. */
export function readText(path: string, maxBytes: number): string | undefined {
  const bytes = readBytes(path, maxBytes);
  return bytes && new TextDecoder().decode(bytes);
}

export function readBytes(path: string, maxBytes: number): Buffer | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (!stats.isFile()) throw new InputError(`${path} is not a regular file`);
  if (stats.size > maxBytes) {
    throw new InputError(`${path} is ${formatBytes(stats.size)}, over the limit of ${formatBytes(maxBytes)}`);
  }
  return readFileSync(path);
}

/** False for any other word too, even one that is too long for a path or leads through a file. */
export function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

/** When a file was last written, or 0 if it is not there. */
export function changedAt(path: string): number {
  return existsSync(path) ? (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) : 0;
}

/** `mode` is made of `fs.constants`, such as `W_OK`. */
export function mayAccess(path: string, mode: number): boolean {
  try {
    accessSync(path, mode);
    return true;
  } catch (error) {
    if (/^(EACCES|EPERM|EROFS|ENOENT|ENOTDIR)$/.test(errorCode(error) ?? '')) return false;
    throw error;
  }
}

export function mayRead(path: string): boolean {
  return mayAccess(path, constants.R_OK);
}

/** What `read` gives, or undefined if its path has gone, has become something else, or may not be read. */
export function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (/^E(ACCES|PERM|NOENT|NOTDIR|ISDIR|LOOP|NAMETOOLONG)$/.test(errorCode(error) ?? '')) return undefined;
    throw error;
  }
}

/** Of the path itself, and not of what a link leads to. */
export function statsOf(path: string): Stats | undefined {
  return ifReadable(() => lstatSync(path, { throwIfNoEntry: false }));
}
