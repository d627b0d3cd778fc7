import { fstatSync } from 'node:fs';
import { readStream } from '../core/text/input.ts';
import { MB } from '../core/text/units.ts';

const MAX_STDIN_BYTES = 4 * MB;

/** The text that is piped in, or nothing if stdin is a terminal or `/dev/null`. */
export async function readPipedInput(signal: AbortSignal): Promise<string> {
  if (fstatSync(0).isCharacterDevice()) return '';
  return new TextDecoder().decode(await readStream(process.stdin, 'the piped input', MAX_STDIN_BYTES, signal));
}

/** A prompt with whatever is piped in after it. */
export async function withPipedInput(prompt: string, signal: AbortSignal): Promise<string> {
  return [prompt, await readPipedInput(signal)].filter((part) => part.trim()).join('\n\n');
}
