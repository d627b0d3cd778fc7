import { PLAN_FILE } from '../config/locations.ts';
import { InputError } from '../errors.ts';
import { assertPlannable, assertReplaceable } from '../plan/draft.ts';
import { readPlan, readPlanSource } from '../plan/file.ts';
import { assertWorkable, openPhases, type Plan } from '../plan/plan.ts';
import type { Workspace } from '../workspace.ts';
import { applyLimits } from './limits.ts';
import type { LoopOptions } from './options.ts';
import { createState, projectSettings } from './state/create.ts';
import { DamagedState, loadState } from './state/file.ts';
import type { LoopState } from './state/schema.ts';

export interface ChosenState {
  state: LoopState;
  resumed: boolean;
  /** The loop that this one takes the place of. */
  superseded: LoopState | undefined;
}

type Wishes = Pick<LoopOptions, 'task' | 'replace' | 'restart' | 'limits' | 'promise' | 'allow'>;

/** Decides whether this is the last loop going on or a new one, and with which plan and limits. It writes nothing. */
export async function chooseState(workspace: Workspace, wishes: Wishes): Promise<ChosenState> {
  const last = lastState(workspace.root, wishes);
  const resumed = last !== undefined && continues(workspace.root, last, wishes);
  const state = resumed ? last : await newState(workspace, last, wishes);
  // After a crash the file may hold a worker's edits. After a clean end, any edits are a person's.
  if (resumed && !state.active && state.plan !== undefined) state.plan = workablePlan(workspace.root).source;
  // Settings are fixed from the first turn on. Until then a person can still mend them.
  if (resumed && state.iteration === 0 && !state.active) {
    const project = await projectSettings(workspace);
    const hasNewChecks = JSON.stringify(project.gate.checks) !== JSON.stringify(state.project.gate.checks);
    if (hasNewChecks) state.baseline = undefined;
    if (hasNewChecks || project.config !== state.project.config) state.project = project;
  }

  applyLimits(state, wishes.limits);
  state.completion_promise = wishes.promise ?? state.completion_promise;
  const allowed = [...state.project.gate.allow, ...wishes.allow].map((each) => [JSON.stringify(each), each] as const);
  state.project.gate.allow = [...new Map(allowed).values()];
  return { state, resumed, superseded: resumed ? undefined : last };
}

function lastState(root: string, { restart }: Wishes): LoopState | undefined {
  try {
    return loadState(root);
  } catch (error) {
    if (restart && error instanceof DamagedState) return undefined;
    throw error;
  }
}

function continues(root: string, last: LoopState, { task, replace, restart }: Wishes): boolean {
  if (restart || (task !== undefined && task !== last.task)) return false;
  if (last.active) return true;
  if (last.plan === undefined) return task !== undefined || readPlanSource(root) === undefined;
  if (replace && task !== undefined) return false;
  // The same command after the end is not a reason to do it all again.
  const plan = readPlan(root);
  return plan !== undefined && (!last.finished || openPhases(plan).length === 0);
}

async function newState(
  workspace: Workspace,
  last: LoopState | undefined,
  { task, replace }: Wishes,
): Promise<LoopState> {
  const needsPlan = task !== undefined && (replace || task !== last?.task || !hasOpenPlan(workspace.root));
  if (needsPlan) assertPlannable(task);
  if (needsPlan && !replace) assertReplaceable(workspace.root);
  const plan = needsPlan ? undefined : workablePlan(workspace.root).source;
  return { ...(await createState(workspace, task)), plan };
}

function hasOpenPlan(root: string): boolean {
  const plan = readPlan(root);
  return plan !== undefined && openPhases(plan).length > 0;
}

function workablePlan(root: string): Plan {
  const plan = readPlan(root);
  if (!plan)
    throw new InputError(
      `there is no ${PLAN_FILE} to go on with in ${root}`,
      'Give the loop a task: polaris-loop "TASK"',
    );
  assertWorkable(plan);
  return plan;
}
