import { git, resolveCommit } from '../../git/git.ts';
import { snapshotTree } from '../../git/snapshot.ts';
import type { Workspace } from '../../workspace.ts';
import { bringDependencies } from './dependencies.ts';
import { withScratch } from './scratch.ts';

export interface CopyRequest {
  folder: string;
  base: string;
  /** The files as they were at the base, or as they are now. Either way the copy's HEAD is the base. */
  content: 'base' | 'change';
  signal: AbortSignal;
}

/** Lends `work` a throw-away copy of a checkout, with its own git folder and its own copy of the dependencies. */
export function withCopy<T>(
  workspace: Workspace,
  { folder, base, content, signal }: CopyRequest,
  work: (copy: string) => Promise<T>,
): Promise<T> {
  return withScratch(folder, signal, async ({ path, borrowing }) => {
    const tree = content === 'base' ? base : await snapshotTree(folder, borrowing);
    await git(folder, ['-c', 'core.splitIndex=false', 'read-tree', tree], borrowing);
    await git(folder, ['checkout-index', '--all', `--prefix=${path}/`], borrowing);
    const head = await resolveCommit(path, base);
    if (head) await git(path, ['update-ref', '--no-deref', 'HEAD', head]);
    await bringDependencies([...new Set([folder, workspace.root])], path, signal);
    return work(path);
  });
}
