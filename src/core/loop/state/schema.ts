import * as z from 'zod/mini';
import { checkSummarySchema } from '../../qa/checks/result.ts';
import { owedTestSchema } from '../../qa/evidence/owed.ts';
import { evidenceSchema } from '../../qa/evidence/receipt.ts';
import { gateSettingsSchema } from '../../qa/settings.ts';
import { objectId, phaseRecordSchema, tally, taskRecordSchema, tree, whole } from '../task/record.ts';

export const STATE_VERSION = 3;

/** A folder in which an earlier format's loop worked. */
const leftover = z.object({
  /** The name of its git worktree. Null is for the user's checkout. */
  worktree: z.nullable(z.string().check(z.regex(/^\w[\w-]*$/))),
  task: z.nullable(z.string()),
  /** What its files were, or were on their way to. */
  trees: z.array(tree),
  in_turn: z.boolean(),
});
export type Leftover = z.output<typeof leftover>;

/** A commit that has been made, and that the branch is to move to. */
const landing = z.object({
  commit: objectId,
  subject: z.string(),
  tree,
  /** The task that it finishes or takes back. Without one it holds only the plan's marks. */
  task: z.optional(
    z.object({
      key: z.string(),
      is: z.enum(['done', 'undone']),
      evidence: z.optional(evidenceSchema),
      owes: z.optional(z.array(owedTestSchema)),
    }),
  ),
  /** How the checks do on it, if that is known. */
  baseline: z.optional(z.array(checkSummarySchema)),
  /** After a rebase: the new evidence of the tasks that an agent has had to mend. */
  receipts: z.optional(z.array(z.object({ key: z.string(), evidence: evidenceSchema }))),
  /** How many of the waiting approvals it records. */
  approvals: whole,
});
export type Landing = z.output<typeof landing>;

/** The keys that every version has had. */
export const lastingKeys = {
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
    /** Tasks that have been begun. */
    attempts: whole,
    commits: whole,
  }),
  /** The branch that the loop commits to, and what has been accepted there. */
  checkout: z.object({ branch: z.nullable(z.string()), commit: z.nullable(objectId), tree }),
  /** The project's settings as they were before any worker ran. */
  project: z.object({
    config: z.optional(z.string()),
    gate: gateSettingsSchema,
    setup: z.optional(z.string()),
    exam: z.optional(z.boolean()),
  }),
  /** How the checks do on accepted work, if that is known. */
  baseline: z.optional(z.array(checkSummarySchema)),
  /** Files that the checks write, and that git does not ignore. */
  by_products: z.optional(z.array(z.string())),
  /** The last commit's subject was in the `type: …` convention, so a hook may insist on it. */
  conventional: z.boolean(),
  /** The plan as the loop trusts it. There is none until the task has been planned. */
  plan: z.optional(z.string()),
};

export const stateSchema = z.object({
  version: z.literal(STATE_VERSION),
  ...lastingKeys,
  /** The files without the work that the last review is to see. */
  origin: z.optional(tree),
  /** The branch is the run's own, by --worktree, and the user has not checked it out since. */
  own_branch: z.optional(z.boolean()),
  /** The branch that --worktree made, and the ref that it is to be merged into. */
  branched: z.optional(z.object({ name: z.string(), from: z.nullable(z.string()) })),
  /** The keys of the tasks that a last review has passed. The next sees only what follows them. */
  reviewed: z.optional(z.array(z.string())),
  /** The task came through a pipe, so the planner may name no check. */
  is_piped: z.optional(z.boolean()),
  leftovers: z.optional(z.array(leftover)),
  /** The user's Polaris.md, as it was when the loop last read or wrote it. */
  seed: z.optional(z.string()),
  /** It began with --worktree, and the user has checked out its branch since. */
  taken_over: z.optional(z.boolean()),
  landing: z.optional(landing),
  /** Names a task's commit and its files, from when that is on the branch until the user has been told. */
  unannounced: z.optional(z.string()),
  /** Only a task that is proven is committed. */
  require_proof: z.optional(z.boolean()),
  /** Approvals that the next commit is to record. */
  approvals: z.array(z.object({ label: z.string(), reviewer: z.string() })),
  phases: z.readonly(z.array(phaseRecordSchema)),
  tasks: z.readonly(z.array(taskRecordSchema)),
});
export type LoopState = z.output<typeof stateSchema>;
