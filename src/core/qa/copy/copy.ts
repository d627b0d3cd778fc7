import { snapshotTree } from '../../git/snapshot.ts';
import type { Context } from '../../context.ts';
import type { ChangeRequest } from '../request.ts';
import { bringDependencies } from './dependencies.ts';
import { checkOut, withScratch } from './scratch.ts';

/** Lends `work` a throw-away copy of a checkout, with its own git folder and dependencies. Its HEAD is the base. */
export function withCopy<T>(
  context: Context,
  { folder, base, signal }: Pick<ChangeRequest, 'folder' | 'base' | 'signal'>,
  work: (copy: string) => Promise<T>,
): Promise<T> {
  return withScratch(folder, signal, async (scratch) => {
    await checkOut(scratch, folder, await snapshotTree(folder, scratch.borrowing), base);
    await bringDependencies([...new Set([folder, context.root])], scratch.path, signal, 'copy');
    return work(scratch.path);
  });
}
