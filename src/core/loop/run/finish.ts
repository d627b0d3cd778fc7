import { rmSync } from 'node:fs';
import { asExpected, type PolarisError } from '../../errors.ts';
import { dropBranch, keepOnBranch, pinTrees } from '../branch/unfinished.ts';
import { syncPlan } from '../steer/edits.ts';
import { hasWork } from '../task/record.ts';
import type { Run } from './run.ts';

/** Puts unfinished work where it is safe, and marks the end as clean. */
export async function finishRun(run: Run, error: PolarisError | undefined): Promise<void> {
  const ending = { finished: error === undefined, stop_reason: error?.message };
  try {
    await syncPlan(run);
    for (const record of run.state.tasks) await (hasWork(record) ? keepOnBranch : dropBranch)(run, record.key);
    await comeToRest(run, ending);
  } catch (failure) {
    // On a full disk the state stays as it was, and the next run recovers from it as from a crash.
    const expected = asExpected(run.signal.aborted ? run.signal.reason : failure);
    if (!expected || !error) throw failure;
    run.warn(`the end of this run could not be saved: ${expected.message}`);
    Object.assign(run.state, ending);
  }
}

/** A loop at rest has all that it needs in the user's repository, and no objects of its own. */
export async function comeToRest(run: Run, ending: { finished: boolean; stop_reason?: string }): Promise<void> {
  await pinTrees(run, !ending.finished);
  const active = run.state.landing !== undefined || run.pool.hasReserved();
  run.store.update((state) => Object.assign(state, ending, { active }));
  if (!active) rmSync(run.objects.path, { recursive: true, force: true });
}
