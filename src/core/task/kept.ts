import { InputError } from '../errors.ts';
import { git } from '../git/git.ts';
import { branchTip, checkoutOf, swapRef } from '../git/repository.ts';
import { commitTree } from '../git/trees.ts';
import { withPlanOf } from '../loop/branch/follow.ts';
import type { Run } from '../loop/run/run.ts';
import type { Work } from '../loop/task/record.ts';
import type { Request } from './request.ts';

// An unfinished task has no state but a commit: its files are the work, and its message is the task.

const PREFIX = 'Unfinished: ';

export interface Kept extends Request {
  branch: string;
  tip: string;
  /** The commit that the work was done on. */
  parent: string | null;
  /** Nobody has added a commit to it. */
  isUntouched: boolean;
}

export async function commitUnfinished(run: Run, { title, text }: Request, { commit, tree }: Work): Promise<string> {
  const message = (await run.context.secrets()).mask(`${PREFIX}${title}\n\n${text}\n`);
  return commitTree(run.objects, await withPlanOf(run, commit, tree), commit, message);
}

export async function readKept(root: string, branch: string): Promise<Kept> {
  const tip = await branchTip(root, branch);
  const format = ['--no-commit-header', '--format=%H%n%P%n%B'];
  const found = tip && (await git(root, ['rev-list', '-1', ...format, `--grep=^${PREFIX}`, tip]));
  const [commit, parent, subject = '', ...body] = found?.split('\n') ?? [];
  if (!tip || !subject.startsWith(PREFIX))
    throw new InputError(`no branch "${branch}" has an unfinished task`, "See git branch --list 'polaris*' --verbose");
  const [title, text] = [subject.slice(PREFIX.length), body.join('\n').trim()];
  return { branch, tip, parent: parent || null, isUntouched: commit === tip, title, text };
}

/** Removes a branch whose work has gone on to another, unless the user has used it. */
export async function dropKept(root: string, { branch, tip, isUntouched }: Kept): Promise<void> {
  if (isUntouched && !(await checkoutOf(root, branch))) await swapRef(root, `refs/heads/${branch}`, tip, null);
}
