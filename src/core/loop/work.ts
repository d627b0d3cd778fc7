import { readHead, restoreHead } from '../git/checkout.ts';
import { measureDrift } from '../indexing/drift.ts';
import { callModel } from '../models/call.ts';
import { type Answer, ModelError, TurnTimeout } from '../models/types.ts';
import type { TaskRoute } from '../routing/task.ts';
import { addNote, MAX_NOTE_LENGTH } from '../store/history/notes.ts';
import { oneLine } from '../text/printable.ts';
import { readAnswer } from './answer.ts';
import { phaseRecord, type Setback, Stuck, taskOf } from './attempt.ts';
import { briefWorker } from './brief.ts';
import { withAnAgent } from './call.ts';
import { editPlan } from './edit-plan.ts';
import { clearByProducts, restoreStateFolder, snapshot } from './files.ts';
import { assertIterationLeft } from './limits.ts';
import { stuckAgents } from './progress.ts';
import { FEEDBACK } from './prompt.ts';
import type { Job } from './team/schedule.ts';
import type { TurnLog } from './turn-log.ts';
import { routeAmong } from './workers.ts';

const DELEGATIONS_KEPT = 50;
const NOTES_A_TURN = 5;

/** Gives the task to an agent for one turn. If that ends with the promise, the attempt is left with a claim. */
export async function takeTurn(job: Job): Promise<Setback | undefined> {
  const { run, attempt, worker } = job;
  // After a restart, a claim that was never judged needs no second turn.
  if (attempt.claim) return undefined;
  const task = taskOf(run, attempt);
  const workers = unstuckWorkers(job);
  assertIterationLeft(run.state);
  const prompt = await prepareTurn(job);

  return withAnAgent(run, {
    stage: 'work',
    subject: task.text,
    worker,
    choose: (absent) =>
      routeAmong(
        run.workspace,
        task,
        workers.filter((name) => !absent.includes(name)),
        run.options.agent,
      ),
    async make(choice, log) {
      const answer = await callWorker(job, choice, prompt, log);
      return weigh(job, answer, choice, log);
    },
  });
}

function unstuckWorkers({ run, attempt, phase }: Job): string[] {
  const stuck = [...stuckAgents(attempt.progress), ...stuckAgents(phaseRecord(run, phase).progress)];
  const workers = run.workers.filter((name) => !stuck.includes(name));
  if (workers.length > 0) return workers;
  throw new Stuck(
    `stuck on "${oneLine(taskOf(run, attempt).text, 80)}": ${run.workers.join(' and ')} made no progress`,
    'Read the last transcript, then reword the task, add a note with polaris-plan note, or add another agent.',
  );
}

async function prepareTurn({ run, attempt }: Job): Promise<string> {
  const { workspace, state, plan } = run;
  const { percent } = await measureDrift(workspace, run.indexing);
  state.polaris.current_drift = percent;
  // The search refreshes the index at any drift at all, since stale code would mislead the worker.
  if (percent > 0) state.polaris.last_reindex_iteration = state.iteration + 1;
  return briefWorker(workspace, { state, plan, task: taskOf(run, attempt), attempt }, run.indexing);
}

async function callWorker(
  job: Job,
  { route, taskType }: TaskRoute,
  prompt: string,
  log: TurnLog,
): Promise<Answer | TurnTimeout> {
  const { run, attempt, folder } = job;
  const { state, options, signal } = run;
  assertIterationLeft(state);
  const delegation = { model: route.name, task: oneLine(taskOf(run, attempt).text, 200), iteration: ++state.iteration };
  state.polaris.delegation_history = [...state.polaris.delegation_history, delegation].slice(-DELEGATIONS_KEPT);
  log.begin(prompt);
  try {
    return await callModel(run.workspace, {
      ...run.turnLimits,
      route,
      prompt,
      stage: 'work',
      taskType,
      folder,
      policy: options.policy,
      approve: options.approve,
      signal,
      onEvent: log.onEvent,
    });
  } catch (error) {
    if (error instanceof TurnTimeout) return error;
    // An agent that could not be reached has not used an iteration.
    if (error instanceof ModelError && !log.worked) state.iteration--;
    throw error;
  } finally {
    await takeBack(job);
  }
}

/** However the turn ended, its edits stay. What it did to the loop's own things is undone. */
async function takeBack({ run, attempt, folder }: Job): Promise<void> {
  restoreStateFolder(run, folder);
  await editPlan(run);
  if (!attempt.in_worktree) {
    const { branch, commit } = run.state.checkout;
    const head = await readHead(folder);
    if (head.branch !== branch || head.commit !== commit) {
      await restoreHead(folder, { branch, commit });
      run.warn(
        `HEAD moved to ${head.commit?.slice(0, 10)} during the turn. Those changes are uncommitted again, until they pass`,
      );
    }
  }
  await clearByProducts(run, folder);
  attempt.tree = await snapshot(folder);
}

function weigh(
  { run, attempt }: Job,
  answer: Answer | TurnTimeout,
  { route, taskType }: TaskRoute,
  log: TurnLog,
): Setback | undefined {
  const by = { agent: route.name, turn: log.id };
  if (answer instanceof TurnTimeout) return { by, reason: answer.message, feedback: FEEDBACK.cutShort(answer.message) };

  const promise = run.state.completion_promise;
  const { promised, notes, subject, noChange } = readAnswer(answer.text, promise);
  const kept = notes.map((note) => oneLine(note, MAX_NOTE_LENGTH)).filter(Boolean);
  for (const note of kept.slice(0, NOTES_A_TURN)) addNote(run.workspace.history(), route.name, note);
  if (answer.stopReason !== 'end_turn') {
    const reason = `the turn ended with ${answer.stopReason}`;
    return { by, reason, feedback: FEEDBACK.cutShort(reason) };
  }
  if (!promised)
    return { by, reason: 'the agent did not say that it was done', feedback: FEEDBACK.noPromise(promise, answer.text) };
  attempt.claim = {
    ...by,
    model: answer.model,
    task_type: taskType,
    subject: subject && oneLine(subject, 200),
    no_change: noChange && oneLine(noChange, 1000),
  };
  return undefined;
}
