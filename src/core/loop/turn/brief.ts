import type { IndexRun } from '../../indexing/events.ts';
import { findPhase, type Task, taskWords } from '../../plan/plan.ts';
import { commandLine } from '../../qa/checks/check.ts';
import { findVenv } from '../../qa/projects/python.ts';
import { taskContext } from '../../search/task-context.ts';
import { latestNotes } from '../../store/history/notes.ts';
import { clip } from '../../text/clip.ts';
import type { Context } from '../../context.ts';
import { guidanceFor, listTasks } from '../judge/briefs.ts';
import { phasesWorkedOn } from '../judge/phase.ts';
import type { Run } from '../run/run.ts';
import { workerPrompt } from './prompt.ts';

const FAILURE_SEARCHED = 4000;
const NOTE_COUNT = 10;

/** Gathers what a worker is told. The code is searched for in `searched`. */
export async function briefWorker(
  run: Run,
  task: Task,
  searched: Context,
  search: IndexRun,
  isTight = false,
): Promise<string> {
  const { state, board } = run;
  const history = run.context.history();
  const failure = clip(board.record(task.key).setback?.feedback ?? '', FAILURE_SEARCHED);
  return workerPrompt({
    task,
    record: isTight ? { ...board.record(task.key), attempts: [] } : board.record(task.key),
    isTight,
    plan: board.plan,
    goal: state.task,
    guidance: guidanceFor(run.guidance, [task], history),
    criteria: criteriaFor(run, task),
    promise: state.completion_promise,
    isSandboxed: run.sandbox !== undefined,
    venv: findVenv(searched.root),
    checks: state.project.gate.checks.map((check) => (check.cwd ? `(${commandLine(check)})` : check.command)),
    failing: (state.baseline ?? []).flatMap(({ status, command }) => (status === 'passed' ? [] : [command])),
    code: isTight ? '' : await taskContext(searched, `${taskWords(task)}\n${failure}`, search),
    notes: isTight ? [] : latestNotes(history, NOTE_COUNT, 'agents'),
  });
}

function criteriaFor(run: Run, task: Task): string {
  const { board } = run;
  const { mends } = board.record(task.key);
  const phase = findPhase(board.plan, task.phase);
  if (!mends || !phase) return '';
  const reviewed = mends === 'plan' ? phasesWorkedOn(run, phase) : [phase];
  return listTasks(
    reviewed.map((each) => ({ ...each, tasks: each.tasks.filter(({ key }) => !board.record(key).mends) })),
  );
}

/** With --worktree, the code that matters is the run's own, and so is its index. */
export function contextAt({ context }: Run, folder: string): Context {
  return folder === context.root ? context : { ...context, root: folder, cwd: folder };
}
