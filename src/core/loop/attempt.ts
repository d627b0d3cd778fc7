import { LimitError } from '../errors.ts';
import { findTask, type Task } from '../plan/plan.ts';
import { recordOutcome } from '../store/history/outcomes.ts';
import { recordTurnResult } from '../store/history/turns.ts';
import { afterSetback, fingerprint, freshProgress } from './progress.ts';
import type { Run } from './run.ts';
import type { Attempt, Claim, PhaseRecord } from './state/schema.ts';
import type { Job } from './team/schedule.ts';

/** Why a task is not done yet. */
export interface Setback {
  /** A few words, for the person. */
  reason: string;
  /** For the next turn. */
  feedback: string;
  /** Who fell short, and in which turn. A merge that fails is nobody's fault. */
  by?: Pick<Claim, 'agent' | 'turn'>;
  /** The same feedback again would mean that the agent is getting nowhere, even if it changes files. */
  repeatable?: boolean;
}

export function beginAttempt({ state }: Run, task: Task, inWorktree: boolean): Attempt {
  const { tree } = state.checkout;
  const attempt: Attempt = {
    id: ++state.spent.attempts,
    key: task.key,
    in_worktree: inWorktree,
    origin: tree,
    base: tree,
    tree,
    ready: !inWorktree,
    moving: false,
    landed: false,
    baseline: state.baseline ?? [],
    conflicts: [],
    progress: { ...freshProgress(), seen: [tree] },
  };
  state.attempts.push(attempt);
  return attempt;
}

export function endAttempt({ state }: Run, attempt: Attempt): void {
  state.attempts = state.attempts.filter((each) => each !== attempt);
}

export function taskOf(run: Run, { key }: Attempt): Task {
  const task = findTask(run.plan, key);
  if (!task) throw new Error(`the task ${key} is not in the plan`);
  return task;
}

/** The loop's record of a phase. It begins, with the files as they are, when it is first asked for. */
export function phaseRecord({ state }: Run, number: number): PhaseRecord {
  const known = state.phases.find((phase) => phase.number === number);
  if (known) return known;
  const record = { number, base: state.checkout.tree, authors: [], ticked: [], progress: freshProgress() };
  state.phases.push(record);
  return record;
}

export function noteSetback({ run, attempt, worker }: Job, { reason, feedback, by, repeatable }: Setback): void {
  attempt.feedback = feedback;
  attempt.claim = undefined;
  if (by) {
    const signs = [attempt.tree, ...(repeatable ? [fingerprint(feedback)] : [])];
    attempt.progress = afterSetback(attempt.progress, by.agent, signs);
    recordTurnResult(run.workspace.history(), by.turn, false, reason);
  }
  run.save();
  run.emit({ type: 'task_failed', worker, task: taskOf(run, attempt).text, reason });
}

/** Teaches the router what the gate made of a claim. */
export function trainRouter(run: Run, { agent, model, task_type }: Claim, passed: boolean): void {
  recordOutcome(run.workspace.history(), { agent, model, taskType: task_type, passed });
}

export class Stuck extends LimitError {}
