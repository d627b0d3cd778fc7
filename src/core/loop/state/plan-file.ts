import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../errors.ts';
import { gitFolder } from '../../git/folder.ts';
import { readPlanSource, writePlan } from '../../plan/file.ts';
import type { Plan } from '../../plan/plan.ts';
import type { LoopState } from './schema.ts';

/**
 * Writes the loop's plan to the user's Polaris.md, if the loop's branch is checked out. `seen` is what the file held when
 * it was last read or written, so an edit that has not been taken in yet is never written over. Returns whether it wrote.
 */
export function showPlan(root: string, { checkout, seed: seen }: Readonly<LoopState>, plan: Plan): boolean {
  // Asking git would mean an await, between a look at the file and its replacement.
  const branch =
    /^ref: refs\/heads\/(.*)/.exec(readFileSync(join(gitFolder(root) ?? root, 'HEAD'), 'utf8'))?.[1] ?? null;
  // With the reftable format, the file always names this.
  if (branch !== checkout.branch && branch !== '.invalid') return false;
  try {
    const found = readPlanSource(root);
    if (found === plan.source) return seen !== found;
    if (found !== undefined && found !== seen) return false;
  } catch (error) {
    // It may be an edit that was saved in another encoding.
    if (error instanceof InputError) return false;
    throw error;
  }
  writePlan(root, plan);
  return true;
}
