import { git, gitMaybe } from '../git/git.ts';
import { filesAt } from '../loop/branch/follow.ts';
import { type Committed, finishLanding } from '../loop/merge/commit.ts';
import type { Run } from '../loop/run/run.ts';
import type { Landing, LoopState } from '../loop/state/schema.ts';

/** What a commit that is made again keeps. */
export interface Authored {
  commit: string;
  parent: string | null;
  author: NodeJS.ProcessEnv;
  message: string;
}

/** Only a branch that --worktree has made is ever rewritten, whether or not it is checked out. */
export function isRewritable({ own_branch, branched, checkout }: Readonly<LoopState>): boolean {
  return own_branch || branched?.name === checkout.branch;
}

export async function readAuthored(root: string, revisions: readonly string[]): Promise<Authored[]> {
  const format = ['--no-commit-header', '--date=raw', '--format=%H%n%P%n%an%n%ae%n%ad%n%B%x00'];
  const entries = (await git(root, ['rev-list', ...format, ...revisions])).split('\0').filter((entry) => entry.trim());
  return entries.map((entry) => {
    const [commit = '', parent, name, email, date, ...lines] = entry.trimStart().split('\n');
    const author = { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: date };
    return { commit, parent: parent || null, author, message: lines.join('\n') };
  });
}

/** As in `git rebase`, no hook is asked again. */
export async function recommit(run: Run, tree: string, { parent, author, message }: Authored): Promise<string> {
  const signs = (await gitMaybe(run.root, ['config', '--type=bool', 'commit.gpgSign'])) === 'true';
  const args = ['commit-tree', signs ? '--gpg-sign' : '--no-gpg-sign', ...(parent ? ['-p', parent] : []), tree];
  const input = (await run.context.secrets()).mask(message);
  return git(run.objects, args, { input, env: author, hooks: signs, signal: run.signal });
}

/** Moves the loop's branch to a commit that takes the place of its tip. After a crash, the next run finishes that. */
export async function replaceTip(
  run: Run,
  replacement: Pick<Landing, 'commit' | 'subject' | 'receipts' | 'baseline'>,
): Promise<Committed> {
  const landing = { ...replacement, tree: await filesAt(run, replacement.commit), approvals: 0 };
  run.store.update((state) => (state.landing = landing));
  return finishLanding(run, landing, false);
}
