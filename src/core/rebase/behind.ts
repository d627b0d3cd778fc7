import { git, GitError } from '../git/git.ts';
import { branchTip } from '../git/repository.ts';
import type { LoopState } from '../loop/state/schema.ts';
import { shellWord } from '../text/printable.ts';

/** How far the base of a loop's own branch has moved, in the words of `--json`. */
export interface Behind {
  base: string;
  commits: number;
  command: string;
}

/** It asks no remote. A base that follows one counts as far as that has been fetched. */
export async function readBehind(root: string, { branched }: LoopState): Promise<Behind | undefined> {
  const tip = branched?.from && (await branchTip(root, branched.name));
  if (!branched?.from || !tip) return undefined;
  const upstream = await git(root, ['for-each-ref', '--format=%(upstream:short)', `refs/heads/${branched.from}`]);
  let behind: Behind | undefined;
  for (const base of [upstream, branched.from].filter(Boolean)) {
    const args = ['rev-list', '--left-right', '--count', '--end-of-options', `${base}...${tip}`];
    const counts = await git(root, args).catch(unlessGone);
    const [commits = 0, own] = counts.split('\t').map(Number);
    // It has been merged.
    if (own === 0) return undefined;
    const command = `polaris-loop --policy sandbox --worktree --onto ${shellWord(base)}`;
    if (commits > (behind?.commits ?? 0)) behind = { base, commits, command };
  }
  return behind;
}

function unlessGone(error: unknown): string {
  if (error instanceof GitError) return '';
  throw error;
}
