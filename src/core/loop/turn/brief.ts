import { findPhase, type Task, taskWords } from '../../plan/plan.ts';
import { commandLine } from '../../qa/checks/check.ts';
import { findVenv } from '../../qa/projects/python.ts';
import { latestNotes } from '../../store/history/notes.ts';
import { clip } from '../../text/clip.ts';
import { guidanceFor, listTasks } from '../gate/briefs.ts';
import { phasesWorkedOn } from '../gate/phase.ts';
import type { Run } from '../run/run.ts';
import { workerPrompt } from './prompt.ts';

const FAILURE_SEARCHED = 4000;
const NOTE_COUNT = 10;

type Loop = Pick<Run, 'context' | 'state' | 'tasks' | 'isSandboxed'>;

/** Gathers what a worker is told. `key` names its record. Without `findCode`, the prompt is a small one. */
export async function briefWorker(
  run: Loop,
  task: Task,
  key: string,
  findCode?: (text: string) => Promise<string>,
): Promise<string> {
  const isTight = !findCode;
  const { state, tasks } = run;
  const history = run.context.history();
  const failure = clip(tasks.record(key).setback?.feedback ?? '', FAILURE_SEARCHED);
  return workerPrompt({
    task,
    record: isTight ? { ...tasks.record(key), attempts: [] } : tasks.record(key),
    isTight,
    plan: tasks.plan,
    goal: state.task,
    guidance: guidanceFor(tasks.plan, [task], history),
    criteria: criteriaFor(run, task),
    promise: state.completion_promise,
    isSandboxed: run.isSandboxed,
    venv: findVenv(run.context.root),
    checks: state.project.gate.checks.map((check) => (check.cwd ? `(${commandLine(check)})` : check.command)),
    failing: (state.baseline ?? []).flatMap(({ status, command }) => (status === 'passed' ? [] : [command])),
    code: (await findCode?.(`${taskWords(task)}\n${failure}`)) ?? '',
    notes: isTight ? [] : latestNotes(history, NOTE_COUNT, 'agents'),
  });
}

function criteriaFor(run: Loop, task: Task): string {
  const { tasks } = run;
  const { mends } = tasks.record(task.key);
  const phase = findPhase(tasks.plan, task.phase);
  if (!mends || !phase) return '';
  const reviewed = mends === 'plan' ? phasesWorkedOn(run, phase) : [phase];
  return listTasks(
    reviewed.map((each) => ({ ...each, tasks: each.tasks.filter(({ key }) => !tasks.record(key).mends) })),
  );
}
