import { PLAN_FILE } from '../config/locations.ts';
import { GitError, git } from '../git/git.ts';
import type { Status } from './status.ts';

const DIFFS_READ = 100;
/** The lines that are kept of one file, of one that a tool writes, and of a whole commit. */
const LINES = { file: 800, generated: 40, commit: 4000 };
const GENERATED = /(?:^|\/)(?:[^/]*[.-]lock(?:\.json|\.yaml|b|file)?|npm-shrinkwrap\.json|go\.sum)$|\.min\.\w+$/;

export interface DiffLine {
  kind: 'added' | 'removed' | 'context' | 'heading';
  /** In the file as it is afterwards or, for a removed line, as it was. */
  number?: number;
  text: string;
}

export interface FileDiff {
  path: string;
  /** A lock file, or the like. */
  isGenerated: boolean;
  added: number;
  removed: number;
  lines: DiffLine[];
  leftOut: number;
}

/** What each task's commit changes, by the commit. One that the repository no longer has is left out. */
export async function readDiffs({ root, results }: Status): Promise<Map<string, FileDiff[]>> {
  const diffs = new Map<string, FileDiff[]>();
  for (const commit of results.flatMap((result) => result.commit ?? []).slice(-DIFFS_READ)) {
    const args = ['diff-tree', '-p', '-M', '--root', '--no-commit-id', commit, '--', `:!${PLAN_FILE}`];
    try {
      diffs.set(commit, parseDiff(await git(root, args)));
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
    }
  }
  return diffs;
}

/** Generated files come last, so that they take no room from the source. */
export function parseDiff(patch: string): FileDiff[] {
  const files = patch
    .split(/(?:^|\n)(?=diff --git )/)
    .filter(Boolean)
    .map(parseFile)
    .sort((a, b) => Number(a.isGenerated) - Number(b.isGenerated));
  let room = LINES.commit;
  return files.map((file) => {
    const lines = file.lines.slice(0, Math.min(room, file.isGenerated ? LINES.generated : LINES.file));
    room -= lines.length;
    return { ...file, lines, leftOut: file.lines.length - lines.length };
  });
}

function parseFile(text: string): Omit<FileDiff, 'leftOut'> {
  const [header = '', ...hunks] = text.split(/\n(?=@@ )/);
  const [first = '', ...facts] = header.split('\n');
  const path = /^(?:\+\+\+ b\/|rename to )(.*?)\t?$/m.exec(header)?.[1] ?? first.slice(first.lastIndexOf(' b/') + 3);
  const remarks = facts.filter((fact) => /^(?:rename from|deleted|new mode|Binary)/.test(fact));
  const lines = [...remarks.map((each): DiffLine => ({ kind: 'heading', text: each })), ...hunks.flatMap(parseHunk)];
  const count = (wanted: DiffLine['kind']) => lines.filter(({ kind }) => kind === wanted).length;
  return { path, isGenerated: GENERATED.test(path), added: count('added'), removed: count('removed'), lines };
}

function parseHunk(hunk: string): DiffLine[] {
  let [, before = 0, after = 0] = (/^@@ -(\d+)\S* \+(\d+)/.exec(hunk) ?? []).map(Number);
  return hunk.split('\n').map((text): DiffLine => {
    if (text.startsWith('+')) return { kind: 'added', number: after++, text };
    if (text.startsWith('-')) return { kind: 'removed', number: before++, text };
    if (!text.startsWith(' ')) return { kind: 'heading', text };
    before++;
    return { kind: 'context', number: after++, text };
  });
}
