import { existsSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gitFolder } from '../../git/folder.ts';
import { gitList } from '../../git/git.ts';

/** A folder that a tool fills. `sign` finds it in a file's path, and one of the files `beside` it must exist. */
const TOOL_FOLDERS: { sign: RegExp; beside?: string[] }[] = [
  { sign: /^(?:.*?\/)??(?:__pycache__|\.nyc_output|[^/]+\.egg-info)(?=\/)/ },
  { sign: /^.+(?=\/pyvenv\.cfg$)/ },
  { sign: /^(?:.*?\/)??node_modules(?=\/)/, beside: ['package.json'] },
  { sign: /^(?:.*\/)?coverage(?=\/(?:lcov\.info|clover\.xml|coverage-final\.json)$)/, beside: ['package.json'] },
  { sign: /^(?:.*?\/)??target(?=\/)/, beside: ['Cargo.toml', 'pom.xml'] },
  { sign: /^(?:.*?\/)??(?:build|\.gradle)(?=\/)/, beside: ['build.gradle', 'build.gradle.kts'] },
];

const SAMPLES = /(?:^|\/)(?:_*fixtures?_*|testdata)\//;

/**
 * Has new caches, dependencies and build output ignore themselves, as pytest's and ruff's caches do.
 * A folder that holds one of `usersFiles` is left alone.
 */
export async function hideToolFolders(folder: string, usersFiles: readonly string[]): Promise<void> {
  if (!gitFolder(folder)) return;
  const untracked = await gitList(folder, ['ls-files', '-z', '--others', '--exclude-standard']);
  for (const { sign, beside } of TOOL_FOLDERS) {
    for (const found of new Set(untracked.flatMap((path) => sign.exec(path) ?? []))) {
      const ignore = join(folder, found, '.gitignore');
      const isTools = beside?.some((name) => existsSync(join(folder, dirname(found), name))) ?? true;
      const isUsers = SAMPLES.test(found) || usersFiles.some((path) => path.startsWith(`${found}/`));
      if (isTools && !isUsers && !existsSync(ignore)) writeFileSync(ignore, '*\n');
    }
  }
}
