import { existsSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Project } from './project.ts';

const BUILD_FOLDERS = new Map([
  ['Cargo.toml', ['target']],
  ['pom.xml', ['target']],
  ['build.gradle', ['build', '.gradle']],
  ['build.gradle.kts', ['build', '.gradle']],
]);

/** Runs `work`, and has each build folder that it creates ignore itself, as pytest's and ruff's caches do. */
export async function hidingBuildFolders<T>(project: Project, work: () => Promise<T>): Promise<T> {
  const expected = project.files
    .flatMap((path) => BUILD_FOLDERS.get(basename(path))?.map((name) => join(dirname(path), name)) ?? [])
    .filter((folder) => !project.files.some((path) => path.startsWith(`${folder}/`)))
    .map((folder) => join(project.folder, folder));
  try {
    return await work();
  } finally {
    for (const folder of expected) {
      const ignore = join(folder, '.gitignore');
      if (statSync(folder, { throwIfNoEntry: false })?.isDirectory() && !existsSync(ignore))
        writeFileSync(ignore, '*\n');
    }
  }
}
