import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { clearStaleLocks, readHead } from '../git/checkout.ts';
import { changedPaths } from '../git/trees.ts';
import { recordCrash } from '../store/history/turns.ts';
import { SECOND } from '../text/units.ts';
import { editPlan } from './edit-plan.ts';
import { restoreStateFolder, setAside, snapshot } from './files.ts';
import { commitApproval, settleLanding } from './land.ts';
import { HEARTBEAT, type Run } from './run.ts';
import { finishMove } from './team/merge.ts';
import { branchOf, hasWorktree, worktreeOf } from './team/worktree.ts';

/**
 * Finishes or undoes whatever the last run was in the middle of when it was killed.
 * Its agents and checks are gone already: each had a reaper. Every step here can be repeated.
 */
export async function recoverFromCrash(run: Run): Promise<void> {
  const { state, root } = run;
  const lastAlive = Date.parse(state.updated_at) + HEARTBEAT + SECOND;
  const branches = [...state.attempts.map((attempt) => branchOf(run, attempt)), state.checkout.branch ?? []].flat();
  await clearStaleLocks(
    root,
    branches.map((branch) => `refs/heads/${branch}`),
  );
  restoreStateFolder(run);
  recordCrash(run.workspace.history(), state.id, Date.parse(state.updated_at));

  if (state.observing) await removeLitter(run, state.observing, lastAlive);
  state.observing = undefined;
  for (const attempt of state.attempts.filter((each) => hasWorktree(run, each))) {
    const folder = worktreeOf(run, attempt);
    await clearStaleLocks(folder, []);
    restoreStateFolder(run, folder);
    if (attempt.moving) await finishMove(run, attempt, folder);
    else if (attempt.claim) await setAside(run, folder, attempt.tree);
  }
  // The file may hold a worker's ticks, since no turn had ended to undo them.
  if (state.plan !== undefined) await editPlan(run);
  const { commit } = state.checkout;
  await settleLanding(run);
  if (state.checkout.commit !== commit) await removeLitter(run, state.checkout.tree, lastAlive);
  await commitApproval(run);
}

/** Undoes what checks or hooks left behind, unless someone has worked in the checkout since the crash. */
async function removeLitter(run: Run, tree: string, lastAlive: number): Promise<void> {
  const paths = await changedPaths(run.root, tree, await snapshot(run.root));
  const writtenAt = (path: string) =>
    lstatSync(join(run.root, path), { throwIfNoEntry: false })?.mtimeMs ?? Number.POSITIVE_INFINITY;
  const isUnmoved = (await readHead(run.root)).commit === run.state.checkout.commit;
  if (isUnmoved && paths.every((path) => writtenAt(path) <= lastAlive)) await setAside(run, run.root, tree);
}
