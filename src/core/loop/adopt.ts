import { PLAN_FILE, STATE_FOLDER } from '../config/locations.ts';
import { InputError } from '../errors.ts';
import { readHead, uncommittedPaths } from '../git/checkout.ts';
import { treeOf } from '../git/snapshot.ts';
import { mergeTrees } from '../git/trees.ts';
import { listSome } from '../text/units.ts';
import { WORK_ONLY, snapshot } from './files.ts';
import type { Run } from './run.ts';
import type { Attempt } from './state/schema.ts';

/** The loop commits all that it finds changed, so it must begin with nothing of the user's there. */
export async function assertClean(root: string): Promise<void> {
  const isOwn = (path: string) => path === PLAN_FILE || path.startsWith(`${STATE_FOLDER}/`);
  const dirty = (await uncommittedPaths(root)).filter((path) => !isOwn(path));
  if (dirty.length === 0) return;
  throw new InputError(
    `there are uncommitted changes: ${listSome(dirty)}`,
    'Commit them, stash them (git stash -u) or have git ignore them, then run the loop again.',
  );
}

/** Takes in what a person has committed to a checkout that holds no unfinished work. */
export async function adoptCheckout(run: Run): Promise<void> {
  const { state, root } = run;
  const [head, tree] = await Promise.all([readHead(root), snapshot(root)]);
  if (tree !== state.checkout.tree) {
    await assertClean(root);
    await moveBases(run, state.checkout.tree, tree);
    state.baseline = undefined;
  }
  state.checkout = { ...head, tree };
}

/** The same, for a checkout where a task's unfinished work lies. Edits to that work are gated with it. */
export async function adoptAround(run: Run, attempt: Attempt, crashed: boolean): Promise<void> {
  const { state, root } = run;
  const head = await readHead(root);
  const before = state.checkout.commit;
  // After a crash, new commits may be the worker's, so they stay part of what is judged.
  if (!crashed && before && head.commit && head.commit !== before) {
    const [from, to] = await Promise.all([treeOf(root, before, WORK_ONLY), treeOf(root, head.commit, WORK_ONLY)]);
    const base = await moved(root, attempt.base, from, to);
    await moveBases(run, from, to);
    state.checkout.tree = attempt.origin = attempt.base = base;
  }
  state.checkout = { ...state.checkout, ...head };
  attempt.tree = await snapshot(root);
}

/** A person's changes are not the phase's work, so the guard and the reviewer are not shown them. */
async function moveBases({ root, state }: Run, from: string, to: string): Promise<void> {
  const bases = await Promise.all(state.phases.map(({ base }) => moved(root, base, from, to)));
  for (const [index, phase] of state.phases.entries()) phase.base = bases[index] ?? phase.base;
}

async function moved(root: string, base: string, from: string, to: string): Promise<string> {
  const { tree, conflicts } = await mergeTrees(root, from, base, to);
  return conflicts.length > 0 ? base : tree;
}
