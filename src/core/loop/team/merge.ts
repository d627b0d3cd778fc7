import { git } from '../../git/git.ts';
import { mergeTrees } from '../../git/trees.ts';
import { listSome } from '../../text/units.ts';
import { adoptCheckout } from '../adopt.ts';
import type { Setback } from '../attempt.ts';
import { measureBaseline } from '../baseline.ts';
import { reset } from '../files.ts';
import { failedGate } from '../judge.ts';
import { FEEDBACK } from '../prompt.ts';
import type { Run } from '../run.ts';
import type { Attempt } from '../state/schema.ts';
import type { Job } from './schedule.ts';
import { keepOnBranch } from './worktree.ts';

/**
 * Merges what has been committed meanwhile into the task's worktree, and gates the result there.
 * The main checkout only ever receives a tree that has passed.
 */
export async function catchUp(job: Job): Promise<Setback | undefined> {
  const { run, attempt, folder, worker } = job;
  await adoptCheckout(run);
  await measureBaseline(run);
  const { checkout, baseline = [] } = run.state;
  if (attempt.origin === checkout.tree) return undefined;

  run.emit({ type: 'step', worker, step: 'merging' });
  const moved = await mergeTrees(run.root, attempt.origin, attempt.base, checkout.tree);
  const base = moved.conflicts.length > 0 ? checkout.tree : moved.tree;
  const { tree, conflicts } = await mergeTrees(run.root, attempt.base, attempt.tree, base);
  if (conflicts.length > 0) await keepOnBranch(run, attempt);

  // A restart that finds `moving` finishes the move, so the files and the state can't end up on different bases.
  Object.assign(attempt, { origin: checkout.tree, base, tree, baseline, conflicts, moving: true });
  if (conflicts.length > 0) Object.assign(attempt, { claim: undefined, feedback: FEEDBACK.conflict(conflicts) });
  run.save();
  await finishMove(run, attempt, folder);

  if (conflicts.length > 0)
    return { reason: `it conflicts in ${listSome(conflicts)}`, feedback: FEEDBACK.conflict(conflicts) };
  const failure = await failedGate(job);
  return failure && { reason: `after the merge, ${failure.reason}`, feedback: FEEDBACK.merged(failure.feedback) };
}

export async function finishMove(run: Run, attempt: Attempt, folder: string): Promise<void> {
  await reset(folder, attempt.tree);
  const { commit } = run.state.checkout;
  // So that `git diff` shows the next agent this task's work alone.
  if (commit) await git(folder, ['reset', '--quiet', commit]);
  attempt.moving = false;
  run.save();
}

/** The main checkout with the task's work, but without what the worktree's set-up made. */
export async function landingTree({ root }: Run, { base, tree, origin }: Attempt): Promise<string> {
  const merged = await mergeTrees(root, base, tree, origin);
  // A file that the set-up made and the worker then edited is part of the work.
  return merged.conflicts.length > 0 ? tree : merged.tree;
}
