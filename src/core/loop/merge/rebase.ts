import { mergeTrees } from '../../git/trees.ts';
import { listSome } from '../../text/units.ts';
import { type Job, workOf } from '../run/job.ts';
import type { Setback } from '../task/tasks.ts';
import { FEEDBACK } from '../turn/prompt.ts';

function isBehind(job: Job, tree: string): boolean {
  const { commit, base } = workOf(job);
  return commit !== job.run.state.checkout.commit || base !== tree;
}

/** Lays a task's work on `base`, which is what has been accepted by now or is about to be. A conflict is for its worker. */
export async function rebaseWork(job: Job, base = job.run.state.checkout.tree): Promise<Setback | undefined> {
  if (!isBehind(job, base)) return undefined;
  const { run, key } = job;
  const [work, { commit }] = [workOf(job), run.state.checkout];
  const { tree, conflicts } = await mergeTrees(run.objects, work.base, work.tree, base);
  run.tasks.noteWork(key, { commit, base, tree, conflicts: [...new Set([...work.conflicts, ...conflicts])] });
  return conflicts.length > 0
    ? { reason: `it conflicts in ${listSome(conflicts)}`, feedback: FEEDBACK.conflict(conflicts) }
    : undefined;
}
