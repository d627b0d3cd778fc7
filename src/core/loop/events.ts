import type { TurnEvent } from '../models/types.ts';
import type { Need } from './task/needs.ts';

/** What the loop is doing, in the words of `--events`. `worker` counts from 1; planning and reviews are worker 1's. */
export type LoopEvent =
  | {
      type: 'started';
      resumed: boolean;
      iteration: number;
      max_iterations: number;
      tokens: number;
      tmux_session?: string;
    }
  | { type: 'planned'; phases: number; tasks: number }
  /** Checks that fail before any work has been done, and how each one fails. */
  | { type: 'failing_at_start'; checks: string[]; reasons: string[] }
  | {
      type: 'turn_started';
      worker: number;
      stage: 'plan' | 'work' | 'exam' | 'review';
      agent: string;
      subject: string;
      iteration: number;
      transcript: string;
    }
  | { type: 'activity'; worker: number; event: TurnEvent }
  | { type: 'turn_ended'; worker: number; tokens: number }
  /** A step of Polaris's own that may take a while, such as a check. */
  | { type: 'step'; worker: number; step: string }
  | { type: 'task_failed'; worker: number; id: string; task: string; reason: string; allow: string[] }
  | {
      type: 'task_done';
      worker: number;
      id: string;
      task: string;
      commit: string;
      files: string[];
      evidence: 'proven' | 'reviewed';
    }
  | ({ type: 'task_blocked'; worker: number } & Need)
  /** What the user has done with polaris-plan. */
  | { type: 'steered'; message: string }
  | { type: 'phase_approved'; phase: string }
  | { type: 'phase_reopened'; phase: string; reason: string; tasks: string[] }
  | { type: 'waiting'; ms: number; reason: string }
  | { type: 'warning'; message: string };
