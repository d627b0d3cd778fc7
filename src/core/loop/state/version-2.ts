import * as z from 'zod/mini';
import { tree } from '../task/record.ts';
import { type LoopState, STATE_VERSION, stateSchema } from './schema.ts';

const folder = z.object({
  worktree: z.nullable(z.string().check(z.regex(/^\w[\w-]*$/))),
  task: z.nullable(z.string()),
  holds: tree,
  activity: z.enum(['idle', 'opening', 'turn', 'checks']),
  moving_to: z.optional(tree),
});

export const version2Schema = z.extend(stateSchema, {
  version: z.literal(2),
  home: folder,
  worktrees: z.array(folder),
});
export type Version2 = z.output<typeof version2Schema>;

/** Up to version 2, work was done in the user's checkout or in git worktrees, and some may still lie there. */
export function fromVersion2({ home, worktrees, ...state }: Version2): LoopState {
  const isInPlace = home.worktree === null;
  return {
    ...state,
    version: STATE_VERSION,
    own_branch: !isInPlace,
    // After a clean end the user's file was the plan.
    seed: isInPlace ? state.plan : state.seed,
    // It may have been measured among the user's ignored files.
    baseline: undefined,
    leftovers: [home, ...worktrees].map(({ worktree, task, holds, activity, moving_to }) => ({
      worktree,
      task,
      trees: moving_to ? [holds, moving_to] : [holds],
      in_turn: activity === 'turn',
    })),
  };
}
