import { PROJECT_CONFIG } from '../config/locations.ts';
import { InputError } from '../errors.ts';
import { readHead } from '../git/checkout.ts';
import { GitError, git, resolveCommit } from '../git/git.ts';
import { findTask, openPhases, openTasks } from '../plan/plan.ts';
import { NoChecks } from '../qa/settings.ts';
import { routeStage } from '../routing/stage.ts';
import { oneLine } from '../text/printable.ts';
import type { Workspace } from '../workspace.ts';
import { adoptAround, adoptCheckout, assertClean } from './adopt.ts';
import { endAttempt } from './attempt.ts';
import { chooseState } from './choose-state.ts';
import { commitApproval } from './land.ts';
import type { LoopOptions } from './options.ts';
import { withLastChance } from './progress.ts';
import { recoverFromCrash } from './recover.ts';
import { Run } from './run.ts';
import { projectSettings } from './state/create.ts';
import type { Attempt } from './state/schema.ts';
import { openPanes } from './team/panes.ts';
import { retireWorktree } from './team/worktree.ts';
import { workersOf } from './workers.ts';

/** Makes sure that the loop can do its job, and picks up where the last run ended. */
export async function startRun(workspace: Workspace, options: LoopOptions): Promise<Run> {
  const { state, resumed, superseded } = await chooseState(workspace, options);
  if (!resumed) await assertClean(workspace.root);
  const run = new Run(workspace, options, state, workersOf(workspace, options));
  try {
    await assertEquipped(run);
    if (options.tmux) run.panes = await openPanes(run.root, options.jobs);
    if (resumed) await resume(run);
    if (superseded) await retireAll(new Run(workspace, options, superseded, []));
    if (options.branch) await switchBranch(run, options.branch);
    Object.assign(state, { active: true, stop_reason: undefined });
    run.save();
  } catch (error) {
    run.close();
    throw error;
  }
  const { iteration, max_iterations } = state;
  run.emit({
    type: 'started',
    resumed,
    iteration,
    max_iterations,
    tokens: state.spent.tokens,
    tmux_session: run.panes?.session,
  });
  for (const warning of run.plan.warnings) run.warn(warning);
  return run;
}

async function assertEquipped({ workspace, root, state, plan }: Run): Promise<void> {
  const open = plan.phases.flatMap(openTasks);
  const checksItself = state.plan !== undefined && open.every(({ checks }) => checks.length > 0);
  const isChecked = checksItself && plan.phases.some(({ tasks }) => tasks.some(({ checks }) => checks.length > 0));
  if (state.project.gate.checks.length === 0 && !isChecked) throw new NoChecks(workspace);
  // A route to something missing throws, which is better now than after the work is paid for.
  routeStage(workspace, 'review');
  workspace.history();
  await git(root, ['var', 'GIT_COMMITTER_IDENT']).catch((error: unknown) => {
    if (!(error instanceof GitError)) throw error;
    throw new InputError(
      'git does not know who commits here',
      'Set it: git config user.name NAME; git config user.email EMAIL',
    );
  });
}

async function resume(run: Run): Promise<void> {
  const { state } = run;
  const crashed = state.active;
  await assertSameBranch(run);
  if (crashed) await recoverFromCrash(run);

  const inPlace = state.attempts.find((attempt) => !attempt.in_worktree);
  const hasWork = inPlace && (crashed || inPlace.tree !== inPlace.base);
  const key = inPlace && keyToGoOn(run, inPlace.key);
  if (inPlace && hasWork && key) {
    inPlace.key = key;
    await adoptAround(run, inPlace, crashed);
  } else {
    await adoptCheckout(run);
    if (inPlace && (key !== inPlace.key || inPlace.base !== state.checkout.tree)) endAttempt(run, inPlace);
  }
  await commitApproval(run);
  await retireAll(run, (attempt) => attempt.landed || findTask(run.plan, attempt.key)?.done !== false);

  if (!crashed)
    for (const record of [...state.attempts, ...state.phases]) record.progress = withLastChance(record.progress);
  if (!state.finished && (await projectSettings(run.workspace)).config !== state.project.config) {
    run.warn(
      `${PROJECT_CONFIG} has changed, but a loop keeps the checks and limits that it began with. To use the new ones, add --restart`,
    );
  }
}

/** A person often rewords the task that the loop stopped on. Its work then goes on under the next open task. */
function keyToGoOn({ plan }: Run, key: string): string | undefined {
  const task = findTask(plan, key);
  if (task) return task.done ? undefined : key;
  return openPhases(plan).flatMap(openTasks)[0]?.key;
}

async function assertSameBranch({ root, state, options }: Run): Promise<void> {
  const { branch } = state.checkout;
  const isUnderWay = !state.active && state.attempts.length + state.phases.length > 0;
  if (!isUnderWay || !branch || (await readHead(root)).branch === branch) return;
  const advice = `Go back with git switch ${branch}, or begin a new loop here with --restart.`;
  if (options.branch !== branch) throw new InputError(`the unfinished loop was on the branch ${branch}`, advice);
  await git(root, ['switch', '--quiet', branch], { hooks: true });
}

async function retireAll(run: Run, isOver: (attempt: Attempt) => boolean = () => true): Promise<void> {
  for (const attempt of run.state.attempts.filter((each) => each.in_worktree && isOver(each))) {
    const branch = await retireWorktree(run, attempt);
    if (branch) run.warn(`unmerged work on a task that is no longer open is kept on the branch ${branch}`);
  }
}

async function switchBranch(run: Run, branch: string): Promise<void> {
  const { root, state } = run;
  if ((await readHead(root)).branch === branch) return;
  const tip = await resolveCommit(root, `refs/heads/${branch}`);
  if (tip && tip !== state.checkout.commit) {
    throw new InputError(`the branch ${branch} exists, at another commit`, `Switch to it first, or name a new one.`);
  }
  await git(root, ['switch', '--quiet', ...(tip ? ['--end-of-options'] : ['--create']), branch], { hooks: true }).catch(
    (error: unknown) => {
      throw error instanceof GitError ? new InputError(oneLine(error.message), 'Name another branch.') : error;
    },
  );
  state.checkout.branch = branch;
}
