import { join } from 'node:path';
import { applyDeltas, diffTrees } from '../git/deltas.ts';
import { git, GitError } from '../git/git.ts';
import type { ObjectStore } from '../git/objects.ts';
import { asText } from '../git/paths.ts';
import { listTree, MODES, readBlobs } from '../git/trees.ts';
import { isSecretFile } from './names.ts';
import { readSecretFile, type Secrets } from './secrets.ts';

const withLineFeeds = (text: string) => text.replaceAll('\r\n', '\n').trim();

/** The files in which `tree` has gained one of the user's secrets since `base`, or a copy of a file of them. */
export async function findLeaks(store: ObjectStore, secrets: Secrets, base: string, tree: string): Promise<string[]> {
  if (base === tree || secrets.isEmpty) return [];
  const [before, after] = await Promise.all([listTree(store, base), listTree(store, tree)]);
  const changed = [...after].filter(([path, { id, mode }]) => before.get(path)?.id !== id && mode !== MODES.submodule);
  const blobs = await readBlobs(
    store,
    changed.map(([, entry]) => entry),
  );
  const originals = secrets.files.map((path) => withLineFeeds(readSecretFile(join(store.folder, path))));
  const leaks: string[] = [];
  for (const [path, { id }] of changed) {
    const text = blobs.get(id)?.toString() ?? '';
    let isLeak = isSecretFile(path) && text.trim() !== '' && originals.includes(withLineFeeds(text));
    for (const secret of secrets.within(text)) isLeak ||= !(await isIn(store, base, secret));
    if (isLeak) leaks.push(path);
  }
  return leaks;
}

/** What the project's files have had all along, such as a password for local tests, is no secret. */
function isIn(store: ObjectStore, tree: string, text: string): Promise<boolean> {
  const longestLine = text.split('\n').reduce((a, b) => (b.length > a.length ? b : a));
  return git(store, ['grep', '--quiet', '--fixed-strings', '-f', '-', tree], { input: longestLine }).then(
    () => true,
    (error: unknown) => {
      if (error instanceof GitError && error.code === 1) return false;
      throw error;
    },
  );
}

/** `tree`, but for those files, which are as `base` has them. */
export async function withoutLeaks(
  store: ObjectStore,
  secrets: Secrets,
  base: string,
  tree: string,
): Promise<{ tree: string; leaks: string[] }> {
  const leaks = await findLeaks(store, secrets, base, tree);
  const deltas = leaks.length > 0 ? await diffTrees(store, tree, base) : [];
  const undoing = deltas.filter(({ path }) => leaks.includes(asText(path)));
  return { tree: await applyDeltas(store, tree, undoing), leaks };
}
