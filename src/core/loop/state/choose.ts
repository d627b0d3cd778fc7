import { PLAN_FILE } from '../../config/locations.ts';
import { InputError } from '../../errors.ts';
import { readHead } from '../../git/head.ts';
import { assertPlannable, assertReplaceable } from '../../plan/draft.ts';
import { conversionAdvice, readPlan, readPlanSource } from '../../plan/file.ts';
import { parsePlan } from '../../plan/parse.ts';
import { assertWorkable, openPhases, type Plan } from '../../plan/plan.ts';
import type { Context } from '../../context.ts';
import type { LoopOptions } from '../options.ts';
import { applyLimits } from '../run/limits.ts';
import { createState, projectSettings } from './create.ts';
import { loadState, readableState } from './file.ts';
import { isOnPlan, isTiedToBranch, mergeUsersPlan, noteTakeover } from './own-branch.ts';
import type { LoopState } from './schema.ts';

export interface ChosenState {
  state: LoopState;
  resumed: boolean;
  /** The loop that this one takes the place of. */
  superseded: LoopState | undefined;
}

type Request = Pick<
  LoopOptions,
  'task' | 'isPiped' | 'replace' | 'restart' | 'worktree' | 'limits' | 'promise' | 'allow'
>;

/** Decides whether this is the last loop going on or a new one, and with which plan and limits. It writes nothing. */
export async function chooseState(context: Context, request: Request): Promise<ChosenState> {
  const { root } = context;
  const last = request.restart ? readableState(root) : loadState(root);
  if (last) await noteTakeover(root, last);
  const resumed = last !== undefined && continues(root, last, request);
  const state = resumed ? last : await newState(context, last, request);
  if (resumed) await readUsersPlan(root, state, request);
  // Settings are fixed from the first turn on. Until then the user can still mend them.
  if (resumed && state.iteration === 0 && !state.active) {
    const project = await projectSettings(context);
    const hasNewChecks = JSON.stringify(project.gate.checks) !== JSON.stringify(state.project.gate.checks);
    if (hasNewChecks) state.baseline = undefined;
    if (hasNewChecks || project.config !== state.project.config) state.project = project;
  }
  // The gate does not depend on it, and a workspace may come to need it only after the first turn.
  if (resumed && !state.active) state.project.setup ??= context.config.project.settings.worktree?.setup;

  applyRequest(state, request);
  return { state, resumed, superseded: resumed ? undefined : last };
}

/** The limits, the promise and the allowances that the command line gives. */
export function applyRequest(state: LoopState, request: Request): void {
  applyLimits(state, request.limits);
  state.completion_promise = request.promise ?? state.completion_promise;
  const allowed = [...state.project.gate.allow, ...request.allow].map((each) => [JSON.stringify(each), each] as const);
  state.project.gate.allow = [...new Map(allowed).values()];
}

function continues(root: string, last: LoopState, { task, replace, restart }: Request): boolean {
  if (restart || (task !== undefined && task !== last.task)) return false;
  if (last.active) return true;
  if (last.plan === undefined) return task !== undefined || readPlanSource(root) === undefined;
  if (replace && task !== undefined) return false;
  const plan = readPlan(root);
  if (last.own_branch) return isOnPlan(last, plan);
  if (last.taken_over && !last.finished) return true;
  // The same command after the end is not a reason to do it all again.
  return plan !== undefined && (!last.finished || openPhases(plan).length === 0);
}

async function readUsersPlan(root: string, state: LoopState, { worktree }: Request): Promise<void> {
  if (state.plan === undefined) return;
  if (worktree && !state.own_branch && !state.finished && !state.taken_over)
    throw new InputError(
      'the unfinished loop commits to this checkout, and not to a branch of its own',
      'Leave --worktree out, or add --restart.',
    );
  // Another branch's file is no word to an unfinished loop.
  if (state.own_branch || !isTiedToBranch(state) || (await readHead(root)).branch === state.checkout.branch)
    mergeUsersPlan(root, state);
  assertWorkable(parsePlan(state.plan));
}

async function newState(context: Context, last: LoopState | undefined, request: Request): Promise<LoopState> {
  const { root } = context;
  const { task, replace, worktree } = request;
  const needsPlan = task !== undefined && (replace || task !== last?.task || !hasOpenPlan(root));
  if (needsPlan) assertPlannable(task);
  if (needsPlan && !replace && !worktree) assertReplaceable(root);
  const plan = needsPlan ? undefined : workablePlan(root).source;
  return { ...(await createState(context, task)), plan, seed: plan, is_piped: request.isPiped };
}

function hasOpenPlan(root: string): boolean {
  const plan = readPlan(root);
  return plan !== undefined && openPhases(plan).length > 0;
}

function workablePlan(root: string): Plan {
  const plan = readPlan(root);
  if (!plan) {
    throw new InputError(
      `there is no ${PLAN_FILE} to go on with in ${root}`,
      conversionAdvice(root) ?? 'Give the loop a task: polaris-loop "TASK"',
    );
  }
  assertWorkable(plan);
  return plan;
}
