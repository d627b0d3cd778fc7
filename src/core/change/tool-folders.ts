import { existsSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gitFolder } from '../git/folder.ts';
import { gitList } from '../git/git.ts';

/** A folder that a tool fills. `sign` finds it in a file's path, and one of the files `beside` it must exist. */
const TOOL_FOLDERS: { sign: RegExp; beside?: string[] }[] = [
  { sign: /^(?:.*?\/)??(?:__pycache__|\.nyc_output|[^/]+\.egg-info)(?=\/)/ },
  { sign: /^.+(?=\/pyvenv\.cfg$)/ },
  { sign: /^(?:.*?\/)??node_modules(?=\/)/, beside: ['package.json'] },
  { sign: /^(?:.*\/)?coverage(?=\/(?:lcov\.info|clover\.xml|coverage-final\.json)$)/, beside: ['package.json'] },
  { sign: /^(?:.*?\/)??target(?=\/)/, beside: ['Cargo.toml', 'pom.xml'] },
  { sign: /^(?:.*?\/)??(?:build|\.gradle)(?=\/)/, beside: ['build.gradle', 'build.gradle.kts'] },
  { sign: /^.+(?=\/CMakeCache\.txt$)|^(?:.*?\/)??(?:\.tox|\.build|\.phpunit\.cache)(?=\/)/ },
  { sign: /^(?:.*?\/)??(?:obj(?=\/project\.assets\.json$)|bin(?=\/(?:Debug|Release)\/))/ },
];

const SAMPLES = /(?:^|\/)(?:_*fixtures?_*|testdata)\//;

/** The folders of caches, dependencies and build output among `untracked`. One that holds any of `usersFiles` is not. */
export function toolFolders(folder: string, untracked: readonly string[], usersFiles: readonly string[]): string[] {
  return TOOL_FOLDERS.flatMap(({ sign, beside }) =>
    [...new Set(untracked.flatMap((path) => sign.exec(path) ?? []))].filter((found) => {
      const isTools = beside?.some((name) => existsSync(join(folder, dirname(found), name))) ?? true;
      return isTools && !SAMPLES.test(found) && !usersFiles.some((path) => path.startsWith(`${found}/`));
    }),
  );
}

/** Has new tool folders ignore themselves, as pytest's and ruff's caches do. */
export async function hideToolFolders(folder: string, usersFiles: readonly string[]): Promise<void> {
  if (!gitFolder(folder)) return;
  const untracked = await gitList(folder, ['ls-files', '-z', '--others', '--exclude-standard']);
  for (const found of toolFolders(folder, untracked, usersFiles)) {
    const ignore = join(folder, found, '.gitignore');
    if (!existsSync(ignore)) writeFileSync(ignore, '*\n');
  }
}
