import { PLAN_FILE } from '../../config/locations.ts';
import { InputError } from '../../errors.ts';
import { readHead } from '../../git/head.ts';
import { committedSource, originOf } from '../../plan/committed.ts';
import { setMarks } from '../../plan/edit.ts';
import { readPlan } from '../../plan/file.ts';
import { taskName } from '../../plan/naming.ts';
import { parsePlan } from '../../plan/parse.ts';
import { allTasks, assertWorkable, findPhase, findTask, isWorkable, type Plan } from '../../plan/plan.ts';
import { mergePlans, parseOrNothing } from '../../plan/reconcile.ts';
import type { Run } from '../run/run.ts';
import { alignWithPlan } from '../task/align.ts';

// No worker is among the user's files, so an edit of the plan there is the user's, and counts.

/** Takes in the user's edits of the plan, and then shows them the loop's. */
export async function syncPlan(run: Run): Promise<void> {
  await takeSavedEdits(run);
  run.store.showPlan();
}

/** Takes in what the user has saved in their Polaris.md, or returns why that can't be. */
export async function takeSavedEdits(run: Run): Promise<string | undefined> {
  const { root, state, store, tasks } = run;
  if (state.seed === undefined || state.plan === undefined) return undefined;
  try {
    const edited = readPlan(root);
    if (!edited || edited.source === state.seed) return undefined;
    const [head, committed] = await Promise.all([readHead(root), committedSource(root, state.checkout.commit)]);
    if (head.branch !== run.usersBranch) return 'it is on another branch than when this run began';
    if (edited.source === state.seed || edited.source !== readPlan(root)?.source) return undefined;
    // A stash changes the file too, and is no word to the loop.
    const isRestored = edited.source === committed && !state.own_branch;
    const seed = isRestored ? edited : parsePlan(state.seed);
    if (!isRestored) assertWorkable(edited);
    const lost = allTasks(tasks.plan).find(
      ({ key, mark }) => mark === 'done' && findTask(seed, key) && !findTask(edited, key),
    );
    if (lost) return `it no longer has ${taskName(lost)}, which is done`;
    return store.together(() => {
      const obstacle = takeEdit(run, seed, edited);
      if (!obstacle) store.update((each) => (each.seed = edited.source));
      return obstacle;
    });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return error.message;
  }
}

/** Takes in what the user's commits on the loop's branch, up to `commit`, have done to the plan. */
export async function takeCommittedEdits(run: Run, commit: string): Promise<void> {
  const { root, state } = run;
  const [before, after] = await Promise.all([
    committedSource(root, state.checkout.commit),
    committedSource(root, commit),
  ]);
  if (before === after || state.plan === undefined) return;
  const edited = parseOrNothing(after ?? '');
  const origin = edited && originOf(edited, parseOrNothing(before ?? ''), parsePlan(state.seed ?? state.plan));
  const obstacle = origin && isWorkable(edited) ? takeEdit(run, origin, edited) : "it can't be worked from";
  if (obstacle) run.warn(`your commit has changed ${PLAN_FILE}, but this run has not followed that: ${obstacle}`);
}

/** An edit of a task that is being worked on waits until that has ended. */
function takeEdit(run: Run, origin: Plan, edited: Plan): string | undefined {
  const { plan: before } = run.tasks;
  // An editor that has had the file open saves it with the marks of an earlier moment.
  const plan = setMarks(mergePlans(origin, before, edited), {
    task: ({ key }) => (run.tasks.record(key).state.status === 'done' ? 'done' : undefined),
    phase: ({ label }) => (findPhase(before, label)?.status === 'APPROVED' ? 'APPROVED' : undefined),
  });
  const isEdited = (key: string) => {
    const [was, is] = [findTask(before, key), findTask(plan, key)];
    const isStaleMark = was?.mark === 'in_progress' && is?.mark === 'open';
    return (was?.mark !== is?.mark && !isStaleMark) || was?.details.join('\n') !== is?.details.join('\n');
  };
  const disturbed = allTasks(before).find(({ key }) => run.atWork.has(key) && isEdited(key));
  if (disturbed) return `it changes ${taskName(disturbed)}, which is being worked on`;
  if (plan.source === before.source) return undefined;
  run.store.edit((records) => alignWithPlan({ ...records, plan }, isEdited));
  run.emit({ type: 'steered', message: `Your edit of ${PLAN_FILE} is taken.` });
  for (const warning of plan.warnings) run.warnOnce(warning);
  return undefined;
}
