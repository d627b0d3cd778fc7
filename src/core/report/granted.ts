import { basename } from 'node:path';
import { diffTrees, isAbsent } from '../git/deltas.ts';
import { git } from '../git/git.ts';
import { asText } from '../git/paths.ts';
import type { TaskResult } from '../loop/summary.ts';
import { parseJson } from '../text/json.ts';
import { pythonRequirements } from '../workspace/declared.ts';

/** What a task has let into the project, beside its code. */
export interface Granted {
  id: string;
  dependencies: string[];
  /** Those that its commit used, each with its reason. */
  allowances: string[];
}

const ENTRY = /\0(\w+) (\w+)\n([^\0]*)\0([^\0]*)/g;

const linesLike = (pattern: RegExp) => (text: string) => text.match(pattern) ?? [];
const entriesOf = (value: unknown) => (typeof value === 'object' && value !== null ? Object.entries(value) : []);

const MANIFESTS: [name: RegExp, requirementsIn: (text: string) => string[]][] = [
  [
    /^(?:package|composer)\.json$/,
    (text) =>
      entriesOf(parseJson(text))
        .filter(([key]) => /ependencies$|^require(?:-dev)?$/.test(key))
        .flatMap(([, all]) => entriesOf(all).map((entry) => entry.join(' '))),
  ],
  [/^pyproject\.toml$/, pythonRequirements],
  [/^requirements[\w.-]*\.txt$/, linesLike(/^\w[^#\r\n]*/gm)],
  [/^go\.mod$/, linesLike(/(?<=^(?:require)?[ \t]+)\S+ v\S+/gm)],
  [/^Gemfile$/, linesLike(/(?<=^[ \t]*gem ).*/gm)],
  [
    /^Cargo\.toml$/,
    (text) =>
      text
        .split(/^(?=\[)/m)
        .filter((table) => /^\[[^\]]*dependencies[\].]/.test(table))
        .flatMap((table) => /(?<=^\[[^\]]*dependencies\.)[^\]]+/.exec(table)?.[0] ?? table.match(/^\w.*=.*/gm) ?? []),
  ],
];

/** A commit that the repository no longer has is left out. */
export async function readGranted(root: string, results: readonly TaskResult[]): Promise<Granted[]> {
  const ids = new Map(results.flatMap(({ id, commit, status }) => (commit && status === 'done' ? [[commit, id]] : [])));
  if (ids.size === 0) return [];
  const format = '--format=%x00%H %P%n%(trailers:key=Polaris-Allow,valueonly,unfold)%x00';
  const present = await git(root, ['rev-list', '--no-walk=unsorted', '--ignore-missing', ...ids.keys()]);
  const listing = await git(root, ['diff-tree', '--stdin', '-r', '--name-only', format], { input: `${present}\n` });
  const granted: Granted[] = [];
  for (const [, commit = '', parent = '', trailers = '', paths = ''] of listing.matchAll(ENTRY)) {
    const hasManifest = paths.split('\n').some((path) => readerOf(path));
    const dependencies = hasManifest ? await addedDependencies(root, parent, commit) : [];
    granted.push({ id: ids.get(commit) ?? '', dependencies, allowances: trailers.split('\n').filter(Boolean) });
  }
  return granted;
}

function readerOf(path: string): ((text: string) => string[]) | undefined {
  return MANIFESTS.find(([name]) => name.test(basename(path)))?.[1];
}

async function addedDependencies(root: string, parent: string, commit: string): Promise<string[]> {
  const added: string[] = [];
  for (const { path, from, to } of await diffTrees(root, parent, commit)) {
    const requirementsIn = readerOf(path);
    if (!requirementsIn) continue;
    const read = async (entry: string) =>
      isAbsent(entry) ? [] : requirementsIn(await git(root, ['cat-file', 'blob', entry.split(' ')[1] ?? '']));
    const [before, after] = await Promise.all([read(from), read(to)]);
    added.push(...after.filter((each) => !before.includes(each)).map((each) => `${each.trim()}, in ${asText(path)}`));
  }
  return added;
}
