import { misnamedConfigs } from '../../config/load.ts';
import { PLAN_FILE, STATE_FOLDER } from '../../config/locations.ts';
import type { Context } from '../../context.ts';
import { assertAll, InputError } from '../../errors.ts';
import { git, GitError } from '../../git/git.ts';
import { operationUnderWay, uncommittedPaths } from '../../git/repository.ts';
import { parsePlan } from '../../plan/parse.ts';
import { allTasks, isOpen } from '../../plan/plan.ts';
import { NoChecks } from '../../qa/settings.ts';
import { destinationOf } from '../../rebase/onto.ts';
import { configuredRoutes } from '../../routing/routes.ts';
import { routeStage } from '../../routing/stage.ts';
import { assertSandbox } from '../../sandbox/available.ts';
import { isSandboxed } from '../../sandbox/wanted.ts';
import { listSome } from '../../text/units.ts';
import type { LoopOptions } from '../options.ts';
import { isPackages } from '../../workspace/inventory.ts';
import type { LoopState } from '../state/schema.ts';
import { workersOf } from '../turn/workers.ts';

/** Throws every reason why a run could not do its job. Returns the user's uncommitted files, which it will not see. */
export async function assertReady(context: Context, options: LoopOptions, state: LoopState): Promise<string> {
  const { root } = context;
  for (const message of misnamedConfigs(context.config)) options.onEvent?.({ type: 'warning', message });
  const isSeen = (path: string) => path === PLAN_FILE || path.startsWith(`${STATE_FOLDER}/`) || isPackages(root, path);
  const uncommitted = listSome((await uncommittedPaths(root)).filter((path) => !isSeen(path)));
  await assertAll([
    () => state.own_branch || assertNoOperation(root),
    () => {
      if (state.checkout.commit !== null || !uncommitted) return;
      const advice = 'Make a first commit, then run the loop again.';
      throw new InputError(`the loop starts from HEAD, and no commit has ${uncommitted}`, advice);
    },
    () => options.onto !== undefined && destinationOf(root, state, options.onto),
    () => assertHasChecks(context, state),
    ...equipment(context, options),
  ]);
  return uncommitted;
}

/** What any run needs, whatever its plan. Each throws if that is missing. */
export function equipment(context: Context, options: LoopOptions): (() => unknown)[] {
  const isExamined = options.exam !== false && context.config.project.settings.loop?.exam !== false;
  const hasExamRoute = isExamined && configuredRoutes(context.config, 'exam').length > 0;
  return [
    ...(options.race ?? [options.agent]).map((agent) => () => workersOf(context, { ...options, agent })),
    () => isSandboxed(context, options) && options.on === undefined && assertSandbox(),
    // A route to something missing throws, which is better now than after the work is paid for.
    () => routeStage(context, 'review'),
    () => hasExamRoute && routeStage(context, 'exam'),
    () => assertIdentity(context.root),
  ];
}

export function assertNoOperation(root: string): void {
  const operation = operationUnderWay(root);
  if (operation) throw new InputError(`a git ${operation} is under way`, 'Finish or abort it first.');
}

function assertHasChecks(context: Context, { plan = '', project }: LoopState): void {
  const tasks = allTasks(parsePlan(plan));
  const hasOwn = (each: typeof tasks) => each.map(({ checks }) => checks.length > 0);
  const checksItself = hasOwn(tasks.filter(isOpen)).every(Boolean) && hasOwn(tasks).some(Boolean);
  if (project.gate.checks.length === 0 && !checksItself) throw new NoChecks(context);
}

async function assertIdentity(root: string): Promise<void> {
  await git(root, ['var', 'GIT_COMMITTER_IDENT']).catch((error: unknown) => {
    if (!(error instanceof GitError)) throw error;
    throw new InputError(
      'git does not know who commits here',
      'Set it: git config user.name NAME; git config user.email EMAIL',
    );
  });
}
