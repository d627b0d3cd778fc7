import { lstatSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode } from '../errors.ts';
import { parentsOf } from '../git/paths.ts';
import { runChild } from '../process/run.ts';
import { isFile, readText } from '../text/files.ts';
import { MB } from '../text/units.ts';

/** The system's own cp, find and du, which are several times as quick as Node on a folder of dependencies. */
export function runTool(command: string, args: readonly string[], signal?: AbortSignal) {
  const env = { PATH: `/usr/bin:/bin:${process.env.PATH}`, LC_ALL: 'C' };
  return runChild({ command, args, cwd: '/', env, signal, brief: true });
}

/** Go's module cache, and some tests, leave folders that can't be written. */
export async function remove(path: string | Buffer): Promise<void> {
  try {
    rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  } catch (error) {
    if (errorCode(error) !== 'EACCES' && errorCode(error) !== 'EPERM') throw error;
    await runTool('chmod', ['-R', 'u+rwx', path.toString()]);
    rmSync(path, { recursive: true, force: true });
  }
}

/** Whether nothing but real folders leads to `path`. Writing below a symlink could leave the workspace. */
export function isReachable(folder: string, path: string): boolean {
  return parentsOf(path).every(
    (parent) => lstatSync(join(folder, parent), { throwIfNoEntry: false })?.isDirectory() ?? true,
  );
}

export function withoutSlash(path: string): string {
  return path.replace(/\/$/, '');
}

export function submodulesOf(folder: string): string[] {
  const file = join(folder, '.gitmodules');
  const text = isFile(file) ? (readText(file, MB) ?? '') : '';
  return [...text.matchAll(/^\s*path\s*=\s*"?(.*?)"?\s*$/gm)].map(([, path = '']) => path);
}
