import { constants, existsSync, readdirSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { STATE_FOLDER } from '../config/locations.ts';
import { InputError } from '../errors.ts';
import { mayAccess } from '../text/files.ts';
import { makeFolder } from './make-folder.ts';

const IGNORE_RULES = '# Polaris generates everything here but config.yaml.\n*\n!/config.yaml\n';

/** Makes the project's `.polaris/`, which hides its own generated files from git, and returns its path. */
export function prepareStateFolder(root: string): string {
  const folder = join(realpathSync(root), STATE_FOLDER);
  makeFolder(folder);
  refuseLinks(folder);
  const ignore = join(folder, '.gitignore');
  if (!statSync(ignore, { throwIfNoEntry: false })?.size) writeFileSync(ignore, IGNORE_RULES);
  return folder;
}

/** Whether the project's `.polaris/` may be written, or made if it is missing. */
export function canKeepState(root: string): boolean {
  const folder = join(root, STATE_FOLDER);
  return mayAccess(existsSync(folder) ? folder : root, constants.W_OK);
}

/** The project's `.polaris/` if it has one, for a command that only looks. */
export function findStateFolder(root: string): string | undefined {
  const folder = join(realpathSync(root), STATE_FOLDER);
  if (!existsSync(folder)) return undefined;
  refuseLinks(folder);
  return folder;
}

/** A cloned repository can hold symlinks, which would send Polaris's writes anywhere. */
function refuseLinks(folder: string): void {
  const entry = readdirSync(folder, { withFileTypes: true }).find(
    (each) => each.isSymbolicLink() && each.name !== 'config.yaml',
  );
  const link = realpathSync(folder) === folder ? entry && join(folder, entry.name) : folder;
  if (link) throw new InputError(`${link} is a symbolic link`, 'Remove it: Polaris keeps its state in real files.');
}
