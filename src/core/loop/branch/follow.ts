import { PLAN_FILE } from '../../config/locations.ts';
import { LimitError } from '../../errors.ts';
import { applyDeltas, diffTrees, withTopFile } from '../../git/deltas.ts';
import { type Head, isSameHead, readHead } from '../../git/head.ts';
import { branchTip, isAncestor, operationUnderWay, swapRef } from '../../git/repository.ts';
import { mergeTrees } from '../../git/trees.ts';
import type { Run } from '../run/run.ts';
import { isTiedToBranch } from '../state/own-branch.ts';
import type { LoopState } from '../state/schema.ts';
import { takeCommittedEdits } from '../steer/edits.ts';

/** The user has done something that the loop's work can't be carried over. */
export class CheckoutTaken extends LimitError {}

/** The files of a commit, without the plan. */
export function filesAt({ objects }: Run, commit: string | null): Promise<string> {
  return withTopFile(objects, commit, PLAN_FILE);
}

/** `tree` with the plan exactly as `commit` has it. */
export async function withPlanOf(run: Run, commit: string | null, tree: string): Promise<string> {
  const { objects } = run;
  return commit ? applyDeltas(objects, tree, await diffTrees(objects, await filesAt(run, commit), commit)) : tree;
}

/** Makes the user's new commits the base of all further work. Between runs, they may rewrite the branch too. */
export function followBranch(run: Run, isBetweenRuns = false): Promise<void> {
  return run.branchQueue.run(async () => {
    if (run.options.isAlone) return;
    const { checkout, own_branch } = run.state;
    const head = own_branch ? await ownHead(run) : await usersHead(run.root);
    if (isSameHead(head, checkout)) return;
    const isFree = isBetweenRuns && (head.branch === checkout.branch || !isTiedToBranch(run.state));
    if (!isFree) await assertFollows(run, head);
    if (head.commit && (own_branch || !isBetweenRuns)) await takeCommittedEdits(run, head.commit);
    const tree = await filesAt(run, head.commit);
    const accept = await prepareAcceptance(run, { ...head, tree });
    run.store.update((state) => {
      if (tree !== checkout.tree) state.baseline = undefined;
      accept(state);
    });
  });
}

/** The branch is made if it is not there. */
async function ownHead({ root, state: { checkout } }: Run): Promise<Head> {
  const { branch, commit } = checkout;
  const tip = await branchTip(root, branch ?? '');
  if (!tip) await swapRef(root, `refs/heads/${branch}`, null, commit);
  return { branch, commit: tip ?? commit };
}

async function usersHead(root: string): Promise<Head> {
  const head = await readHead(root);
  const operation = operationUnderWay(root);
  if (operation)
    throw new CheckoutTaken(
      `a git ${operation} is under way in ${root}`,
      'Finish or abort it, then run the loop again.',
    );
  return head;
}

async function assertFollows({ root, state }: Run, head: Head): Promise<void> {
  const { branch, commit } = state.checkout;
  const advice = 'To be free to do that while a loop runs, start it with --worktree.';
  if (head.branch !== branch)
    throw new CheckoutTaken(
      `the checkout was switched from ${branch ?? 'a detached HEAD'} to ${head.branch ?? 'a detached HEAD'}`,
      `Go back with git switch ${branch ?? `--detach ${commit}`}, and run the loop again. ${advice}`,
    );
  if (!(await isAncestor(root, commit, head.commit)))
    throw new CheckoutTaken(
      `${branch ?? 'HEAD'} no longer has ${commit?.slice(0, 7)}, the commit that the loop had built on`,
      `If that is as you meant, check the ticks in ${PLAN_FILE}, and run the loop again. ${state.own_branch ? '' : advice}`.trim(),
    );
}

/**
 * Returns the update that moves the loop on to `checkout`, so that it can be saved with others.
 * The change is the work of `phase`, or else the user's. A review is shown neither another phase's work nor the user's.
 */
export async function prepareAcceptance(
  run: Run,
  checkout: LoopState['checkout'],
  phase?: string,
): Promise<(state: LoopState) => void> {
  const { origin, phases, checkout: before } = run.state;
  const moved = async (base: string) => {
    const { tree, conflicts } = await mergeTrees(run.objects, before.tree, base, checkout.tree);
    return conflicts.length > 0 ? base : tree;
  };
  const others = phases.filter(({ label }) => label !== phase);
  const bases = new Map(await Promise.all(others.map(async ({ label, base }) => [label, await moved(base)] as const)));
  const newOrigin = origin && phase === undefined ? await moved(origin) : origin;
  return (state) => {
    Object.assign(state, { checkout, origin: newOrigin });
    state.phases = state.phases.map((each) => ({ ...each, base: bases.get(each.label) ?? each.base }));
  };
}
