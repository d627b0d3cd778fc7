import { openSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { ReadStream } from 'node:tty';

/**
 * Reads what a person types at the terminal, even when stdin is a pipe. It gives several lines if they were pasted,
 * and none at the end of input or when `signal` aborts. `history` is what the arrow keys recall.
 */
export function readLines(prompt: string, signal: AbortSignal, history: string[] = []): Promise<string[]> {
  if (signal.aborted) return Promise.resolve([]);
  const input = process.stdin.isTTY ? process.stdin : new ReadStream(openSync('/dev/tty', 'r'));
  const editor = createInterface({ input, output: process.stderr, prompt, history });
  const close = () => editor.close();
  const lines: string[] = [];
  let entered = false;

  editor.on('line', (line) => {
    lines.push(line);
    setImmediate(() => {
      // A paste that ends in the middle of a line waits for Enter.
      entered = editor.line === '';
      if (entered) close();
    });
  });
  // The editor takes Ctrl-C as a key. It should mean what it does everywhere else.
  editor.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
  signal.addEventListener('abort', close);
  editor.prompt();

  return new Promise((resolve) => {
    editor.once('close', () => {
      signal.removeEventListener('abort', close);
      if (input !== process.stdin) input.destroy();
      if (!entered) process.stderr.write('\n');
      resolve(signal.aborted ? [] : lines);
    });
  });
}
