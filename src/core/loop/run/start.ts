import { switchBranch } from '../../checkout/switch.ts';
import { misnamedConfigs } from '../../config/load.ts';
import { PLAN_FILE, PROJECT_CONFIG, STATE_FOLDER } from '../../config/locations.ts';
import { InputError } from '../../errors.ts';
import { branchTip, checkoutOf, operationUnderWay, readHead, uncommittedPaths } from '../../git/repository.ts';
import { git, GitError, gitMaybe } from '../../git/git.ts';
import { withPlanLock } from '../../plan/file.ts';
import { allTasks, isOpen } from '../../plan/plan.ts';
import { NoChecks } from '../../qa/settings.ts';
import { routeStage } from '../../routing/stage.ts';
import { assertSandbox } from '../../sandbox/available.ts';
import { listSome } from '../../text/units.ts';
import type { Context } from '../../context.ts';
import { ownBranch } from '../branch/unfinished.ts';
import type { LoopOptions } from '../options.ts';
import { chooseState } from '../state/choose.ts';
import { projectSettings } from '../state/create.ts';
import { isTiedToBranch, mergeUsersPlan } from '../state/own-branch.ts';
import type { LoopState } from '../state/schema.ts';
import { workersOf } from '../turn/workers.ts';
import { openPanes } from './panes.ts';
import { closeSuperseded, resume } from './resume.ts';
import { Run } from './run.ts';

/** Makes sure that the loop can do its job, and picks up where the last run ended. */
export async function startRun(context: Context, options: LoopOptions): Promise<Run> {
  const { root } = context;
  // A command that was editing the plan finishes first. Any later one finds the loop running, and asks it.
  await withPlanLock(root, () => undefined);
  const { state, resumed, superseded } = await chooseState(context, options);
  if (!resumed && options.worktree)
    await giveOwnBranch(root, state, options.branch ?? (await ownBranch(root, state.id)));
  const isInPlace = !state.own_branch;
  if (isInPlace) assertNoOperation(root);
  const uncommitted = await uncommittedIn(root, state);
  for (const agent of options.race ?? [options.agent]) workersOf(context, { ...options, agent });

  const run = await Run.open(context, options, state);
  for (const message of misnamedConfigs(context.config)) run.warn(message);
  if (run.isSandboxed && !run.launcher) await assertSandbox();
  await assertEquipped(run);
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
  if (uncommitted.length > 0 && !state.finished && (isInPlace || !resumed))
    run.warn(`the loop starts from HEAD, without your uncommitted ${listSome(uncommitted)}`);
  return run;
}

export function assertNoOperation(root: string): void {
  const operation = operationUnderWay(root);
  if (operation) throw new InputError(`a git ${operation} is under way`, 'Finish or abort it first.');
}

async function uncommittedIn(root: string, { checkout }: Readonly<LoopState>): Promise<string[]> {
  const paths = (await uncommittedPaths(root)).filter(
    (path) => path !== PLAN_FILE && !path.startsWith(`${STATE_FOLDER}/`),
  );
  if (checkout.commit !== null || paths.length === 0) return paths;
  throw new InputError(
    `the loop starts from HEAD, and no commit has ${listSome(paths)}`,
    'Make a first commit, then run the loop again.',
  );
}

async function assertEquipped({ context, root, state, store }: Run): Promise<void> {
  const tasks = allTasks(store.read().plan);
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
  if (await checkoutOf(root, branch))
    throw new InputError(`the branch ${branch} is checked out`, 'Name another branch.');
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
