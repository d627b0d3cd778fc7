import * as z from 'zod/mini';
import { parsePlan } from '../../plan/parse.ts';
import { allTasks, phaseNumber, type Plan } from '../../plan/plan.ts';
import { claimSchema, newRecord, progressSchema, type TaskRecord, tree, whole } from '../task/record.ts';
import { withMark } from '../task/records.ts';
import { lastingKeys } from './schema.ts';
import type { Version2 } from './version-2.ts';

const attemptSchema = z.object({
  id: whole,
  key: z.string(),
  in_worktree: z.boolean(),
  base: tree,
  tree,
  ready: z.boolean(),
  moving: z.boolean(),
  landed: z.boolean(),
  claim: z.optional(z.extend(claimSchema, { subject: z.optional(z.string()) })),
  feedback: z.optional(z.string()),
  conflicts: z.array(z.string()),
  progress: progressSchema,
});

export const version1Schema = z.object({
  version: z.literal(1),
  ...lastingKeys,
  phases: z.array(
    z.object({
      number: z.number(),
      base: tree,
      authors: z.array(z.string()),
      ticked: z.array(z.string()),
      progress: progressSchema,
    }),
  ),
  attempts: z.array(attemptSchema),
  observing: z.optional(tree),
  landing: z.optional(whole),
  approving: z.optional(z.string()),
});
type Version1 = z.output<typeof version1Schema>;
type OldAttempt = Version1['attempts'][number];

/** Version 1 knew a phase by its number, which is not always its label: 3.10 was 3.1. */
export function labelFromNumber(plan: Plan, number: number): string {
  return plan.phases.find((phase) => phaseNumber(phase) === number)?.label ?? String(number);
}

export function keyFromVersion1(plan: Plan, key: string): string {
  const named = allTasks(plan).find(
    (task) => task.key.replace(task.phase, String(phaseNumber({ label: task.phase }))) === key,
  );
  return named?.key ?? key;
}

export function fromVersion1({ attempts: all, phases, observing, landing, approving, ...state }: Version1): Version2 {
  const plan = parsePlan(state.plan ?? '');
  const attempts = all.map((attempt) => ({ ...attempt, key: keyFromVersion1(plan, attempt.key) }));
  const inPlace = attempts.find(({ in_worktree }) => !in_worktree);
  const ticked = phases.flatMap((phase) => phase.ticked).map((key) => keyFromVersion1(plan, key));
  // Its tick came before its commit, which may not have been made.
  const unsettled = attempts.find(({ id }) => id === landing);
  const [, approved, reviewer = ''] = /phase ([\d.]+)[^]*Polaris-Reviewer: (.*)/.exec(approving ?? '') ?? [];
  const isInTurn = state.active && inPlace !== undefined && !inPlace.claim;
  return {
    ...state,
    version: 2,
    plan: unsettled ? withMark(plan, unsettled.key, 'in_progress').source : state.plan,
    home: {
      worktree: null,
      task: inPlace?.key ?? null,
      holds: observing ?? inPlace?.tree ?? state.checkout.tree,
      activity: observing ? 'checks' : isInTurn ? 'turn' : 'idle',
    },
    worktrees: attempts.filter(({ in_worktree }) => in_worktree).map((attempt) => worktreeOf(attempt, state.id)),
    approvals: approved ? [{ label: labelFromNumber(plan, Number(approved)), reviewer }] : [],
    phases: phases.map(({ number, base, authors, progress }) => ({
      label: labelFromNumber(plan, number),
      base,
      authors,
      progress,
    })),
    tasks: [
      ...ticked.map((key): TaskRecord => ({ ...newRecord(key), state: { status: 'done' } })),
      ...attempts.filter(({ landed }) => !landed).map((attempt) => recordOf(attempt, state)),
    ],
  };
}

function worktreeOf(
  { id, key, tree: holds, ready, moving, landed, claim }: OldAttempt,
  loop: string,
): Version2['home'] {
  const activity = !ready || moving || landed ? 'opening' : claim ? 'checks' : 'turn';
  return { worktree: `${loop}-${id}`, task: landed ? null : key, holds, activity };
}

function recordOf(attempt: OldAttempt, { id, checkout }: Pick<Version1, 'id' | 'checkout'>): TaskRecord {
  const { key, claim, feedback, progress, base, conflicts } = attempt;
  return {
    ...newRecord(key),
    state: claim ? { status: 'claimed', claim } : { status: 'working' },
    work: { commit: checkout.commit, base, tree: attempt.tree, conflicts },
    branch: attempt.in_worktree ? `polaris/${id}-${attempt.id}` : undefined,
    setback: feedback === undefined ? undefined : { feedback, allow: [] },
    subject: claim?.subject,
    progress,
  };
}
