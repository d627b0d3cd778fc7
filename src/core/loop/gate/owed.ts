import { readChange } from '../../change/change.ts';
import { withFiles } from '../../git/deltas.ts';
import { type Job, workOf } from '../run/job.ts';
import { examWords, guidanceFor, withGoal } from './briefs.ts';

/** Puts the tests that a task owes among its files, and puts back any that was weakened. One that was only tidied stays. */
export async function keepOwedTests(job: Job): Promise<void> {
  const { run, key, signal } = job;
  await dropWithdrawnTests(job);
  const { owes = [] } = run.tasks.record(key);
  const files = new Map(owes.flatMap(({ file, source }) => (source === undefined ? [] : [[file, source] as const])));
  const work = workOf(job);
  const asWritten = await withFiles(run.objects, work.tree, files);
  if (asWritten === work.tree) return;

  const { runGuard } = await import('../../qa/guard/guard.ts');
  const change = await readChange(run.objects, asWritten, work.tree);
  const { findings, gaps } = await runGuard({ change, allow: [], signal });
  const doubted = [...findings.map(({ path }) => path), ...gaps.flatMap(({ paths }) => paths)];
  const spoiled = [...files].filter(([path]) => !change.pathsAfter.includes(path) || doubted.includes(path));
  run.tasks.noteWork(key, { ...work, tree: await withFiles(run.objects, work.tree, new Map(spoiled)) });
}

/** All that the user has said of a job's task, apart from the task itself. */
export function guidanceOf({ run, key }: Job): string {
  return withGoal(guidanceFor(run.tasks.plan, [run.tasks.task(key)], run.context.history()), run.state.task);
}

async function dropWithdrawnTests(job: Job): Promise<void> {
  const { run, key } = job;
  const withdrawn = run.tasks.reviseExam(key, examWords(run.tasks.task(key), guidanceOf(job)));
  if (withdrawn.length === 0) return;
  const work = workOf(job);
  const tree = await withFiles(run.objects, work.tree, new Map(withdrawn.map(({ file }) => [file, undefined])));
  run.tasks.withdraw(key, withdrawn, { ...work, tree });
}
