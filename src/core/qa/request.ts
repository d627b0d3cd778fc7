import type { Policy } from '../config/vocabulary.ts';
import type { Head } from '../git/head.ts';
import type { TurnEvent } from '../models/types.ts';
import type { Pool } from '../workspace/pool.ts';
import type { Check } from './checks/check.ts';
import type { CheckSummary } from './checks/result.ts';
import type { OwedTest } from './evidence/owed.ts';
import type { ExamStep } from './exam/exam.ts';
import type { GateSettings } from './settings.ts';

export const GATE_STAGES = ['checks', 'guard', 'review'] as const;
export type GateStage = (typeof GATE_STAGES)[number];

/** A tree to judge in a workspace. */
export interface Submission {
  pool: Pool;
  /** The branch that it is for, and the commit that it was made on. */
  head: Head;
  tree: string;
  /** The user's ignored files that its checks get, in place of those that `.worktreeinclude` names. */
  ignored?: readonly string[];
}

export interface GateRequest {
  /** Without it, the user's files are judged as they are, and their checks run in the checkout. */
  submitted?: Submission;
  /** A commit's id, or a tree's. Without one, only checks can be run. */
  base: string | undefined;
  stages: readonly GateStage[];
  settings: GateSettings;
  /** Commands that must pass too, whatever they did at the base. */
  extraChecks?: readonly string[];
  /** The checks that were found, and that the change's own new config would replace. */
  displacedChecks?: readonly Check[];
  /** Leave out the checks that the change can't affect. */
  onlyDue?: boolean;
  /** A person has picked some checks by name, and so knows that others are left out. */
  isPartial?: boolean;
  /** How the checks did on the base's files, if that is known. */
  baseline?: readonly CheckSummary[];
  /** The checks of a long suite, which the caller will run whole later. Only the tests that matter are run now. */
  suite?: readonly CheckSummary[];
  /** Run the project's code in a sandbox. */
  isSandboxed?: boolean;
  /** The reviewer has had no room for its prompt. */
  isTight?: boolean;
  /** If the diff is too large for a review, its largest files are named and not shown. */
  mayAbridge?: boolean;
  /** Gather evidence. */
  prove?: boolean;
  /** Say of each new test, too, how it does without the change. */
  wantsProofs?: boolean;
  /** Have an examiner test that the change does its task. */
  wantsExam?: boolean;
  /** The caller will set an exam next, unless the report names an obstacle. */
  precedesExam?: boolean;
  /** Take this step of an exam, with `reviewer` as its agent, and do nothing else. */
  examStep?: ExamStep;
  /** A change that is unproven fails. */
  isProofRequired?: boolean;
  /** Tests that must pass as they are written. */
  owed?: readonly OwedTest[];
  /** The trees that the task's earlier turns left. */
  drafts?: readonly string[];
  /** Run the tests with which the reviewer backs its findings. */
  takesTests?: boolean;
  /** What the change is meant to do. */
  task?: string;
  /** The agents that wrote the change. An unrouted review prefers another. */
  authors?: readonly string[];
  /** `NAME` or `NAME/MODEL`, in place of the review's route. */
  reviewer?: string;
  /** Nobody asked for a review, so unless one is routed it is skipped when there is no agent or no change. */
  reviewIsOptional?: boolean;
  /** In place of the reviewer's configured policy. */
  policy?: Policy;
  /** For one turn of the reviewer. */
  timeoutMs?: number;
  silenceMs?: number;

  signal: AbortSignal;
  onEvent?: (event: GateEvent) => void;
}

export type ChangeRequest = GateRequest & { base: string };

/** Each step is announced as it starts. The reviewer's own events follow `review`. */
export type GateEvent =
  | { type: 'guard' }
  | { type: 'check'; name: string; atBase: boolean }
  /** Of the check that is running, this many tests have finished. */
  | { type: 'tested'; tests: number }
  /** A check has ended or been stopped. It is yet to be compared with the base. */
  | { type: 'checked'; name: string; outcome: string; failed: string[] }
  | { type: 'prove'; about: string }
  /** An examiner, or the reviewer of its tests, is asked. */
  | { type: 'exam'; agent: string; about: string; prompt: string }
  | { type: 'review'; agent: string; part: number; parts: number }
  | TurnEvent;
