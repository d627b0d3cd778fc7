import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { MAX_CONFIG_BYTES } from '../../config/load.ts';
import { PLAN_FILE, PROJECT_CONFIG } from '../../config/locations.ts';
import { withTopFile } from '../../git/deltas.ts';
import { readHead } from '../../git/head.ts';
import { resolveGateSettings } from '../../qa/settings.ts';
import { readBytes } from '../../text/files.ts';
import type { Context } from '../../context.ts';
import { applyLimits, DEFAULT_LIMITS } from '../run/limits.ts';
import { type LoopState, STATE_VERSION } from './schema.ts';

const DEFAULT_PROMISE = 'TASK_COMPLETE';

export async function projectSettings(context: Context): Promise<LoopState['project']> {
  return {
    config: readBytes(join(context.root, PROJECT_CONFIG), MAX_CONFIG_BYTES)?.toString(),
    gate: await resolveGateSettings(context),
    setup: context.config.project.settings.worktree?.setup,
    exam: context.config.project.settings.loop?.exam,
  };
}

/** The state of a loop that has done nothing yet. */
export async function createState(context: Context, task: string | undefined): Promise<LoopState> {
  const settings = context.config.project.settings.loop ?? {};
  const head = await readHead(context.root);
  const tree = await withTopFile(context.root, head.commit, PLAN_FILE);
  const now = new Date().toISOString();
  const state: LoopState = {
    version: STATE_VERSION,
    active: false,
    iteration: 0,
    max_iterations: DEFAULT_LIMITS.maxIterations,
    task: task ?? null,
    completion_promise: settings.completion_promise ?? DEFAULT_PROMISE,
    started_at: now,
    started_from: head.commit,
    updated_at: now,
    id: `${now.slice(0, 10).replaceAll('-', '')}_${randomBytes(3).toString('hex')}`,
    finished: false,
    polaris: { last_reindex_iteration: 0, current_drift: 0, tool_usage: {}, delegation_history: [] },
    limits: {
      max_wait_ms: DEFAULT_LIMITS.maxWait,
      timeout_ms: DEFAULT_LIMITS.timeout,
      silence_ms: DEFAULT_LIMITS.silence,
    },
    spent: {
      time_ms: 0,
      tokens: 0,
      estimated: false,
      cost_usd: 0,
      unpriced_calls: 0,
      turns: {},
      attempts: 0,
      commits: 0,
    },
    checkout: { ...head, tree },
    project: await projectSettings(context),
    conventional: false,
    origin: tree,
    approvals: [],
    phases: [],
    tasks: [],
  };
  applyLimits(state, {
    maxIterations: settings.max_iterations,
    maxTime: settings.max_time,
    maxTokens: settings.max_tokens,
    maxCost: settings.max_cost,
    maxWait: settings.max_wait,
    timeout: settings.timeout,
    silence: settings.silence,
  });
  return state;
}
