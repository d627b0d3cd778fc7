import { createHash } from 'node:crypto';
import { cpSync, existsSync, lstatSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { snapshotCheckout } from '../../change/snapshot.ts';
import { moveFiles } from '../../checkout/files.ts';
import { userFolder } from '../../config/locations.ts';
import { applyDeltas, diffTrees, isAbsent, reversed, stage, stagedDeltas } from '../../git/deltas.ts';
import { gitFolder } from '../../git/folder.ts';
import { git } from '../../git/git.ts';
import { onDisk } from '../../git/paths.ts';
import { readHead } from '../../git/head.ts';
import { gitPath, swapRef } from '../../git/repository.ts';
import { keepCopy, readPlanSource } from '../../plan/file.ts';
import { changedAt } from '../../text/files.ts';
import { SECOND } from '../../text/units.ts';
import { keepOnBranch } from '../branch/unfinished.ts';
import type { Run } from '../run/run.ts';
import { privateFile } from './lock.ts';
import type { Leftover } from './schema.ts';

/** The second half of a migration from version 1 or 2: work that lies in the checkout or in a worktree becomes its task's. */
export async function takeInLeftovers(run: Run): Promise<void> {
  const { root, state, store } = run;
  if (!state.leftovers) return;
  const lastSeen = changedAt(privateFile(root, 'alive')) || Date.parse(state.updated_at) + 10 * SECOND;
  for (const leftover of state.leftovers) {
    const { worktree } = leftover;
    const pool = `${basename(root)}-${createHash('sha256').update(root).digest('hex').slice(0, 8)}`;
    const folder = worktree === null ? root : join(userFolder('state'), 'worktrees', pool, worktree);
    // In the checkout, what was written after the crash is the user's.
    if (leftover.in_turn && gitFolder(folder))
      await takeInTurn(run, leftover, folder, worktree ? Infinity : lastSeen + 2 * SECOND);
    if (worktree === null) await clearCheckout(run, leftover);
    else
      for (const path of [folder, join(await gitPath(root, 'worktrees'), worktree)])
        rmSync(path, { recursive: true, force: true });
  }
  if (state.active && !state.own_branch) {
    // The file may hold a worker's ticks.
    const found = readPlanSource(root);
    if (found !== undefined && found !== state.plan)
      run.warn(`the plan is as the loop last knew it. The file is kept as ${keepCopy(root, found)}`);
    store.update((each) => (each.seed = found));
  }
  store.update((each) => (each.leftovers = undefined));
}

async function takeInTurn(run: Run, leftover: Leftover, folder: string, until: number): Promise<void> {
  const { objects, tasks, root } = run;
  const [holds = '', key] = [leftover.trees[0], leftover.task];
  const work = key === null ? undefined : tasks.record(key).work;
  if (key === null || !work) return;
  // Those are second names for the ignored files, which the worker may have removed.
  const spares = privateFile(root, 'spares');
  if (folder === root && existsSync(spares))
    cpSync(spares, root, { recursive: true, force: false, verbatimSymlinks: true });
  const { tree: found } = await snapshotCheckout(
    { folder, env: objects.env },
    { without: (await run.context.secrets()).files },
  );
  const written = (await diffTrees(objects, holds, found)).filter(
    ({ path, to }) => isAbsent(to) || lstatSync(onDisk(folder, path)).mtimeMs <= until,
  );
  const [tree, files] = await Promise.all([
    applyDeltas(objects, work.tree, written),
    applyDeltas(objects, holds, written),
  ]);
  run.store.together(() => {
    tasks.noteWork(key, { ...work, tree });
    Object.assign(leftover, { trees: [files], in_turn: false });
  });
}

/** Takes a task's work out of the user's files, once it is on a branch. Whatever they have changed since stays. */
async function clearCheckout(run: Run, { task, trees }: Leftover): Promise<void> {
  const { root, objects, state } = run;
  const { commit, branch, tree } = state.checkout;
  if (task === null || commit === null || state.landing) return;
  await keepOnBranch(run, task);
  const head = await readHead(root);
  if (head.branch !== branch || head.commit === null) return;
  const committers = await git(root, ['log', '--no-show-signature', '--format=%cn', `${commit}..${head.commit}`]);
  if (head.commit !== commit && !/^(?:Polaris worker\n?)+$/.test(committers)) return;
  await swapRef(root, branch === null ? 'HEAD' : `refs/heads/${branch}`, head.commit, commit);
  for (const files of trees) {
    const work = await diffTrees(objects, tree, files);
    const staged = (await stagedDeltas(root, commit)).filter(({ path, to }) =>
      work.some((each) => each.path === path && each.to === to),
    );
    await stage(root, reversed(staged));
    await moveFiles(objects, reversed(work), 'free');
  }
}
