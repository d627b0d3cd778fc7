import { PLAN_FILE } from '../../config/locations.ts';
import { InputError } from '../../errors.ts';
import { assertPlannable, assertReplaceable } from '../../plan/draft.ts';
import { conversionAdvice, readPlan, readPlanSource } from '../../plan/file.ts';
import { parsePlan } from '../../plan/parse.ts';
import { assertWorkable, openPhases, type Plan } from '../../plan/plan.ts';
import type { Context } from '../../context.ts';
import type { LoopOptions } from '../options.ts';
import { applyLimits } from '../run/limits.ts';
import { createState, projectSettings } from './create.ts';
import { loadState, readableState } from './file.ts';
import { isOnPlan, leaveWorktreeIfTakenOver, mergePersonsPlan } from './own-branch.ts';
import type { LoopState } from './schema.ts';

export interface ChosenState {
  state: LoopState;
  resumed: boolean;
  /** The loop has just come into the person's checkout, whose file does not show its plan yet. */
  isInherited: boolean;
  /** The loop that this one takes the place of. */
  superseded: LoopState | undefined;
}

type Request = Pick<LoopOptions, 'task' | 'replace' | 'restart' | 'worktree' | 'limits' | 'promise' | 'allow'>;

/** Decides whether this is the last loop going on or a new one, and with which plan and limits. It writes nothing. */
export async function chooseState(context: Context, request: Request): Promise<ChosenState> {
  const { root } = context;
  const last = request.restart ? readableState(root) : loadState(root);
  const inherited = last && (await leaveWorktreeIfTakenOver(root, last));
  const resumed = last !== undefined && continues(root, last, request, inherited);
  const state = resumed ? last : await newState(context, last, request);
  if (resumed) readPersonsPlan(root, state, request, inherited);
  // Settings are fixed from the first turn on. Until then a person can still mend them.
  if (resumed && state.iteration === 0 && !state.active) {
    const project = await projectSettings(context);
    const hasNewChecks = JSON.stringify(project.gate.checks) !== JSON.stringify(state.project.gate.checks);
    if (hasNewChecks) state.baseline = undefined;
    if (hasNewChecks || project.config !== state.project.config) state.project = project;
  }
  // The gate does not depend on it, and a loop may come to need worktrees only after its first turn.
  if (resumed && !state.active) state.project.setup ??= context.config.project.settings.worktree?.setup;

  applyLimits(state, request.limits);
  state.completion_promise = request.promise ?? state.completion_promise;
  const allowed = [...state.project.gate.allow, ...request.allow].map((each) => [JSON.stringify(each), each] as const);
  state.project.gate.allow = [...new Map(allowed).values()];
  return { state, resumed, isInherited: resumed && inherited !== undefined, superseded: resumed ? undefined : last };
}

function continues(root: string, last: LoopState, { task, replace, restart }: Request, inherited?: Plan): boolean {
  if (restart || (task !== undefined && task !== last.task)) return false;
  if (last.active) return true;
  if (last.plan === undefined) return task !== undefined || readPlanSource(root) === undefined;
  if (replace && task !== undefined) return false;
  const plan = inherited ?? readPlan(root);
  if (last.home.worktree !== null) return isOnPlan(last, plan);
  // The same command after the end is not a reason to do it all again.
  return plan !== undefined && (!last.finished || openPhases(plan).length === 0);
}

function readPersonsPlan(root: string, state: LoopState, { worktree }: Request, inherited?: Plan): void {
  if (state.plan === undefined) return;
  if (state.home.worktree === null) {
    if (worktree && !state.finished && !state.taken_over) {
      throw new InputError(
        'the unfinished loop works in this checkout, and not in a worktree',
        'Leave --worktree out, or add --restart.',
      );
    }
    // After a crash the file may hold a worker's edits. After a clean end, any edits are a person's.
    if (!state.active) state.plan = workablePlan(root, inherited).source;
    return;
  }
  mergePersonsPlan(root, state);
  assertWorkable(parsePlan(state.plan));
}

async function newState(context: Context, last: LoopState | undefined, request: Request): Promise<LoopState> {
  const { root } = context;
  const { task, replace, worktree } = request;
  const needsPlan = task !== undefined && (replace || task !== last?.task || !hasOpenPlan(root));
  if (needsPlan) assertPlannable(task);
  if (needsPlan && !replace && !worktree) assertReplaceable(root);
  const plan = needsPlan ? undefined : workablePlan(root).source;
  return { ...(await createState(context, task)), plan, seed: worktree ? plan : undefined };
}

function hasOpenPlan(root: string): boolean {
  const plan = readPlan(root);
  return plan !== undefined && openPhases(plan).length > 0;
}

function workablePlan(root: string, plan = readPlan(root)): Plan {
  if (!plan) {
    throw new InputError(
      `there is no ${PLAN_FILE} to go on with in ${root}`,
      conversionAdvice(root) ?? 'Give the loop a task: polaris-loop "TASK"',
    );
  }
  assertWorkable(plan);
  return plan;
}
