import { once } from 'node:events';
import { fstatSync } from 'node:fs';
import { LimitError } from '../core/errors.ts';
import { readInput, readStream } from '../core/text/input.ts';
import { formatDuration, MB, timerDelay } from '../core/text/units.ts';

const MAX_STDIN_BYTES = 4 * MB;

/** The text that is piped in, or nothing if stdin is a terminal or `/dev/null`. */
export async function readPipedInput(signal: AbortSignal): Promise<string> {
  if (fstatSync(0).isCharacterDevice()) return '';
  return new TextDecoder().decode(await readStream(process.stdin, 'the piped input', MAX_STDIN_BYTES, signal));
}

/** Whether a pipe neither says anything nor ends for this long. It is then closed. */
export async function staysSilent(ms: number): Promise<boolean> {
  if (fstatSync(0).isCharacterDevice()) return false;
  const isSilent = await once(process.stdin, 'readable', { signal: AbortSignal.timeout(ms) }).then(
    () => false,
    () => true,
  );
  if (isSilent) process.stdin.destroy();
  return isSilent;
}

/** A prompt with whatever is piped in after it. */
export async function withPipedInput(prompt: string, signal: AbortSignal, timeoutMs?: number): Promise<string> {
  const patience = timeoutMs === undefined ? undefined : AbortSignal.timeout(timerDelay(timeoutMs));
  const piped = await readPipedInput(patience ? AbortSignal.any([signal, patience]) : signal).catch(
    (error: unknown) => {
      if (!patience?.aborted) throw error;
      throw new LimitError(
        `it waited ${formatDuration(timeoutMs ?? 0)} for stdin, which did not end`,
        'Close stdin, or add --no-stdin.',
      );
    },
  );
  return [prompt, piped].filter((part) => part.trim()).join('\n\n');
}

/** The bytes of a file that a flag names, where `-` is stdin. */
export function readFileOrStdin(path: string, maxBytes: number, signal: AbortSignal): Promise<Buffer> {
  return path === '-' ? readStream(process.stdin, 'stdin', maxBytes, signal) : readInput(path, maxBytes, signal);
}
