import type { Policy, Stage, TaskType } from '../config/vocabulary.ts';
import { LimitError, UnavailableError } from '../errors.ts';
import type { Usage } from '../store/history/calls.ts';

/** Who answers: an agent or a provider, by its name in the config. Written `NAME` or `NAME/MODEL`. */
export interface Route {
  name: string;
  model?: string;
}

export interface ModelRequest {
  route: Route;
  prompt: string;
  stage: Stage | 'ask' | 'work' | 'delegate';
  taskType?: TaskType;
  /** Where the agent works. Without it the call is bare: an empty scratch folder, no tools, every request refused. */
  folder?: string;
  /** In place of the agent's configured policy. */
  policy?: Policy;
  timeoutMs?: number;
  /** The longest time that the agent may send nothing. */
  silenceMs?: number;
  signal: AbortSignal;
  onEvent?: (event: TurnEvent) => void;
}

/** What happens during a call. The keys are those of `--events`. */
export type TurnEvent =
  | { type: 'text'; text: string }
  | { type: 'thinking'; text: string }
  | { type: 'plan'; entries: { text: string; status: string }[] }
  | { type: 'tool'; id: string; title: string; kind: string; status: string }
  | { type: 'permission'; title: string; kind: string; allowed: boolean }
  | { type: 'warning'; message: string };

export type StopReason = 'end_turn' | 'max_tokens' | 'max_turn_requests' | 'refusal' | 'cancelled';

export interface Answer {
  agent: string;
  model?: string;
  text: string;
  stopReason: StopReason;
  cached: boolean;
  usage: Usage;
  /** What the agent itself said that the call cost. */
  costUsd?: number;
  /** Files that changed although the policy allowed no write. */
  forbiddenWrites: string[];
}

/** Why a call failed. It is read from the protocol and the process, never from an answer's prose. */
export type Fault = 'missing' | 'signed_out' | 'rate_limit' | 'outage' | 'crashed' | 'protocol';

export class ModelError extends UnavailableError {
  constructor(
    readonly fault: Fault,
    message: string,
    advice?: string,
    readonly retryAfterMs?: number,
  ) {
    super(message, advice);
  }
}

/** The turn ran out of time or fell silent. It was cancelled, and whatever it had edited stays. */
export class TurnTimeout extends LimitError {}
