import { clearStaleLocks } from '../../checkout/index-lock.ts';
import { InputError } from '../../errors.ts';
import { gitMaybe } from '../../git/git.ts';
import { parsePlan } from '../../plan/parse.ts';
import { findTask } from '../../plan/plan.ts';
import { refindCommits } from '../../rebase/refind.ts';
import { recordCrash } from '../../store/history/turns.ts';
import { CheckoutTaken, filesAt, followBranch } from '../branch/follow.ts';
import { keepOnBranch, pinOf, pinTrees } from '../branch/unfinished.ts';
import { resumeLanding } from '../merge/commit.ts';
import { takeInLeftovers } from '../state/leftovers.ts';
import type { LoopState } from '../state/schema.ts';
import { alignWithPlan, orphansOf } from '../task/align.ts';
import { freshProgress } from '../task/progress.ts';
import { salvageTurns } from '../turn/output.ts';
import { SAVE_EVERY } from './pulse.ts';
import type { Run } from './run.ts';

/** Brings the loop's records into line with all that has happened since they were saved. */
export async function resume(run: Run): Promise<void> {
  await catchUp(run);
  run.store.edit(alignWithPlan);
  for (const { key } of orphansOf(run.store.read())) {
    await keepOrphan(run, key);
    run.store.update((state) => (state.tasks = state.tasks.filter((record) => record.key !== key)));
  }
}

/** Recovers from a crash, and takes in the user's commits. */
export async function catchUp(run: Run): Promise<void> {
  const { state, objects } = run;
  const hasCrashed = state.active;
  await recover(run);
  if (state.finished) {
    // A finished loop pins nothing, so git may have pruned its trees.
    await filesAt(run, state.checkout.commit);
    const hasOrigin =
      state.origin && (await gitMaybe(objects, ['rev-parse', '-q', '--verify', `${state.origin}^{tree}`]));
    if (!hasOrigin) run.store.update((each) => (each.origin = undefined));
  }
  try {
    await followBranch(run, !hasCrashed);
    await refindCommits(run);
  } catch (error) {
    if (!(error instanceof CheckoutTaken)) throw error;
    // The user has now been told, so the next run takes the checkout as it finds it.
    run.store.update((each) => Object.assign(each, { active: false, stop_reason: error.message }));
    throw new InputError(error.message, error.advice);
  }
}

/** Finishes what the last run was in the middle of. Its agents and checks are gone already, and each step can be repeated. */
async function recover(run: Run): Promise<void> {
  const { state, root } = run;
  const lastSeen = Date.parse(state.updated_at);
  if (state.active) {
    const branches = [state.checkout.branch, ...state.tasks.map(({ branch }) => branch)];
    const refs = branches.flatMap((branch) => (branch ? `refs/heads/${branch}` : []));
    await clearStaleLocks(root, [...refs, pinOf(state)], lastSeen + SAVE_EVERY);
    recordCrash(run.context.history(), state.id, lastSeen);
  }
  await takeInLeftovers(run);
  await salvageTurns(run);
  await resumeLanding(run);
  if (state.unannounced) run.warn(`as the last run ended, ${state.unannounced}`);
  run.store.tally((each) => (each.unannounced = undefined));
}

/** Clears away a loop that `next` takes the place of. A task that both plans have keeps its record, and its work. */
export async function closeSuperseded(last: Run, next: LoopState): Promise<void> {
  await takeInLeftovers(last);
  await salvageTurns(last);
  const plan = parsePlan(next.plan ?? '');
  for (const record of last.state.tasks) {
    if (!findTask(plan, record.key) || record.state.status === 'skipped') await keepOrphan(last, record.key);
    // What passed under the last loop's settings is judged anew.
    else next.tasks = [...next.tasks, { ...last.tasks.record(record.key), progress: freshProgress(), pass: undefined }];
  }
  await pinTrees(last, false);
}

async function keepOrphan(run: Run, key: string): Promise<void> {
  const branch = await keepOnBranch(run, key);
  if (branch) run.warn(`unmerged work on a task that is no longer open is kept on the branch ${branch}`);
}
