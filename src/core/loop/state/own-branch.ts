import { readHead } from '../../git/head.ts';
import { branchTip, isAncestor } from '../../git/repository.ts';
import { committedSource, originOf } from '../../plan/committed.ts';
import { readPlan } from '../../plan/file.ts';
import { parsePlan } from '../../plan/parse.ts';
import { allTasks, findTask, EMPTY_PLAN, openPhases, type Plan } from '../../plan/plan.ts';
import { mergePlans, parseOrNothing } from '../../plan/reconcile.ts';
import type { LoopState } from './schema.ts';

// There are two plans: the loop's in its state, and the user's in their checkout.

/** While a phase is under way, the loop goes on only on the branch where that began. */
export function isTiedToBranch({ phases, checkout, finished }: Readonly<LoopState>): boolean {
  return !finished && phases.length > 0 && checkout.branch !== null;
}

/** The plan of a loop whose marks the user's Polaris.md may not show: one on a branch of its own, or one that is at work. */
export async function loopsPlan(root: string, state: LoopState | undefined): Promise<Plan | undefined> {
  if (state?.plan === undefined || !(state.own_branch || state.active)) return undefined;
  const copy = { ...state };
  await noteTakeover(root, copy);
  const isElsewhere = !copy.own_branch && (await readHead(root)).branch !== copy.checkout.branch;
  if (isElsewhere || (copy.own_branch ? !isOnPlan(copy, readPlan(root)) : copy.finished && !copy.active))
    return undefined;
  if (!copy.active || !copy.own_branch) mergeUsersPlan(root, copy);
  return parsePlan(copy.plan ?? '');
}

/**
 * Once the user has checked out the branch of a --worktree loop, or has merged or deleted it, the loop is in their checkout.
 * Their file lacks the marks and answers since an unfinished loop's last commit, so it is merged with those.
 */
export async function noteTakeover(root: string, state: LoopState): Promise<void> {
  const { own_branch, checkout, finished } = state;
  if (!own_branch || checkout.branch === null) return;
  const [head, tip] = await Promise.all([readHead(root), branchTip(root, checkout.branch)]);
  const isOver = finished && (!tip || (await isAncestor(root, tip, head.commit)));
  if (!isOver && head.branch !== checkout.branch) return;
  const [users, committed] = [
    readPlan(root),
    parseOrNothing((await committedSource(root, checkout.commit)) ?? EMPTY_PLAN),
  ];
  const seed = finished || !users ? state.plan : originOf(users, committed, parsePlan(state.seed ?? EMPTY_PLAN)).source;
  Object.assign(state, { own_branch: false, taken_over: true, seed });
}

/** False once the loop has finished, and the user has written a plan that has nothing to do with it. */
export function isOnPlan({ finished, plan = '' }: LoopState, users: Plan | undefined): boolean {
  if (!finished || !users || openPhases(users).length === 0) return true;
  const loops = parsePlan(plan);
  return allTasks(users).some(({ key }) => findTask(loops, key));
}

/** Takes in what the user has changed in their own copy since the loop last read it. */
export function mergeUsersPlan(root: string, state: LoopState): void {
  // Before version 3, a crash may have left a worker's edits in the file.
  const users = state.leftovers && state.active && !state.own_branch ? undefined : readPlan(root);
  if (!users || state.seed === undefined || state.plan === undefined) return;
  state.plan =
    state.seed === state.plan ? users.source : mergePlans(parsePlan(state.seed), parsePlan(state.plan), users).source;
  state.seed = users.source;
}
