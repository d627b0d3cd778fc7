/** What went wrong, in the terms that decide a command's exit code. */
export type ErrorKind = 'input' | 'unavailable' | 'limit' | 'interrupted';

/** An expected failure. `message` says what is wrong and `advice` what to do about it. */
export abstract class PolarisError extends Error {
  abstract readonly kind: ErrorKind;
  readonly advice: string | undefined;

  constructor(message: string, advice?: string, options?: ErrorOptions) {
    super(message, options);
    this.advice = advice;
  }
}

/** Bad usage, config or input. Nothing was changed. */
export class InputError extends PolarisError {
  readonly kind = 'input';
}

/** An agent, program or service is missing, signed out or failed. */
export class UnavailableError extends PolarisError {
  readonly kind = 'unavailable';
}

/** A timeout or budget ended the work. */
export class LimitError extends PolarisError {
  readonly kind = 'limit';
}

/** One piece of work is over a limit of size. Others may still be done. */
export class TooLarge extends LimitError {}

export type StopSignal = 'SIGHUP' | 'SIGINT' | 'SIGPIPE' | 'SIGTERM';

/** The reason that a command's abort signal carries. */
export class Interrupted extends PolarisError {
  readonly kind = 'interrupted';

  constructor(readonly signal: StopSignal) {
    super('interrupted');
  }
}

/** The `code` of a Node or SQLite error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const CHECK_ACCESS = 'Check that you may read and write there.';

const SYSTEM_FAULTS: [code: RegExp, advice: string][] = [
  [/^(ENOSPC|EDQUOT|SQLITE_FULL|SQLITE_IOERR)/, 'The disk may be full. Free some space and run the command again.'],
  [/^(EACCES|EPERM|EROFS|SQLITE_READONLY|SQLITE_CANTOPEN)/, CHECK_ACCESS],
  [/^SQLITE_BUSY/, 'Another process holds the store. Try again when it has finished.'],
  [/^ERR_DLOPEN_FAILED/, 'If you have changed Node versions, install Polaris again.'],
];

/** The error as an expected failure, or undefined if it is a bug. The system can refuse any call. */
export function asExpected(error: unknown): PolarisError | undefined {
  if (error instanceof PolarisError) return error;
  const [, advice] = SYSTEM_FAULTS.find(([code]) => code.test(errorCode(error) ?? '')) ?? [];
  const call = error instanceof Error && 'syscall' in error ? error.syscall : undefined;
  if (!advice && !call) return undefined;
  // On a read-only disk, Node's recursive mkdir says ENOENT.
  return new UnavailableError(errorMessage(error), advice ?? (call === 'mkdir' ? CHECK_ACCESS : undefined), {
    cause: error,
  });
}

/** Runs every check, and throws all that they object to as one error, of the first one's kind. */
export async function assertAll(checks: readonly (() => unknown)[]): Promise<void> {
  const faults = new Map<string, PolarisError>();
  for (const check of checks) {
    try {
      await check();
    } catch (error) {
      if (!(error instanceof PolarisError) || error instanceof Interrupted) throw error;
      faults.set(error.message, error);
    }
  }
  const [first, ...others] = faults.values();
  if (!first) return;
  if (others.length === 0) throw first;
  const list = [first, ...others].map(({ message, advice }) => `- ${[message, advice ?? []].flat().join('\n  ')}`);
  const Kind = first.kind === 'input' ? InputError : UnavailableError;
  throw new Kind(`it can't start, for ${list.length} reasons:`, list.join('\n'));
}
