import { switchBranch } from '../../checkout/switch.ts';
import { PROJECT_CONFIG } from '../../config/locations.ts';
import { assertAll, InputError } from '../../errors.ts';
import { readHead } from '../../git/head.ts';
import { branchTip, checkoutOf } from '../../git/repository.ts';
import { gitMaybe } from '../../git/git.ts';
import { withPlanLock } from '../../plan/file.ts';
import type { Context } from '../../context.ts';
import { ownBranch } from '../branch/unfinished.ts';
import type { LoopOptions } from '../options.ts';
import { chooseState, type ChosenState } from '../state/choose.ts';
import { projectSettings } from '../state/create.ts';
import { isTiedToBranch, mergeUsersPlan } from '../state/own-branch.ts';
import type { LoopState } from '../state/schema.ts';
import { openPanes } from './panes.ts';
import { assertReady, equipment } from './ready.ts';
import { closeSuperseded, resume } from './resume.ts';
import { Run } from './run.ts';

/** Makes sure that the loop can do its job, and picks up where the last run ended. */
export async function startRun(context: Context, options: LoopOptions): Promise<Run> {
  const { root } = context;
  // A command that was editing the plan finishes first. Any later one finds the loop running, and asks it.
  await withPlanLock(root, () => undefined);
  const { state, resumed, superseded } = await choose(context, options).catch(async (error: unknown) => {
    await assertAll([() => Promise.reject(error), ...equipment(context, options)]);
    throw error;
  });
  const isInPlace = !state.own_branch;
  const uncommitted = await assertReady(context, options, state);
  context.history();

  const run = await Run.open(context, options, state);
  if (options.tmux) run.panes = await openPanes(root, options.jobs);
  if (superseded) await closeSuperseded(await Run.open(context, options, superseded), state);
  if (resumed) await returnToBranch(run);
  if (isInPlace && options.worktree && !state.finished)
    run.warn(`you have checked out ${state.checkout.branch}, so the loop goes on here`);
  if (resumed && !state.finished && (await projectSettings(context)).config !== state.project.config) {
    run.warn(
      `${PROJECT_CONFIG} has changed, but a loop keeps the checks and limits that it began with. To use the new ones, add --restart`,
    );
  }
  if (options.branch && isInPlace && !resumed) await moveToBranch(run, options.branch);
  await resume(run);
  if (options.branch && isInPlace && resumed) await moveToBranch(run, options.branch);
  run.usersBranch = (await readHead(root)).branch;
  run.store.update((each) =>
    Object.assign(each, {
      active: true,
      stop_reason: undefined,
      require_proof: options.requireProof || each.require_proof,
    }),
  );

  const { iteration, max_iterations, spent } = state;
  run.emit({
    type: 'started',
    resumed,
    iteration,
    max_iterations,
    tokens: spent.tokens,
    tmux_session: run.panes?.session,
  });
  for (const warning of run.tasks.plan.warnings) run.warnOnce(warning);
  if (uncommitted && !state.finished && (isInPlace || !resumed))
    run.warn(`the loop starts from HEAD, without your uncommitted ${uncommitted}`);
  return run;
}

async function choose(context: Context, options: LoopOptions): Promise<ChosenState> {
  const { root } = context;
  const chosen = await chooseState(context, options);
  const { state, resumed } = chosen;
  if (!resumed && options.worktree)
    await giveOwnBranch(root, state, options.branch ?? (await ownBranch(root, state.id)));
  return chosen;
}

async function giveOwnBranch(root: string, state: LoopState, branch: string): Promise<void> {
  if (state.checkout.commit === null)
    throw new InputError('--worktree needs a commit to begin at', 'Make the first one.');
  if (branch.startsWith('-') || (await gitMaybe(root, ['check-ref-format', `refs/heads/${branch}`])) === undefined)
    throw new InputError(`"${branch}" is not a valid branch name`, 'Name another branch.');
  await assertBranchIsFree(root, branch, state);
  if (await checkoutOf(root, branch))
    throw new InputError(`the branch ${branch} is checked out`, 'Name another branch.');
  state.branched = { name: branch, from: state.checkout.branch };
  state.checkout.branch = branch;
  state.own_branch = true;
}

async function assertBranchIsFree(root: string, branch: string, { checkout }: Readonly<LoopState>): Promise<boolean> {
  const tip = await branchTip(root, branch);
  if (!tip || tip === checkout.commit) return !tip;
  throw new InputError(`the branch ${branch} exists, at another commit`, 'Switch to it first, or name a new one.');
}

async function returnToBranch({ root, state, store, options }: Run): Promise<void> {
  const { branch } = state.checkout;
  if (state.own_branch) {
    if (options.branch === undefined || options.branch === branch) return;
    throw new InputError(
      `this loop works on the branch ${branch}`,
      'Leave --branch out, or begin a new loop with --restart.',
    );
  }
  if (!branch || !isTiedToBranch(state) || (await readHead(root)).branch === branch) return;
  const advice = `Go back with git switch ${branch}, or begin a new loop here with --restart.`;
  if (options.branch !== branch) throw new InputError(`the unfinished loop was on the branch ${branch}`, advice);
  await switchBranch(root, branch, false);
  store.update((each) => mergeUsersPlan(root, each));
}

async function moveToBranch({ root, state, store }: Run, branch: string): Promise<void> {
  if (state.checkout.branch === branch) return;
  await switchBranch(root, branch, await assertBranchIsFree(root, branch, state));
  store.update(({ checkout }) => (checkout.branch = branch));
}
