import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_FILE_BYTES, readFile, textOf } from '../../change/change.ts';
import type { Repository } from '../../git/git.ts';
import { listTree, readBlobs } from '../../git/trees.ts';
import { clip } from '../../text/clip.ts';
import { isFile } from '../../text/files.ts';
import type { Project } from '../projects/project.ts';
import type { Rewrite } from './result.ts';

const DIFFS = { most: 10, length: 2000 };

/** The tree that a folder holds. */
export interface Held {
  repository: Repository;
  tree: string;
}

/** Call it before a run. What it returns tells which of the tree's files that run has left with another text. */
export function watchRewrites({ folder, files }: Project, { repository, tree }: Held): () => Promise<Rewrite[]> {
  const stampOf = (path: string) => isFile(join(folder, path)) && lstatSync(join(folder, path)).ctimeMs;
  const stamps = files.map(stampOf);
  return async () => {
    const touched = files.filter((path, index) => stampOf(path) !== stamps[index]);
    if (touched.length === 0) return [];
    const [listing, diff] = await Promise.all([listTree(repository, tree), import('diff')]);
    const entries = touched.flatMap((path) => {
      const entry = listing.get(path);
      return entry?.mode.startsWith('100') && entry.size <= MAX_FILE_BYTES ? { ...entry, path } : [];
    });
    const blobs = await readBlobs(repository, entries);
    const options = { context: 1, headerOptions: diff.FILE_HEADERS_ONLY, timeout: 500 };
    return entries
      .map(({ path, id }) => ({ path, was: textOf(blobs.get(id)) ?? '', is: readFile(join(folder, path)) ?? '' }))
      .filter(({ was, is }) => was !== is)
      .map(({ path, was, is }, index) => {
        const patch = index < DIFFS.most ? diff.createPatch(path, was, is, undefined, undefined, options) : '';
        return { path, diff: clip(patch ?? '', DIFFS.length) };
      });
  };
}
