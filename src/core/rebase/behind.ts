import { git, gitBytes, GitError, gitList, gitMaybe } from '../git/git.ts';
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
export async function readBehind(root: string, { branched, finished }: LoopState): Promise<Behind | undefined> {
  const tip = branched?.from && (await branchTip(root, branched.name));
  if (!branched?.from || !tip) return undefined;
  const upstream = await git(root, ['for-each-ref', '--format=%(upstream:short)', `refs/heads/${branched.from}`]);
  let behind: Behind | undefined;
  for (const base of [upstream, branched.from].filter(Boolean)) {
    const args = ['rev-list', '--left-right', '--count', '--end-of-options', `${base}...${tip}`];
    const counts = await git(root, args).catch(unlessGone);
    const [commits = 0, own] = counts.split('\t').map(Number);
    if (own === 0 || (finished && commits > 0 && (await hasLanded(root, base, tip)))) return undefined;
    const command = `polaris-loop --policy sandbox --worktree --onto ${shellWord(base)}`;
    if (commits > (behind?.commits ?? 0)) behind = { base, commits, command };
  }
  return behind;
}

/** Whether `base` has the branch's change in other commits, as after a merge by squash or by rebase. */
async function hasLanded(root: string, base: string, tip: string): Promise<boolean> {
  const fork = await gitMaybe(root, ['merge-base', base, tip]);
  if (!fork) return false;
  if (!(await git(root, ['rev-list', '--no-merges', '--right-only', '--cherry-pick', `${base}...${tip}`]))) return true;
  const [path] = await gitList(root, ['diff-tree', '-r', '-z', '--name-only', fork, tip]);
  const candidates = await git(root, ['rev-list', `${fork}..${base}`, '--', `:(literal)${path ?? '.'}`]);
  const input = `${tip} ${fork}\n${candidates}\n`;
  const patches = await gitBytes(root, ['diff-tree', '--stdin', '--patch', '--unified=0'], { input });
  const [own, ...others] = (await git(root, ['patch-id', '--stable'], { input: patches })).match(/^\w+/gm) ?? [];
  return others.some((id) => id === own);
}

function unlessGone(error: unknown): string {
  if (error instanceof GitError) return '';
  throw error;
}
