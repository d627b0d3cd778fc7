import { basename } from 'node:path';
import type { Change } from '../../change/change.ts';
import { PLAN_FILE } from '../../config/locations.ts';
import { TooLarge } from '../../errors.ts';
import { git, gitList } from '../../git/git.ts';
import { isSecretFile } from '../../secrets/names.ts';
import { formatBytes, KB } from '../../text/units.ts';

export const PART_SIZE = 80 * KB;
export const MAX_DIFF_SIZE = 25 * PART_SIZE;

const LOCK_FILE =
  /^(?:(?:package-lock|npm-shrinkwrap)\.json|pnpm-lock\.yaml|go\.sum|(?:yarn|bun|Cargo|uv|poetry|pdm|Pipfile|Gemfile|composer)\.lock)$/;

export interface Diff {
  /** The changed files that are named to the reviewer but not shown: lock files, and those that may hold secrets. */
  unshown: string[];
  /** There is always one, which is empty if nothing changed. */
  parts: string[];
}

/** With `mayAbridge`, the largest files of a diff that is over the limit are not shown either. */
export async function readDiff(
  { repository, base, tree, paths }: Change,
  partSize = PART_SIZE,
  mayAbridge = false,
): Promise<Diff> {
  const unshown = paths.filter((path) => LOCK_FILE.test(basename(path)) || isSecretFile(path));
  const without = [PLAN_FILE, ...unshown].map((path) => `:(exclude,literal)${path}`);
  // Without --text, a line in .gitattributes could hide any source file from the reviewer.
  const patch = await git(repository, [
    'diff-tree',
    '-r',
    '--find-renames',
    '--patch',
    '--text',
    base,
    tree,
    '--',
    ...without,
  ]);
  const whole = files(patch).map((file) => (file.includes('\0') ? briefly(file, 'A binary file') : file));
  let size = whole.join('').length;
  for (const file of whole.toSorted((a, b) => b.length - a.length)) {
    if (!mayAbridge || size <= MAX_DIFF_SIZE) break;
    const brief = briefly(file, 'A change too large for this review');
    size += brief.length - file.length;
    whole[whole.indexOf(file)] = brief;
  }
  return { unshown, parts: splitDiff(whole.join(''), partSize) };
}

/** What the commits since the base say of themselves, oldest first. */
export function commitSubjects(folder: string, base: string): Promise<string[]> {
  return gitList(folder, [
    'log',
    '-z',
    '--reverse',
    '--format=%s',
    '--no-show-signature',
    '--ignore-missing',
    `^${base}`,
    'HEAD',
    '--',
  ]);
}

function files(patch: string): string[] {
  return patch.split(/(?<=\n)(?=diff --git )/);
}

function briefly(file: string, what: string): string {
  return `${file.slice(0, file.indexOf('\n@@ '))}\n${what}, not shown.\n`;
}

/** Cuts between files where it can, else between lines. Nothing is dropped, and every part says which file it is in. */
export function splitDiff(patch: string, size = PART_SIZE): string[] {
  if (patch.length > MAX_DIFF_SIZE) {
    throw new TooLarge(
      `the diff is ${formatBytes(patch.length)}, and a review takes at most ${formatBytes(MAX_DIFF_SIZE)}`,
      'Have git ignore generated files, or review less at a time with a nearer --base.',
    );
  }
  return pack(
    files(patch).flatMap((file) => (file.length > size ? splitFile(file, size) : file)),
    size,
  );
}

function splitFile(file: string, size: number): string[] {
  const heading = `${file.slice(0, file.indexOf('\n'))} (continued)\n`;
  const room = Math.max(size - heading.length, size / 2);
  const lines = file.match(new RegExp(`[^\\n]{1,${Math.floor(room) - 1}}\\n?|\\n`, 'g')) ?? [];
  return pack(lines, room).map((piece, index) => (index === 0 ? piece : heading + piece));
}

function pack(pieces: readonly string[], size: number): string[] {
  const parts: string[] = [];
  let part = '';
  for (const piece of pieces) {
    if (part && part.length + piece.length > size) {
      parts.push(part);
      part = '';
    }
    part += piece;
  }
  return [...parts, part];
}
