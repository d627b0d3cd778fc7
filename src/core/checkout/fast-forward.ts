import { renameSync } from 'node:fs';
import { PLAN_FILE } from '../config/locations.ts';
import { type Delta, diffTrees, isAbsent, pathsOf, reversed, stage, stagedDeltas } from '../git/deltas.ts';
import { git, withVariables } from '../git/git.ts';
import type { ObjectStore } from '../git/objects.ts';
import { type Head, isSameHead, readHead } from '../git/head.ts';
import { checkoutOf, swapRef } from '../git/repository.ts';
import { copyIndex, indexOf } from '../git/scratch-index.ts';
import { emptyTree } from '../git/trees.ts';
import { moveFiles } from './files.ts';
import { keepingIgnored } from './ignored.ts';
import { withIndexLock } from './index-lock.ts';

// This folder is the only writer of the user's files, index and branches. It replaces nothing that a commit does not hold.

export interface Advance {
  /** The branch, and where it must still be. That commit is the new one's parent. */
  from: Head;
  commit: string;
  subject: string;
  /** The plan's file follows too, unless it has been edited. Otherwise the loop writes it apart. */
  movesPlan?: boolean;
}

/** `what` is in the way is the user's `paths`, or their checkout of the branch in another folder. */
export type Advanced =
  { result: 'advanced' } | { result: 'moved' } | { result: 'in_the_way'; what: string[]; paths: string[] };

export interface Listener {
  /** Ends a wait for another git. Once begun, a change is finished. */
  signal: AbortSignal;
  warn: (message: string) => void;
}

/** Moves a branch on to a new commit and, where it is checked out, its files and index too. A second call finishes a first. */
export function fastForward(store: ObjectStore, advance: Advance, listener: Listener): Promise<Advanced> {
  const { folder: root } = store;
  const { from, commit, subject } = advance;
  const ref = from.branch === null ? 'HEAD' : `refs/heads/${from.branch}`;
  const moveRef = () => swapRef(root, ref, from.commit, commit, `commit: ${subject}`);
  return store.publish(commit, from.commit, () =>
    withIndexLock(root, listener.signal, async () => {
      const head = await readHead(root);
      if (isSameHead(head, from)) return moveCheckout(store, advance, moveRef, listener);
      if (from.branch === null || head.branch === from.branch) return { result: 'moved' };
      const elsewhere = await checkoutOf(root, from.branch);
      if (elsewhere) return { result: 'in_the_way', what: [`checkout of ${from.branch} in ${elsewhere}`], paths: [] };
      return { result: (await moveRef()) ? 'advanced' : 'moved' };
    }),
  );
}

async function moveCheckout(
  store: ObjectStore,
  { from, commit, movesPlan }: Advance,
  moveRef: () => Promise<boolean>,
  { warn }: Listener,
): Promise<Advanced> {
  const parent = from.commit ?? (await emptyTree(store));
  const [deltas, staged] = await Promise.all([diffTrees(store, parent, commit), stagedDeltas(store, parent)]);
  // The plan's file is the loop's input, so it is never in the way.
  const files = deltas.filter(({ path }) => path !== PLAN_FILE);
  const entries = new Map(files.map(({ path, to }) => [path, to]));
  const isAround = (path: string) =>
    files.some((file) => file.path.startsWith(`${path}/`) || path.startsWith(`${file.path}/`));
  const clashing = staged.filter(({ path, to }) =>
    entries.has(path) ? entries.get(path) !== to : !isAbsent(to) && isAround(path),
  );
  if (clashing.length > 0) return { result: 'in_the_way', what: pathsOf(clashing), paths: pathsOf(clashing) };
  const what = await keepingIgnored(store.folder, files, warn, () => moveFiles(store, files, 'all'));
  if (what.length > 0) return { result: 'in_the_way', what, paths: what };

  if (movesPlan)
    await moveFiles(
      store,
      deltas.filter(({ path }) => path === PLAN_FILE),
      'free',
    );

  // The index goes first. If a crash left it behind the branch, the user's next commit would revert this one.
  await updateIndex(store, deltas);
  if (await moveRef()) return { result: 'advanced' };
  await updateIndex(store, reversed(deltas));
  await moveFiles(store, reversed(files), 'free');
  return { result: 'moved' };
}

/** Call it with the index locked. */
async function updateIndex(store: ObjectStore, deltas: readonly Delta[]): Promise<void> {
  if (deltas.length === 0) return;
  const index = indexOf(store.folder);
  const file = `${index}.polaris-${process.pid}`;
  const draft = withVariables(store, { GIT_INDEX_FILE: file });
  copyIndex(index, file);
  await stage(draft, deltas);
  await git(draft, ['update-index', '-q', '--unmerged', '--refresh']);
  renameSync(file, index);
}
