import { mergeTrees } from '../../git/trees.ts';
import type { GateReport } from '../../qa/report.ts';
import { plural } from '../../text/units.ts';
import { callGate } from '../gate/call.ts';
import { checkedBy } from '../gate/claim.ts';
import { acceptedFiles, type Job, workOf } from '../run/job.ts';

/** A job that waits in the merge queue. */
export interface Entry {
  job: Job;
  /** The most tasks that its merge is worth gating with. */
  batchLimit?: number;
}

interface Merged {
  entry: Entry;
  /** The branch's files once it has been merged. */
  tree: string;
}

/**
 * Gates the first task's merge together with those of the tasks behind it. Each that passes is marked as having passed on the
 * tree that it will make in its turn. A batch that fails is halved, down to the one task, which is then gated as itself.
 */
export async function gateTogether([first, ...rest]: readonly Entry[]): Promise<void> {
  if (!first || rest.length === 0) return;
  const { run, worker } = first.job;
  const chain = await chainOf([first, ...rest]);
  for (let size = Math.min(chain.length, first.batchLimit ?? chain.length); size > 1; size = Math.ceil(size / 2)) {
    const batch = chain.slice(0, size);
    run.emit({ type: 'step', worker, step: `merging ${plural(size, 'task')}` });
    const report = await checkMerge(
      first.job,
      batch.map(({ entry }) => entry.job.key),
      batch.at(-1)?.tree ?? '',
    );
    if (report.regressed) {
      // The fault is among these, so the rest of them need not be tried with any more.
      batch.forEach(({ entry }, index) => (entry.batchLimit = size - index));
      continue;
    }
    for (const [index, { entry, tree }] of batch.entries()) {
      // The checks are known to pass only on the last tree.
      const checked = checkedBy(report, tree);
      run.tasks.notePass(entry.job.key, { ...checked, is_whole: checked.is_whole && index === size - 1 });
    }
    return;
  }
}

/** A task that conflicts with those before it is left out, and goes back to its worker. */
export async function chainOf(waiting: readonly Entry[]): Promise<Merged[]> {
  const chain: Merged[] = [];
  for (const entry of waiting) {
    const { run, signal } = entry.job;
    const work = workOf(entry.job);
    const { tree, conflicts } = await mergeTrees(
      run.objects,
      work.base,
      work.tree,
      chain.at(-1)?.tree ?? run.state.checkout.tree,
    );
    if (conflicts.length === 0 && !signal.aborted) chain.push({ entry, tree });
    else if (chain.length === 0) break;
  }
  return chain;
}

/** A task has had its evidence, or its review. What a merge can break, the checks and the guard will show. */
export function checkMerge(job: Job, keys: readonly string[], tree: string): Promise<GateReport> {
  const tasks = keys.map((key) => job.run.tasks.task(key));
  return callGate(
    job,
    { ...acceptedFiles(job.run), tree },
    {
      stages: ['checks', 'guard'],
      onlyDue: true,
      task: tasks.map(({ text }) => text).join('; '),
      extraChecks: [...new Set(tasks.flatMap(({ checks }) => checks))],
      allow: tasks.flatMap(({ allowances }) => allowances),
    },
  );
}
