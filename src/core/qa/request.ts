import type { Policy } from '../config/vocabulary.ts';
import type { TurnEvent } from '../models/types.ts';
import type { Check } from './checks/check.ts';
import type { CheckSummary } from './checks/result.ts';
import type { OwedTest } from './evidence/owed.ts';
import type { GateSettings } from './settings.ts';

export const GATE_STAGES = ['checks', 'guard', 'review'] as const;
export type GateStage = (typeof GATE_STAGES)[number];

export interface GateRequest {
  /** The checkout to judge: the project's own, or a worktree of it. */
  folder: string;
  /** A commit's id, or the empty tree's. Without one, only checks can be run. */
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
  /** How the checks did on the base's files, in the checkout itself. */
  baseline?: readonly CheckSummary[];
  /** Run the project's code in a sandbox. */
  isSandboxed?: boolean;
  /** The reviewer has had no room for its prompt. */
  isTight?: boolean;
  /** Gather evidence. */
  prove?: boolean;
  /** Say of each new test, too, how it does without the change. */
  wantsProofs?: boolean;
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
  | { type: 'prove'; about: string }
  | { type: 'review'; agent: string; part: number; parts: number }
  | TurnEvent;
