import { markTask } from '../../plan/edit.ts';
import { openTasks, type Task } from '../../plan/plan.ts';
import { beginAttempt, phaseRecord, Stuck } from '../attempt.ts';
import { editPlan } from '../edit-plan.ts';
import type { Run } from '../run.ts';
import type { Attempt } from '../state/schema.ts';
import { openWorktree, retireWorktree, worktreeOf } from './worktree.ts';

/** One worker on one task. */
export interface Job {
  run: Run;
  attempt: Attempt;
  phase: number;
  /** The main checkout, or the task's own worktree. */
  folder: string;
  worker: number;
}

type Complete = (job: Job) => Promise<void>;

/** Works through a phase's open tasks: one in the main checkout or, with several jobs, all of them in worktrees. */
export async function workOnTasks(run: Run, phase: number, complete: Complete): Promise<void> {
  const { state, options } = run;
  // Unfinished work in the main checkout comes before all else, since nothing can be merged over it.
  const unfinished = state.attempts.find((attempt) => !attempt.in_worktree);
  const task = run.plan.phases.flatMap(openTasks).find(({ key }) => key === unfinished?.key);
  if (task) return work(run, task, 1, false, complete);
  const [first] = tasksOf(run, phase);
  if (first && options.jobs === 1 && state.attempts.length === 0) return work(run, first, 1, false, complete);
  return workAsTeam(run, phase, complete);
}

/** A task that is stuck leaves the others to finish. After any other error, no new task is begun. */
async function workAsTeam(run: Run, phase: number, complete: Complete): Promise<void> {
  const taken = new Set<string>();
  const errors: unknown[] = [];
  const next = () =>
    errors.every((error) => error instanceof Stuck)
      ? tasksOf(run, phase).find(({ key }) => !taken.has(key))
      : undefined;
  async function worker(number: number): Promise<void> {
    for (let task = next(); task; task = next()) {
      taken.add(task.key);
      await work(run, task, number, true, complete).catch((error: unknown) => errors.push(error));
    }
  }
  const size = Math.min(run.options.jobs, tasksOf(run, phase).length);
  await Promise.all(Array.from({ length: size }, (_, index) => worker(index + 1)));
  if (errors.length > 0) throw errors.find((error) => !(error instanceof Stuck)) ?? errors[0];
}

async function work(run: Run, task: Task, worker: number, inWorktree: boolean, complete: Complete): Promise<void> {
  run.assertGoing();
  phaseRecord(run, task.phase);
  const attempt = run.state.attempts.find(({ key }) => key === task.key) ?? beginAttempt(run, task, inWorktree);
  await editPlan(run, (plan) => markTask(plan, task.key, 'in_progress'));
  const job = { run, attempt, phase: task.phase, worker, folder: inWorktree ? worktreeOf(run, attempt) : run.root };
  if (inWorktree) await openWorktree(job);
  await complete(job);
  if (inWorktree) await retireWorktree(run, attempt);
}

function tasksOf(run: Run, number: number): Task[] {
  return run.plan.phases.filter((phase) => phase.number === number).flatMap(openTasks);
}
