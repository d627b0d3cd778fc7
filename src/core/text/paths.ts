import { dirname } from 'node:path';

/** Whether `path` is `folder`, or lies in it. Both are absolute, or both from the same top, which is `.`. */
export function isWithin(folder: string, path: string): boolean {
  return folder === '.' || `${path}/`.startsWith(folder === '/' ? folder : `${folder}/`);
}

/** `a/b` gives itself, `a` and `.`. */
export function foldersAround(path: string): string[] {
  return path === '.' || path === '/' ? ['.'] : [path, ...foldersAround(dirname(path))];
}
