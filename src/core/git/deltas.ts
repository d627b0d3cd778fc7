import { git, type Repository } from './git.ts';
import { asText, gitRaw, type RawPath } from './paths.ts';
import { withScratchIndex } from './scratch-index.ts';

/** A file's mode and content, as `100644 ID`. A file that is not there has the mode 000000. */
export type Entry = string;

/** How one path differs between two trees. */
export interface Delta {
  path: RawPath;
  from: Entry;
  to: Entry;
}

export const isAbsent = (entry: Entry) => entry.startsWith('000000');
export const isSubmodule = (entry: Entry) => entry.startsWith('160000');

export function pathsOf(deltas: readonly Delta[]): string[] {
  return deltas.map(({ path }) => asText(path));
}

export async function diffTrees(repository: Repository, from: string, to: string): Promise<Delta[]> {
  return from === to ? [] : readDeltas(await gitRaw(repository, ['diff-tree', '-r', '-z', '--no-renames', from, to]));
}

/** What the checkout's index holds that `tree` does not. */
export async function stagedDeltas(repository: Repository, tree: string): Promise<Delta[]> {
  return readDeltas(await gitRaw(repository, ['diff-index', '--cached', '-z', '--no-renames', tree, '--']));
}

function readDeltas(fields: string[]): Delta[] {
  return fields.flatMap((field, index) => {
    if (index % 2 === 1) return [];
    const [fromMode, toMode, from, to] = field.slice(1).split(' ');
    return { path: fields[index + 1] ?? '', from: `${fromMode} ${from}`, to: `${toMode} ${to}` };
  });
}

export function reversed(deltas: readonly Delta[]): Delta[] {
  return deltas.map(({ path, from, to }) => ({ path, from: to, to: from }));
}

/** Puts the deltas' new entries into the repository's index. */
export async function stage(repository: Repository, deltas: readonly Delta[]): Promise<void> {
  const fields = deltas.map(({ path, to }) => `${to}\t${path}`);
  if (fields.length > 0) await gitRaw(repository, ['update-index', '-z', '--index-info'], { fields });
}

/** `tree` with the deltas' new entries, whatever it had at their paths. */
export async function applyDeltas(repository: Repository, tree: string, deltas: readonly Delta[]): Promise<string> {
  if (deltas.length === 0) return tree;
  return withScratchIndex(repository, async (scratch) => {
    await git(scratch, ['read-tree', tree]);
    await stage(scratch, deltas);
    return git(scratch, ['write-tree']);
  });
}

/** `tree` with these texts as plain files, by their paths. A path with no text is left out. */
export async function withFiles(
  repository: Repository,
  tree: string,
  files: ReadonlyMap<string, string | undefined>,
): Promise<string> {
  if (files.size === 0) return tree;
  return withScratchIndex(repository, async (scratch) => {
    await git(scratch, ['read-tree', tree]);
    for (const [path, input] of files) {
      if (input === undefined) {
        await git(scratch, ['update-index', '--force-remove', '--', path]);
        continue;
      }
      const blob = await git(scratch, ['hash-object', '-w', '--stdin', '--path', path], { input });
      await git(scratch, ['update-index', '--add', '--replace', '--cacheinfo', `100644,${blob},${path}`]);
    }
    return git(scratch, ['write-tree']);
  });
}

/** A commit's or a tree's files, with the one at the top that is called `name` replaced by `content`, or left out. */
export async function withTopFile(
  repository: Repository,
  tree: string | null,
  name: string,
  content?: string,
): Promise<string> {
  const [entries, blob] = await Promise.all([
    tree === null ? [] : gitRaw(repository, ['ls-tree', '-z', '--full-tree', tree]),
    content === undefined
      ? undefined
      : git(repository, ['hash-object', '-w', '--stdin', '--path', name], { input: content }),
  ]);
  const others = entries.filter((entry) => entry.slice(entry.indexOf('\t') + 1) !== name);
  const fields = blob ? [...others, `100644 blob ${blob}\t${name}`] : others;
  return (await gitRaw(repository, ['mktree', '-z', '--missing'], { fields })).join('').trim();
}
