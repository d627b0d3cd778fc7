import { misnamedConfigs } from '../../config/load.ts';
import { PLAN_FILE, PROJECT_CONFIG, STATE_FOLDER } from '../../config/locations.ts';
import { InputError } from '../../errors.ts';
import { branchTip, isCheckedOut, operationUnderWay, readHead, uncommittedPaths } from '../../git/checkout.ts';
import { switchBranch } from '../../git/door/branch.ts';
import { git, GitError, gitMaybe } from '../../git/git.ts';
import { withPlanLock } from '../../plan/file.ts';
import { allTasks, isOpen } from '../../plan/plan.ts';
import { NoChecks } from '../../qa/settings.ts';
import { routeStage } from '../../routing/stage.ts';
import { assertSandbox } from '../../sandbox/available.ts';
import { listSome } from '../../text/units.ts';
import type { Context } from '../../context.ts';
import { Desks } from '../desk/desks.ts';
import { ownBranch } from '../desk/shelf.ts';
import type { LoopOptions } from '../options.ts';
import { chooseState } from '../state/choose.ts';
import { projectSettings } from '../state/create.ts';
import { isTiedToBranch } from '../state/own-branch.ts';
import type { LoopState } from '../state/schema.ts';
import { workersOf } from '../turn/workers.ts';
import { openPanes } from './panes.ts';
import { closeSuperseded, resume } from './resume.ts';
import { Run } from './run.ts';

/** Makes sure that the loop can do its job, and picks up where the last run ended. */
export async function startRun(context: Context, options: LoopOptions): Promise<{ run: Run; desks: Desks }> {
  const { root } = context;
  // A command that was editing the plan finishes first. Any later one finds the loop running, and asks it.
  await withPlanLock(root, () => undefined);
  const { state, resumed, isInherited, superseded } = await chooseState(context, options);
  if (!resumed && options.worktree)
    await giveOwnBranch(root, state, options.branch ?? (await ownBranch(root, state.id)));
  const isInPlace = state.home.worktree === null;
  if (isInPlace) assertNoOperation(root);
  if (isInPlace && !resumed) await assertClean(root, state);
  for (const agent of options.race ?? [options.agent]) workersOf(context, { ...options, agent });

  const run = new Run(context, options, state);
  const desks = new Desks(run);
  if (!isInPlace) run.personsBranch = (await readHead(root)).branch;
  for (const message of misnamedConfigs(context.config)) run.warn(message);
  if (run.sandbox && !run.launcher) await assertSandbox();
  await assertEquipped(run);
  if (options.tmux) run.panes = await openPanes(root, options.jobs);
  // Without its plan, the last loop can't write over the new one.
  if (superseded)
    await closeSuperseded(new Run(context, options, { ...superseded, plan: undefined, active: false }), state);
  if (resumed) await returnToBranch(run);
  if (isInherited) run.store.showPlan();
  if (isInPlace && options.worktree && !state.finished)
    run.warn(`you have checked out ${state.checkout.branch}, so the loop goes on here, and not in a worktree`);
  if (resumed && !state.finished && (await projectSettings(context)).config !== state.project.config) {
    run.warn(
      `${PROJECT_CONFIG} has changed, but a loop keeps the checks and limits that it began with. To use the new ones, add --restart`,
    );
  }
  if (options.branch && isInPlace && !resumed) await moveToBranch(run, options.branch);
  await resume(run, desks);
  if (options.branch && isInPlace && resumed) await moveToBranch(run, options.branch);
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
  for (const warning of run.board.plan.warnings) run.warnOnce(warning);
  return { run, desks };
}

export function assertNoOperation(root: string): void {
  const operation = operationUnderWay(root);
  if (operation) throw new InputError(`a git ${operation} is under way`, 'Finish or abort it first.');
}

async function assertClean(root: string, { checkout }: Readonly<LoopState>): Promise<void> {
  const isOwn = (path: string) => path === PLAN_FILE || path.startsWith(`${STATE_FOLDER}/`);
  const dirty = (await uncommittedPaths(root)).filter((path) => !isOwn(path));
  if (dirty.length === 0) return;
  throw new InputError(
    `there are uncommitted changes: ${listSome(dirty)}`,
    checkout.commit === null
      ? 'Make a first commit of them, then run the loop again.'
      : 'Commit them, stash them (git stash -u) or have git ignore them, then run the loop again. Or add --worktree.',
  );
}

async function assertEquipped({ context, root, state, board }: Run): Promise<void> {
  const tasks = allTasks(board.plan);
  const hasOwn = (each: typeof tasks) => each.map(({ checks }) => checks.length > 0);
  const checksItself = hasOwn(tasks.filter(isOpen)).every(Boolean) && hasOwn(tasks).some(Boolean);
  if (state.project.gate.checks.length === 0 && !checksItself) throw new NoChecks(context);
  // A route to something missing throws, which is better now than after the work is paid for.
  routeStage(context, 'review');
  context.history();
  await git(root, ['var', 'GIT_COMMITTER_IDENT']).catch((error: unknown) => {
    if (!(error instanceof GitError)) throw error;
    throw new InputError(
      'git does not know who commits here',
      'Set it: git config user.name NAME; git config user.email EMAIL',
    );
  });
}

async function giveOwnBranch(root: string, state: LoopState, branch: string): Promise<void> {
  if (state.checkout.commit === null)
    throw new InputError('--worktree needs a commit to begin at', 'Make the first one.');
  if (branch.startsWith('-') || (await gitMaybe(root, ['check-ref-format', `refs/heads/${branch}`])) === undefined)
    throw new InputError(`"${branch}" is not a valid branch name`, 'Name another branch.');
  await assertBranchIsFree(root, branch, state);
  if (await isCheckedOut(root, branch))
    throw new InputError(`the branch ${branch} is checked out`, 'Name another branch.');
  state.checkout.branch = branch;
  state.home = { ...state.home, worktree: state.id, activity: 'opening' };
}

async function assertBranchIsFree(root: string, branch: string, { checkout }: Readonly<LoopState>): Promise<boolean> {
  const tip = await branchTip(root, branch);
  if (!tip || tip === checkout.commit) return !tip;
  throw new InputError(`the branch ${branch} exists, at another commit`, 'Switch to it first, or name a new one.');
}

/** After a crash, it may have been a worker that left the branch. Recovery tells. */
async function returnToBranch({ root, state, options }: Run): Promise<void> {
  const { branch } = state.checkout;
  if (state.home.worktree !== null) {
    if (options.branch === undefined || options.branch === branch) return;
    throw new InputError(
      `this loop works on the branch ${branch}`,
      'Leave --branch out, or begin a new loop with --restart.',
    );
  }
  if (state.active || !branch || !isTiedToBranch(state) || (await readHead(root)).branch === branch) return;
  const advice = `Go back with git switch ${branch}, or begin a new loop here with --restart.`;
  if (options.branch !== branch) throw new InputError(`the unfinished loop was on the branch ${branch}`, advice);
  await switchBranch(root, branch, false);
}

async function moveToBranch({ root, state, store }: Run, branch: string): Promise<void> {
  if (state.checkout.branch === branch) return;
  await switchBranch(root, branch, await assertBranchIsFree(root, branch, state));
  store.update(({ checkout }) => (checkout.branch = branch));
}
