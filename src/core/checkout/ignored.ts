import { appendFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { readStatus } from '../change/snapshot.ts';
import type { Delta } from '../git/deltas.ts';
import { asText, ignoreRule } from '../git/paths.ts';
import { gitPath } from '../git/repository.ts';
import { makeFolder } from '../store/make-folder.ts';
import { listSome } from '../text/units.ts';

/** A commit that changes a .gitignore must not bring the user's secrets or data into their next `git add`. */
export async function keepingIgnored<T>(
  root: string,
  deltas: readonly Delta[],
  warn: (message: string) => void,
  move: () => Promise<T>,
): Promise<T> {
  if (!deltas.some(({ path }) => /(?:^|\/)\.gitignore$/.test(path))) return move();
  const { ignored } = await readStatus(root);
  const result = await move();
  const moved = new Set(deltas.map(({ path }) => path));
  const untracked = (await readStatus(root)).untracked.filter((path) => !moved.has(path)).map(asText);
  const exposed = ignored.filter((entry) =>
    untracked.some((path) => path === entry || (entry.endsWith('/') && path.startsWith(entry))),
  );
  if (exposed.length === 0) return result;
  const file = await gitPath(root, 'info/exclude');
  warn(`${listSome(exposed)} would no longer be ignored, and so is now named in ${file}`);
  makeFolder(dirname(file));
  appendFileSync(file, `\n# Polaris found that these were no longer ignored.\n${exposed.map(ignoreRule).join('')}`);
  return result;
}
