import * as z from 'zod/mini';
import type { UserSettings } from '../config/schema.ts';
import { type ErrorKind, InputError, LimitError, type PolarisError, TooLarge, UnavailableError } from '../errors.ts';
import { VERSION } from '../installation.ts';
import { type Answer, type Fault, ModelError, type ModelRequest, TurnTimeout } from '../models/types.ts';
import type { GateReport } from '../qa/report.ts';
import type { GateEvent } from '../qa/request.ts';
import { MINUTE, SECOND } from '../text/units.ts';
import type { Assignment, Files, GateDemands, Output } from './host.ts';

// What the coordinator and a worker say to each other. After the greeting, both are known to be the same version.

export const PROTOCOL = `${VERSION} (protocol 2)`;
/** The coordinator speaks at least this often. After much longer without a word, it is taken to be gone. */
export const HEARTBEAT = { everyMs: 20 * SECOND, patienceMs: 5 * MINUTE };

export interface Opening {
  /** Of the user's config, only what a worker needs. */
  settings: UserSettings;
  objectFormat: string;
  setup: string | undefined;
  isSandboxed: boolean;
  timeoutMs: number;
}

export type Request =
  | {
      kind: 'turn';
      assignment: Assignment;
      call: Omit<ModelRequest, 'signal' | 'onEvent' | 'approve' | 'memory' | 'folder' | 'accepts'>;
    }
  | { kind: 'gate'; files: Files; demands: Omit<GateDemands, 'signal' | 'onEvent'> }
  | { kind: 'checkup' };

/** A piece of a git pack. The last has `isLast`. */
interface Objects {
  type: 'objects';
  base64: string;
  isLast: boolean;
}

export type ToWorker =
  { type: 'open'; opening: Opening } | { type: 'request'; request: Request } | { type: 'beat' } | Objects;

export interface AgentCheckup {
  name: string;
  error: string | null;
}

export type ToCoordinator =
  | { type: 'event'; event: GateEvent }
  /** The files as a turn has them so far. Their objects have come before. */
  | { type: 'output'; output: Output }
  | { type: 'answer'; answer: Answer }
  | { type: 'report'; report: GateReport }
  | { type: 'checkup'; agents: AgentCheckup[] }
  | { type: 'failure'; failure: SentError }
  /** Its input ended before anything had come. */
  | { type: 'unheard' }
  | Objects;

export const greetingSchema = z.object({ type: z.literal('hello'), protocol: z.string(), host: z.string() });
export type Greeting = z.output<typeof greetingSchema>;

const hasType = (message: unknown) => typeof message === 'object' && message !== null && 'type' in message;
export const toWorker = z.custom<ToWorker>(hasType);
export const toCoordinator = z.custom<ToCoordinator>(hasType);

export interface SentError {
  kind: ErrorKind | 'timeout' | 'size';
  message: string;
  advice: string | undefined;
  fault?: Fault;
  retryAfterMs?: number;
}

export function toSent(error: PolarisError): SentError {
  const { message, advice } = error;
  const details = error instanceof ModelError && { fault: error.fault, retryAfterMs: error.retryAfterMs };
  return {
    kind: error instanceof TurnTimeout ? 'timeout' : error instanceof TooLarge ? 'size' : error.kind,
    message,
    advice,
    ...details,
  };
}

export function fromSent({ kind, message, advice, fault, retryAfterMs }: SentError): PolarisError {
  if (fault) return new ModelError(fault, message, advice, retryAfterMs);
  const Class = {
    timeout: TurnTimeout,
    size: TooLarge,
    input: InputError,
    limit: LimitError,
    unavailable: UnavailableError,
    interrupted: UnavailableError,
  }[kind];
  return new Class(message, advice);
}
