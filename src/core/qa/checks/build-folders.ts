import { existsSync, lstatSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Project } from './project.ts';

const BUILD_FOLDERS = new Map([
  ['Cargo.toml', ['target']],
  ['pom.xml', ['target']],
  ['build.gradle', ['build', '.gradle']],
  ['build.gradle.kts', ['build', '.gradle']],
]);

/**
 * Has the build folders that the checks made ignore themselves, as pytest's and ruff's caches do.
 * `project` is as it was before they ran: a folder in which git saw files then is the user's.
 */
export function hideBuildFolders({ folder, files }: Project): void {
  const candidates = files.flatMap(
    (path) => BUILD_FOLDERS.get(basename(path))?.map((name) => join(dirname(path), name)) ?? [],
  );
  for (const candidate of candidates) {
    const ignore = join(folder, candidate, '.gitignore');
    const isThere = lstatSync(dirname(ignore), { throwIfNoEntry: false })?.isDirectory();
    if (isThere && !existsSync(ignore) && !files.some((path) => path.startsWith(`${candidate}/`)))
      writeFileSync(ignore, '*\n');
  }
}
