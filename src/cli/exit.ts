import { constants } from 'node:os';
import { type ErrorKind, Interrupted, type PolarisError } from '../core/errors.ts';

/** Scripts depend on these. */
export const EXIT = { ok: 0, no: 1, input: 2, unavailable: 3, limit: 4, bug: 70, interrupted: 130 } as const;

export type ExitMeanings = Partial<Record<'ok' | 'no' | ErrorKind, string>>;

export const USUAL_MEANINGS = {
  ok: 'Done.',
  input: 'Bad usage, config or input. Nothing was changed.',
  unavailable: 'An agent, a program or the disk is missing or failed.',
  interrupted: 'Interrupted (143 for SIGTERM). No child process is left.',
} satisfies ExitMeanings;

export function exitCodeOf(error: PolarisError): number {
  return error instanceof Interrupted ? 128 + constants.signals[error.signal] : EXIT[error.kind];
}
