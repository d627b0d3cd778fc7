import { existsSync, lstatSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { PLAN_FILE, PROJECT_CONFIG } from '../config/locations.ts';
import { git, gitList, resolveCommit } from '../git/git.ts';
import { resetTree, snapshotTree } from '../git/snapshot.ts';
import { changedPaths, commitTree } from '../git/trees.ts';
import { hideToolFolders } from '../qa/checks/tool-folders.ts';
import { restoreHistory } from '../store/history.ts';
import { replaceFile } from '../store/replace-file.ts';
import { prepareStateFolder } from '../store/state-folder.ts';
import { listSome } from '../text/units.ts';
import type { Run } from './run.ts';

// The loop compares trees without the plan, since a tick is not work.
export const WORK_ONLY = { without: [PLAN_FILE] };

export const SET_ASIDE = 'refs/polaris/set-aside';

export function snapshot(folder: string): Promise<string> {
  return snapshotTree(folder, WORK_ONLY);
}

export function reset(folder: string, tree: string): Promise<string> {
  return resetTree(folder, tree, WORK_ONLY);
}

/** Puts the files back to `tree`. What was there instead is kept in a commit, in case it was a person's. */
export async function setAside(
  run: Run,
  folder: string,
  tree: string,
  when = "outside a worker's turn",
): Promise<void> {
  const found = await reset(folder, tree);
  if (found === tree) return;
  const before = await commitTree(run.root, tree, await resolveCommit(run.root, SET_ASIDE));
  const commit = await commitTree(run.root, found, before, 'Set aside');
  await git(run.root, ['update-ref', SET_ASIDE, commit]);
  const paths = await changedPaths(run.root, tree, found);
  const news = paths.filter((path) => !run.state.by_products?.includes(path));
  if (news.length === 0) return;
  run.warn(`${listSome(news)} changed ${when}, and was put back. To see it: git show ${commit.slice(0, 10)}`);
}

/** Workers run the checks and install things too, and what that leaves behind is not their work. */
export async function clearByProducts({ state }: Run, folder: string): Promise<void> {
  const tracked = await gitList(folder, ['ls-files', '-z']);
  await hideToolFolders(folder, tracked);
  const known = new Set(tracked);
  const left = state.by_products?.filter((path) => !known.has(path)) ?? [];
  for (const path of left) if (isFile(join(folder, path))) rmSync(join(folder, path));
}

function isFile(path: string): boolean {
  return existsSync(path) && !lstatSync(path).isDirectory();
}

/** Runs checks, a planner or a reviewer, and then undoes whatever they wrote, so that it can't pass for work. */
export async function observing<T>(run: Run, folder: string, tree: string, look: () => Promise<T>): Promise<T> {
  const inMainCheckout = folder === run.root;
  if (inMainCheckout) run.state.observing = tree;
  run.save();
  try {
    return await look();
  } finally {
    restoreStateFolder(run);
    await setAside(run, folder, tree);
    if (inMainCheckout) run.state.observing = undefined;
  }
}

/** Undoes a clean-up that took `.polaris/` with it. The state file is written back by the next save. */
export function restoreStateFolder({ root, workspace, state }: Run, folder = root): void {
  prepareStateFolder(root);
  restoreHistory(workspace.history());
  const config = join(folder, PROJECT_CONFIG);
  if (state.project.config !== undefined && !existsSync(config)) replaceFile(config, state.project.config);
}
