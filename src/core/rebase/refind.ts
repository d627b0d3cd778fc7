import { filesAt } from '../loop/branch/follow.ts';
import type { Run } from '../loop/run/run.ts';
import type { TaskRecord } from '../loop/task/record.ts';
import { findTask } from '../plan/plan.ts';
import { commitOf, findMoved, withCommits } from './moved.ts';

/** Once the loop's branch has been rewritten, finds its commits again, and so where its work begins. */
export async function refindCommits(run: Run): Promise<void> {
  const { root, state, tasks } = run;
  const { present, moved } = await findMoved(root, state, tasks.plan, state.checkout.commit);
  if (moved.size === 0) return;

  const records = withCommits(state.tasks, moved);
  const firstOf = (some: readonly TaskRecord[]) =>
    present.findLast(({ id }) => some.some((record) => commitOf(record) === id));
  const unreviewed = records.filter(({ key }) => !state.reviewed?.includes(key));
  const baseOf = async (phase?: string) => {
    const first = firstOf(unreviewed.filter(({ key }) => !phase || findTask(tasks.plan, key)?.phase === phase));
    return first ? filesAt(run, first.parent) : state.checkout.tree;
  };
  const origin = await baseOf();
  const phases = await Promise.all(state.phases.map(async (each) => ({ ...each, base: await baseOf(each.label) })));
  const started_from = firstOf(records)?.parent ?? null;
  run.store.update((each) => Object.assign(each, { origin, phases, started_from, tasks: records }));
}
