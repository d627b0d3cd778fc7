import { basename } from 'node:path';
import { diffTrees, isAbsent } from '../git/deltas.ts';
import { git, GitError } from '../git/git.ts';
import { asText } from '../git/paths.ts';
import { parseJson } from '../text/json.ts';
import { pythonRequirements } from '../workspace/declared.ts';
import type { Status } from './status.ts';

/** What a task has let into the project, beside its code. */
export interface Granted {
  id: string;
  dependencies: string[];
  /** Those that its commit used, each with its reason. */
  allowances: string[];
}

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

export async function readGranted({ root, results }: Status): Promise<Granted[]> {
  const granted: Granted[] = [];
  for (const { id, commit, status } of results) {
    if (!commit || status !== 'done') continue;
    const format = '--format=%P%n%(trailers:key=Polaris-Allow,valueonly,unfold)';
    try {
      const [parent, ...allowances] = (await git(root, ['rev-list', '-1', '--no-commit-header', format, commit])).split(
        '\n',
      );
      const dependencies = parent ? await addedDependencies(root, parent, commit) : [];
      granted.push({ id, dependencies, allowances: allowances.filter(Boolean) });
    } catch (error) {
      // The repository no longer has that commit.
      if (!(error instanceof GitError)) throw error;
    }
  }
  return granted;
}

async function addedDependencies(root: string, parent: string, commit: string): Promise<string[]> {
  const added: string[] = [];
  for (const { path, from, to } of await diffTrees(root, parent, commit)) {
    const [, requirementsIn] = MANIFESTS.find(([name]) => name.test(basename(path))) ?? [];
    if (!requirementsIn) continue;
    const read = async (entry: string) =>
      isAbsent(entry) ? [] : requirementsIn(await git(root, ['cat-file', 'blob', entry.split(' ')[1] ?? '']));
    const [before, after] = await Promise.all([read(from), read(to)]);
    added.push(...after.filter((each) => !before.includes(each)).map((each) => `${each.trim()}, in ${asText(path)}`));
  }
  return added;
}
