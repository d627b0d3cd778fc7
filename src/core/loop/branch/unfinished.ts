import { git } from '../../git/git.ts';
import { branchTip, checkoutOf, swapRef } from '../../git/repository.ts';
import { commitTree, isSnapshot } from '../../git/trees.ts';
import { findTask } from '../../plan/plan.ts';
import type { Run } from '../run/run.ts';
import type { LoopState } from '../state/schema.ts';
import { hasWork, textOf } from '../task/record.ts';
import { withPlanOf } from './follow.ts';

const subjectOf = (key: string) => `Unfinished: ${textOf(key)}`;

/** Git can't have `polaris/NAME` beside a branch that is called `polaris`. */
export async function ownBranch(root: string, name: string): Promise<string> {
  return `polaris${(await branchTip(root, 'polaris')) ? '-' : '/'}${name}`;
}

/** Puts a task's work on a branch of its own, and returns the branch. One that has passed has its real commit there. */
export async function keepOnBranch(run: Run, key: string): Promise<string | undefined> {
  const { root, objects, tasks, state } = run;
  const record = tasks.record(key);
  if (!hasWork(record)) return undefined;
  const { commit: parent, tree } = record.work;
  const snapshot = async () => commitTree(objects, await withPlanOf(run, parent, tree), parent, subjectOf(key));
  const commit = record.pass?.commit ?? (await snapshot());

  const id = findTask(tasks.plan, record.races_for ?? key)?.id ?? 'task';
  const name = record.branch ?? (await ownBranch(root, `${state.id}-${id}${record.races_for ? '-attempt' : ''}`));
  for (let nth = 1; ; nth++) {
    const branch = nth === 1 ? name : `${name}-${nth}`;
    const tip = await branchTip(root, branch);
    if (tip && tip !== commit && !(await isOnlyOurs(run, key, branch, tip))) continue;
    tasks.noteBranch(key, branch, commit);
    if (await objects.publish(commit, parent, () => swapRef(root, `refs/heads/${branch}`, tip ?? null, commit)))
      return branch;
  }
}

/** Removes the branch of a task whose work has been committed, unless the user has used it. */
export async function dropBranch(run: Run, key: string): Promise<void> {
  const { branch } = run.tasks.record(key);
  if (branch === undefined) return;
  const tip = await branchTip(run.root, branch);
  if (tip && (await isOnlyOurs(run, key, branch, tip))) await swapRef(run.root, `refs/heads/${branch}`, tip, null);
  run.tasks.noteBranch(key, undefined, undefined);
}

async function isOnlyOurs({ root, tasks }: Run, key: string, branch: string, tip: string): Promise<boolean> {
  const isOurs = tip === tasks.record(key).branch_tip || (await isSnapshot(root, tip, subjectOf(key)));
  return isOurs && !(await checkoutOf(root, branch));
}

/** Gives the user's repository every tree that the state names. With `isKept` a ref holds them, however long the loop rests. */
export async function pinTrees({ root, objects, state }: Run, isKept: boolean): Promise<void> {
  const works = state.tasks.flatMap(({ work, attempts }) => [
    work?.base,
    work?.tree,
    ...attempts.map(({ tree }) => tree),
  ]);
  const trees = new Set([state.origin, state.checkout.tree, ...state.phases.map(({ base }) => base), ...works]);
  const input = [...trees].flatMap((tree) => (tree ? `040000 tree ${tree}\t${tree}\n` : [])).join('');
  const commit = await commitTree(objects, await git(objects, ['mktree'], { input }), state.checkout.commit);
  await objects.publish(commit, state.checkout.commit, () =>
    git(root, ['update-ref', ...(isKept ? [pinOf(state), commit] : ['-d', pinOf(state)])]),
  );
}

export function pinOf({ id }: Pick<LoopState, 'id'>): string {
  return `refs/polaris/loops/${id}`;
}
