import { keepDroppedInCrash } from '../../git/door/dropped.ts';
import { clearStaleLocks } from '../../git/door/index-lock.ts';
import { SET_ASIDE } from '../../git/door/keep.ts';
import { recordCrash } from '../../store/history/turns.ts';
import type { Desks } from '../desk/desks.ts';
import { restoreHistoryOf } from '../desk/restore.ts';
import { pinOf } from '../desk/shelf.ts';
import { hasWorktree } from '../desk/worktree.ts';
import { resumeLanding } from '../land/commit.ts';
import { holdersFolder } from '../state/places.ts';
import { timeOfCrash } from './pulse.ts';
import type { Run } from './run.ts';

/**
 * Finishes whatever the last run was in the middle of when it was killed.
 * Its agents and checks are gone already: each had a reaper. Every step here can be repeated.
 */
export async function recoverFromCrash(run: Run, desks: Desks): Promise<void> {
  const { state, root } = run;
  const { home } = desks;
  const crash = state.crashed_at ?? timeOfCrash(run);
  const lastSeen = Date.parse(state.updated_at);
  run.store.update((each) => (each.crashed_at = crash));
  const branches = [state.checkout.branch, ...state.tasks.map(({ branch }) => branch)];
  const refs = branches.flatMap((branch) => (branch ? `refs/heads/${branch}` : []));
  await clearStaleLocks(root, [...refs, SET_ASIDE, pinOf(state)], crash);
  restoreHistoryOf(run);
  recordCrash(run.context.history(), state.id, lastSeen);
  await keepDroppedInCrash(root, holdersFolder(root), run.warnOnce);

  for (const desk of desks.leftovers) {
    if (hasWorktree(desk)) await clearStaleLocks(desk.folder, [], Number.MAX_SAFE_INTEGER);
    await desks.close(desk);
  }
  if (home.folder !== root && desks.isHomeOpen) await clearStaleLocks(home.folder, [], crash);
  if (desks.isHomeOpen) await resumeLanding(home);
  if (state.unannounced) run.warn(`as the last run ended, ${state.unannounced}`);
  run.store.tally((each) => (each.unannounced = undefined));
  if (desks.isHomeOpen) await desks.settle(home, crash);
  // The plan's file may hold a worker's ticks, since no turn had ended to undo them.
  run.store.together(() => {
    run.store.edit();
    run.store.update((each) => (each.crashed_at = undefined));
  });
}
