import * as z from 'zod/mini';
import { TASK_TYPES } from '../../config/vocabulary.ts';
import { checkSummarySchema } from '../../qa/checks/result.ts';
import { owedTestSchema } from '../../qa/evidence/owed.ts';
import { evidenceSchema } from '../../qa/evidence/receipt.ts';
import { examSchema } from '../../qa/exam/exam.ts';
import { gateSettingsSchema } from '../../qa/settings.ts';

export const whole = z.int().check(z.gte(0));
export const tally = z.record(z.string(), whole);
export const objectId = z.string().check(z.regex(/^[0-9a-f]{40,64}$/));

/** A git tree of a checkout's files, without the plan, since a tick is not work. */
export const tree = objectId;

/** What tells progress from going round in circles. */
export const progressSchema = z.object({
  /** Fingerprints of the latest trees and failures. */
  seen: z.array(z.string()),
  /** Each agent's fruitless turns in a row. */
  strikes: tally,
});
export type Progress = z.output<typeof progressSchema>;

/** A worker's word that its task is done, which the gate has yet to test. */
export const claimSchema = z.object({
  agent: z.string(),
  model: z.optional(z.string()),
  task_type: z.enum(TASK_TYPES),
  turn: whole,
  /** Why the task needs no change, if the worker says that. */
  no_change: z.optional(z.string()),
  /** Why the task's new tests are meant to fail, if the worker says that. */
  failing_first: z.optional(z.string()),
});
export type Claim = z.output<typeof claimSchema>;

/** A task's unfinished change: `tree` against `base`, which is what had been accepted at `commit`. */
const work = z.object({
  commit: z.nullable(objectId),
  base: tree,
  tree,
  /** Files that were given conflict markers. */
  conflicts: z.array(z.string()),
});
export type Work = z.output<typeof work>;

/** One turn on a task, as the next is told of it. */
const attempt = z.object({
  agent: z.string(),
  said: z.string(),
  changed: z.array(z.string()),
  failed: z.optional(z.string()),
  /** The files as it left them. */
  tree: z.optional(tree),
});
export type Attempt = z.output<typeof attempt>;

const block = z.object({
  status: z.literal('blocked'),
  cause: z.enum(['question', 'stuck', 'in_the_way']),
  reason: z.string(),
  /** Of the task's details at the time. A user who edits them has answered. */
  fingerprint: z.string(),
});
export type Block = z.output<typeof block>;

const receipt = z.object({
  status: z.literal('done'),
  /** The MCP tools make none. */
  commit: z.optional(objectId),
  /** As in `2 files, +5 -1`. */
  diff: z.optional(z.string()),
  /** Unless it is proven, a reviewer agreed. */
  evidence: z.optional(evidenceSchema),
  /** The tests that it wrote to fail first. */
  owes: z.optional(z.array(owedTestSchema)),
});
export type Receipt = Omit<z.output<typeof receipt>, 'status'>;

/** How a task's work has passed the gate. It is saved, so that neither a crash nor a wait costs a second review. */
const pass = z.object({
  /** Nothing else may be committed. */
  tree,
  claim: claimSchema,
  evidence: evidenceSchema,
  /** Those that it used, each with its reason. */
  allowances: z.array(z.string()),
  owes: z.optional(z.array(owedTestSchema)),
  checks: z.array(checkSummarySchema),
  /** Every check was run on that very tree, and passed. */
  is_whole: z.boolean(),
  /** A long suite is yet to be run. */
  is_narrow: z.optional(z.boolean()),
  /** Its commit, if that has been made and waits for the user's files. */
  commit: z.optional(objectId),
});
export type Pass = z.output<typeof pass>;

const taskState = z.discriminatedUnion('status', [
  z.object({ status: z.literal('open') }),
  z.object({ status: z.literal('working') }),
  z.object({ status: z.literal('claimed'), claim: claimSchema }),
  block,
  receipt,
  z.object({ status: z.literal('skipped'), undone_by: z.optional(objectId) }),
]);
export type TaskState = z.output<typeof taskState>;

/** What the gate demanded when work began. The loop fixes this once for all tasks, and the MCP tools for each. */
export const termsSchema = z.object({ settings: gateSettingsSchema, checks: z.array(z.string()) });
export type Terms = z.output<typeof termsSchema>;

/** A task that is under way waits for a launch, is being worked on, or waits to be committed. */
const whereabouts = z.enum(['queued', 'running', 'merging']);
export type Whereabouts = z.output<typeof whereabouts>;

export const taskRecordSchema = z.object({
  key: z.string(),
  state: taskState,
  work: z.optional(work),
  pass: z.optional(pass),
  /** Where its unfinished work was last kept for the user to see. */
  branch: z.optional(z.string()),
  branch_tip: z.optional(objectId),
  /** The latest ones. `turns` counts them all. */
  attempts: z.array(attempt),
  /** Why the last turn was not enough, and the allowances that would let through what the guard found in it. */
  setback: z.optional(z.object({ feedback: z.string(), allow: z.array(z.string()), is_free: z.optional(z.boolean()) })),
  whereabouts: z.optional(whereabouts),
  /** It is one agent's attempt at the task with this key. */
  races_for: z.optional(z.string()),
  /** Why its work was chosen over the other attempts. */
  race: z.optional(z.string()),
  asked_for_test: z.optional(z.boolean()),
  /** In a race, only the task's own record has it. */
  exam: z.optional(examSchema),
  /** The failing tests that reviewers have left for it, or upheld. */
  owes: z.optional(z.array(owedTestSchema)),
  /** What its workers have offered for its commit. */
  subject: z.optional(z.string()),
  explanation: z.optional(z.string()),
  /** It was made from a review's findings, of its phase or of the whole plan. */
  mends: z.optional(z.enum(['phase', 'plan'])),
  /** The keys of the tasks in whose files those findings are. */
  fixes: z.optional(z.array(z.string())),
  progress: progressSchema,
  spent: z.object({ turns: whole, tokens: whole, cost_usd: z.number(), unpriced_calls: whole }),
  terms: z.optional(termsSchema),
});
export type TaskRecord = Readonly<z.output<typeof taskRecordSchema>>;

/** A phase that has been begun. */
export const phaseRecordSchema = z.object({
  label: z.string(),
  /** The files without this phase's work. */
  base: tree,
  /** The agents whose work is in it, the latest last. */
  authors: z.array(z.string()),
  progress: progressSchema,
  terms: z.optional(termsSchema),
});
export type PhaseRecord = Readonly<z.output<typeof phaseRecordSchema>>;

export function newRecord(key: string): TaskRecord {
  return {
    key,
    state: { status: 'open' },
    attempts: [],
    progress: { seen: [], strikes: {} },
    spent: { turns: 0, tokens: 0, cost_usd: 0, unpriced_calls: 0 },
  };
}

/** How a task came to be done. A user who ticks one gives it no level. */
export function levelOf({ evidence }: Receipt): 'proven' | 'reviewed' | undefined {
  return evidence && (evidence.level === 'proven' ? 'proven' : 'reviewed');
}

export function isUnderWay({ state }: TaskRecord): boolean {
  return state.status === 'working' || state.status === 'claimed';
}

export function hasWork(record: TaskRecord): record is TaskRecord & { work: Work } {
  return record.work !== undefined && record.work.tree !== record.work.base;
}

/** The text of the task that a key names, for when the plan no longer has it. */
export function textOf(key: string): string {
  return key.split('/').slice(2).join('/');
}
