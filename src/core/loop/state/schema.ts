import * as z from 'zod/mini';
import { TASK_TYPES } from '../../config/vocabulary.ts';
import { checkResultSchema } from '../../qa/checks/result.ts';
import { gateSettingsSchema } from '../../qa/settings.ts';

export const STATE_VERSION = 1;

const whole = z.int().check(z.gte(0));
const tally = z.record(z.string(), whole);
const objectId = z.string().check(z.regex(/^[0-9a-f]{40,64}$/));

/** A git tree of a checkout's files, without the plan. */
const tree = objectId;

/** What tells progress from going round in circles. */
const progress = z.object({
  /** Fingerprints of the latest trees and failures. */
  seen: z.array(z.string()),
  /** Each agent's fruitless turns in a row. */
  strikes: tally,
});
export type Progress = z.output<typeof progress>;

/** A worker's word that its task is done, which the gate has yet to test. */
const claim = z.object({
  agent: z.string(),
  model: z.optional(z.string()),
  task_type: z.enum(TASK_TYPES),
  turn: whole,
  subject: z.optional(z.string()),
  /** Why the task needs no change, if the worker says that. */
  no_change: z.optional(z.string()),
});
export type Claim = z.output<typeof claim>;

/** A task that has been begun. */
const attempt = z.object({
  id: whole,
  key: z.string(),
  in_worktree: z.boolean(),
  /** The main checkout's accepted tree that the work builds on. */
  origin: tree,
  /** Where the work started from. In a worktree that is `origin` and whatever its set-up added. */
  base: tree,
  /** The work so far. */
  tree,
  /** The worktree exists and has been set up. */
  ready: z.boolean(),
  /** The worktree's files are being moved to `tree`, on a new base. */
  moving: z.boolean(),
  /** The work is committed, and only its worktree is left to remove. */
  landed: z.boolean(),
  /** How the checks do without this work or, once it has passed, with it. */
  baseline: z.array(checkResultSchema),
  claim: z.optional(claim),
  feedback: z.optional(z.string()),
  conflicts: z.array(z.string()),
  progress,
});
export type Attempt = z.output<typeof attempt>;

/** A phase that has been begun. */
const phase = z.object({
  number: z.number(),
  base: tree,
  /** The agents whose work is in it, the latest last. */
  authors: z.array(z.string()),
  /** The tasks that the loop has ticked. Their own checks run again before the review. */
  ticked: z.array(z.string()),
  progress,
});
export type PhaseRecord = z.output<typeof phase>;

export const stateSchema = z.object({
  version: z.literal(STATE_VERSION),
  /** True from a start to a clean end. If no loop is running, the last one crashed. */
  active: z.boolean(),
  iteration: whole,
  max_iterations: whole,
  task: z.nullable(z.string()),
  completion_promise: z.string(),
  started_at: z.iso.datetime(),
  started_from: z.nullable(objectId),
  updated_at: z.iso.datetime(),
  id: z.string().check(z.regex(/^\w+$/)),
  finished: z.boolean(),
  /** Why it last ended before it had finished. */
  stop_reason: z.optional(z.string()),
  polaris: z.object({
    last_reindex_iteration: whole,
    current_drift: z.number(),
    tool_usage: tally,
    delegation_history: z.array(z.object({ model: z.string(), task: z.string(), iteration: whole })),
  }),
  limits: z.object({
    max_time_ms: z.optional(whole),
    max_tokens: z.optional(whole),
    max_cost_usd: z.optional(z.number()),
    max_wait_ms: whole,
    timeout_ms: whole,
    silence_ms: whole,
  }),
  spent: z.object({
    time_ms: whole,
    tokens: whole,
    /** Some of the tokens are estimates. */
    estimated: z.boolean(),
    cost_usd: z.number(),
    /** Calls whose price is unknown, and so not in `cost_usd`. */
    unpriced_calls: whole,
    turns: tally,
    attempts: whole,
    commits: whole,
  }),
  checkout: z.object({
    branch: z.nullable(z.string()),
    commit: z.nullable(objectId),
    /** What has been accepted: the checkout's files without any unfinished work. */
    tree,
  }),
  /** The project's settings as they were before any worker ran. */
  project: z.object({ config: z.optional(z.string()), gate: gateSettingsSchema, setup: z.optional(z.string()) }),
  /** How the checks last did on accepted work. */
  baseline: z.optional(z.array(checkResultSchema)),
  /** Files that the checks write, and that git does not ignore. */
  by_products: z.optional(z.array(z.string())),
  phases: z.array(phase),
  attempts: z.array(attempt),
  /** Something that may leave files behind, but has no right to, is running in the main checkout at this tree. */
  observing: z.optional(tree),
  /** The attempt whose commit is being made. */
  landing: z.optional(whole),
  /** The message of an approval that has yet to be committed. */
  approving: z.optional(z.string()),
  /** The last commit's subject was in the `type: …` convention, so a hook may insist on it. */
  conventional: z.boolean(),
  /** The plan as the loop trusts it. There is none until the task has been planned. */
  plan: z.optional(z.string()),
});
export type LoopState = z.output<typeof stateSchema>;
