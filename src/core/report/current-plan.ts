import { readableState } from '../loop/state/file.ts';
import { loopsPlan } from '../loop/state/own-branch.ts';
import { readPlan } from '../plan/file.ts';
import type { Plan } from '../plan/plan.ts';

/** The loop's plan where that is ahead of the user's file, and else the file's. */
export async function readCurrentPlan(root: string): Promise<Plan | undefined> {
  return (await loopsPlan(root, readableState(root))) ?? readPlan(root);
}
