import { fstatSync } from 'node:fs';
import { addAbortSignal } from 'node:stream';
import { InputError } from '../core/errors.ts';
import { formatBytes, MB } from '../core/text/units.ts';

const MAX_STDIN_BYTES = 4 * MB;

/** The text that is piped in, or nothing if stdin is a terminal or `/dev/null`. */
export async function readPipedInput(signal: AbortSignal): Promise<string> {
  if (fstatSync(0).isCharacterDevice()) return '';
  const input: AsyncIterable<Buffer> = addAbortSignal(signal, process.stdin);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of input) {
    size += chunk.length;
    if (size > MAX_STDIN_BYTES) {
      throw new InputError(`the piped input is over the limit of ${formatBytes(MAX_STDIN_BYTES)}`, 'Send less of it.');
    }
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

/** A prompt with whatever is piped in after it. */
export async function withPipedInput(prompt: string, signal: AbortSignal): Promise<string> {
  return [prompt, await readPipedInput(signal)].filter((part) => part.trim()).join('\n\n');
}
