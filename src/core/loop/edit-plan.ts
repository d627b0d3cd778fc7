import { rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { PLAN_FILE } from '../config/locations.ts';
import { InputError } from '../errors.ts';
import { keepCopy, readPlanSource, withPlanLock, writePlan } from '../plan/file.ts';
import type { Plan } from '../plan/plan.ts';
import { reconcile } from '../plan/reconcile.ts';
import type { Run } from './run.ts';

/**
 * Takes in tasks that were added to the file, undoes any other change to it, applies `change`, and saves the state.
 * Changes that `change` makes to the state are saved together with the plan's.
 */
export function editPlan(run: Run, change: (plan: Plan) => Plan = (plan) => plan): Promise<void> {
  return withPlanLock(run.root, () => {
    const found = sourceOrNothing(run.root);
    const trusted = reconcile(run.plan, found);
    if (found !== undefined && found !== trusted.source) {
      const copy = relative(run.root, keepCopy(run.root, found));
      run.warn(
        `only the loop may tick, approve or reword ${PLAN_FILE} while it runs. The edited version is in ${copy}`,
      );
    }
    const plan = change(trusted);
    run.state.plan = plan.source;
    run.save();
    if (plan.source !== found) writePlan(run.root, plan);
  });
}

/** Whatever a worker has put in the plan's place, if it is not a text file, is no plan. */
function sourceOrNothing(root: string): string | undefined {
  try {
    return readPlanSource(root);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    rmSync(join(root, PLAN_FILE), { recursive: true });
    return undefined;
  }
}
