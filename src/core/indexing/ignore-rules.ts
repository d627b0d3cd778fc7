import { lstatSync } from 'node:fs';
import { join, posix } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { readText } from '../text/files.ts';
import { MB } from '../text/units.ts';

/** Says whether a path from the root is ignored. A folder's path ends with a slash. */
export type IgnoreTest = (path: string) => boolean;

/** Reads the files called `names` in each folder as git reads `.gitignore`: the nearest rule that matches decides. */
export function ignoreRules(root: string, names: readonly string[]): IgnoreTest {
  const rules = new Map<string, Ignore | undefined>();
  const folders = new Map<string, boolean>([['', false]]);

  function rulesIn(folder: string): Ignore | undefined {
    if (!rules.has(folder)) rules.set(folder, readRules(join(root, folder), names));
    return rules.get(folder);
  }

  function isIgnored(path: string): boolean {
    const parent = parentOf(path);
    if (!folders.has(parent)) folders.set(parent, isIgnored(parent));
    if (folders.get(parent)) return true;
    for (let folder = parent; ; folder = parentOf(folder)) {
      const verdict = rulesIn(folder)?.test(path.slice(folder.length));
      if (verdict?.ignored || verdict?.unignored) return verdict.ignored;
      if (folder === '') return false;
    }
  }

  return isIgnored;
}

function parentOf(path: string): string {
  const parent = posix.dirname(path);
  return parent === '.' ? '' : `${parent}/`;
}

function readRules(folder: string, names: readonly string[]): Ignore | undefined {
  const texts = names
    .map((name) => join(folder, name))
    .filter((file) => lstatSync(file, { throwIfNoEntry: false })?.isFile())
    .map((file) => readText(file, 1 * MB));
  return texts.length > 0 ? ignore({ ignorecase: false, allowRelativePaths: true }).add(texts.join('\n')) : undefined;
}
