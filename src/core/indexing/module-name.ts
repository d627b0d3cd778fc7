import { posix } from 'node:path';

export function standsForFolder(path: string): boolean {
  return /(^|\/)(index|__init__|init|mod|lib|main)\.\w+$/.test(path);
}

/** What people call a file, as an identifier: `rate_limit` for `rate-limit.ts` and for `rate-limit/index.ts`. */
export function moduleName(path: string): string {
  const { dir, name } = posix.parse(path);
  const folder = standsForFolder(path) && posix.basename(dir.replace(/(^|\/)src$/, ''));
  return (folder || name).replace(/[.-]/g, '_');
}
