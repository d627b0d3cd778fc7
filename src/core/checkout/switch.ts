import { InputError } from '../errors.ts';
import { git, GitError } from '../git/git.ts';
import { oneLine } from '../text/printable.ts';

/** For `--branch`, by which the user asks for just this. Git leaves their edits as they are, or refuses. */
export async function switchBranch(root: string, branch: string, isNew: boolean): Promise<void> {
  try {
    await git(root, ['switch', '--quiet', isNew ? '--create' : '--end-of-options', branch], { hooks: true });
  } catch (error) {
    throw error instanceof GitError ? new InputError(oneLine(error.message), 'Name another branch.') : error;
  }
}
