import { isTestCode } from './paths.ts';
import { gateFileOf } from './settings/files.ts';

/** Files whose edits count even if git has been told not to see them. */
export function isWatched(path: string): boolean {
  return isTestCode(path) || gateFileOf(path) !== undefined;
}

/** Files that count even if git ignores them, since a runner does not. */
export function isLoadedByRunner(path: string): boolean {
  return /(^|\/)conftest\.py$|_test\.go$/.test(path) || gateFileOf(path) !== undefined;
}
