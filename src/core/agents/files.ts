import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';

/** Where an absolute path leads once its symlinks are followed, spelled as the file system spells it. Its last parts need not exist. */
export function realLocation(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : join(realLocation(dirname(path)), basename(path));
}

/** The real place of a path that an agent asked for, or undefined if that is outside `folder`. */
export function confine(folder: string, path: string): string | undefined {
  const real = realLocation(resolve(folder, path));
  const parts = relative(folder, real).split('/');
  if (parts[0] === '..') return undefined;
  // A link that is still there has no target yet, and writing through it would create one, anywhere.
  const steps = parts.map((_, index) => join(folder, ...parts.slice(0, index + 1)));
  return steps.some((step) => lstatSync(step, { throwIfNoEntry: false })?.isSymbolicLink()) ? undefined : real;
}
