import { hash } from 'node:crypto';
import { fstatSync, readdirSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { findProject, PROJECT_CONFIG, STATE_FOLDER } from '../config/locations.ts';
import { listIgnored } from '../git/repository.ts';
import { gitFolder } from '../git/folder.ts';
import { gitList } from '../git/git.ts';
import { ifGitWorks } from '../indexing/list-files.ts';
import { ifReadable, statsOf } from '../text/files.ts';

/** Each file's absolute path, with a stamp that changes when the file does. */
export type TreeState = ReadonlyMap<string, string>;

/** Outside git there are no ignore rules, and the folder may be a whole home. */
const MAX_WALKED_ENTRIES = 20_000;
const UNWALKED = new Set(['.git', STATE_FOLDER, 'node_modules']);

/** Ignored files such as `.env` are watched, but not ignored folders, nor what editors and servers keep writing. */
const RESTLESS = /(\/|\.log|\.sw[a-p]|\.DS_Store)$/;

/** The files of the checkout around `folder`, or outside git those under it. No file is read. */
export async function readTreeState(folder: string): Promise<TreeState> {
  const project = findProject(folder);
  // Asking an agent needs no git, so a checkout that git can't read is walked like any folder.
  const tracked = project && gitFolder(project) ? await ifGitWorks(project, () => listWithGit(project)) : undefined;
  // The command's own output may be redirected to a file there.
  const outputs = [1, 2].map((descriptor) => identityOf(fstatSync(descriptor)));
  const state = new Map<string, string>();
  // Of all in the state folder only the config is the project's, and it names commands that the gate runs.
  for (const path of [...(tracked ?? walk(folder)), join(project ?? folder, PROJECT_CONFIG)]) {
    const stats = statsOf(path);
    if (stats && !outputs.includes(identityOf(stats)))
      state.set(path, `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`);
  }
  return state;
}

/** A digest that changes whenever one of those files does. */
export async function fingerprintTree(folder: string): Promise<string> {
  return hash('sha256', JSON.stringify([...(await readTreeState(folder))]));
}

export function pathsTouched(before: TreeState, after: TreeState): string[] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((path) => before.get(path) !== after.get(path))
    .sort();
}

async function listWithGit(root: string): Promise<string[]> {
  const [seen, ignored] = await Promise.all([
    gitList(root, ['ls-files', '-z', '--others', '--exclude-standard', '--cached']),
    listIgnored(root),
  ]);
  return [...seen, ...ignored.filter((path) => !RESTLESS.test(path))]
    .filter((path) => !path.startsWith(`${STATE_FOLDER}/`))
    .map((path) => join(root, path));
}

/** Breadth first, so that the limit spares the files nearest to the top. */
function walk(root: string): string[] {
  const folders = [root];
  const files: string[] = [];
  for (const folder of folders) {
    if (folders.length + files.length > MAX_WALKED_ENTRIES) break;
    for (const entry of ifReadable(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
      if (!UNWALKED.has(entry.name)) (entry.isDirectory() ? folders : files).push(join(folder, entry.name));
    }
  }
  return files;
}

function identityOf({ dev, ino }: Stats): string {
  return `${dev}:${ino}`;
}
