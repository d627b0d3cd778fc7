import { type GitOptions, gitBytes, type Repository } from './git.ts';

/**
 * A path from the top of a checkout, with one character for each of its bytes.
 * A file's name need not be UTF-8, and one that was read as text could not be found again.
 */
export type RawPath = string;

/** The fields of a command that was given `-z`. Its `fields` go to its stdin in the same form. */
export async function gitRaw(
  repository: Repository,
  args: readonly string[],
  { fields, ...options }: GitOptions & { fields?: readonly string[] } = {},
): Promise<RawPath[]> {
  const input = fields && Buffer.from(fields.map((field) => `${field}\0`).join(''), 'latin1');
  return (await gitBytes(repository, args, { ...options, input })).toString('latin1').split('\0').filter(Boolean);
}

export function asText(path: RawPath): string {
  return Buffer.from(path, 'latin1').toString();
}

export function onDisk(folder: string, path: RawPath): Buffer {
  return Buffer.concat([Buffer.from(`${folder}/`), Buffer.from(path, 'latin1')]);
}

/** The folders that a path is in, outermost first. */
export function parentsOf(path: RawPath): RawPath[] {
  return [...path.matchAll(/\/(?=.)/gs)].map(({ index }) => path.slice(0, index));
}

/** The line of an ignore file that matches just this path. */
export function ignoreRule(path: string): string {
  return `/${path.replace(/[\\*?[ ]/g, '\\$&').replaceAll('\n', '?')}\n`;
}
