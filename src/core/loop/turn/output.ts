import { mergeTrees } from '../../git/trees.ts';
import type { Output } from '../../launch/host.ts';
import { withProposals } from '../../plan/reconcile.ts';
import { withoutLeaks } from '../../secrets/leaks.ts';
import { isSecretFile } from '../../secrets/names.ts';
import { listSome } from '../../text/units.ts';
import { filesAt } from '../branch/follow.ts';
import { workOf } from '../run/job.ts';
import type { Run } from '../run/run.ts';
import type { Setback } from '../task/tasks.ts';
import { FEEDBACK } from './prompt.ts';

/** How a host knows a task's turns. */
export function turnName({ state }: Run, key: string): string {
  return `${state.id} ${key}`;
}

/** Makes what a turn has left the task's work, however the turn ended. Returns why no commit could hold all of it. */
export async function takeOutput(
  run: Run,
  key: string,
  output: Output,
  shownPlan?: string,
): Promise<Setback | undefined> {
  const { objects, store, tasks } = run;
  const { clones, editedSubmodules } = output;
  const work = workOf({ run, key });
  // After a worker's `git checkout HEAD~`, what that commit lacks is no part of its work.
  const from = output.fork && output.fork !== work.commit ? await filesAt(run, output.fork) : work.base;
  const { tree: left, conflicts } = await mergeTrees(objects, from, output.tree, work.base);
  const secrets = await run.context.secrets();
  const { tree, leaks } = await withoutLeaks(objects, secrets, work.tree, left);
  store.together(() => {
    tasks.noteWork(key, { ...work, tree, conflicts: [...new Set([...work.conflicts, ...conflicts])] });
    if (shownPlan !== undefined && output.plan !== undefined && output.plan !== shownPlan)
      store.edit((records) => ({
        ...records,
        plan: withProposals(records.plan, shownPlan, secrets.mask(output.plan ?? '')),
      }));
  });

  if (leaks.length > 0)
    run.warnOnce(`a worker put one of your secrets into ${listSome(leaks)}, so that was left out of its work`);
  // A spare copy of a file of secrets is no part of any task.
  const lost = leaks.filter((path) => !isSecretFile(path));
  if (lost.length > 0) return { reason: `it put a secret into ${listSome(lost)}`, feedback: FEEDBACK.secret(lost) };
  if (clones.length > 0) return { reason: `it left a clone in ${listSome(clones)}`, feedback: FEEDBACK.clones(clones) };
  return editedSubmodules.length > 0
    ? { reason: 'it edited a submodule', feedback: FEEDBACK.submodule(editedSubmodules) }
    : undefined;
}

/** Does the same for the turns that a crash cut short. */
export function salvageTurns(run: Run): Promise<void> {
  return run.local.salvage(run.state.by_products, (name, from) => {
    const key = run.state.tasks.find((record) => turnName(run, record.key) === name && record.work?.tree === from)?.key;
    return key === undefined ? undefined : (output) => takeOutput(run, key, output);
  });
}
