import { relative } from 'node:path';
import { PLAN_FILE } from '../config/locations.ts';
import { InputError } from '../errors.ts';
import { keepCopy, moveAside, readPlanSource, withPlanLock, writePlan } from '../plan/file.ts';
import type { Plan } from '../plan/plan.ts';
import { reconcile } from '../plan/reconcile.ts';
import type { Run } from './run.ts';

/**
 * Takes in tasks that were added to the file, undoes any other change to it, applies `change`, and saves the state.
 * Changes that `change` makes to the state are saved together with the plan's.
 */
export function editPlan(run: Run, change: (plan: Plan) => Plan = (plan) => plan): Promise<void> {
  return withPlanLock(run.root, () => {
    const found = sourceOrNothing(run);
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

/** What can't be read as text is no plan, but may be a person's edit that was saved in another encoding. */
function sourceOrNothing(run: Run): string | undefined {
  try {
    return readPlanSource(run.root);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    run.warn(
      `${error.message}, so it was put back. The edited version is in ${relative(run.root, moveAside(run.root))}`,
    );
    return undefined;
  }
}
