import { readFileSync, statSync } from 'node:fs';
import { InputError } from '../errors.ts';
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
