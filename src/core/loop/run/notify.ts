import { errorMessage } from '../../errors.ts';
import { runChild } from '../../process/run.ts';
import { oneLine } from '../../text/printable.ts';
import { SECOND } from '../../text/units.ts';
import type { LoopEvent } from '../events.ts';
import type { Summary } from '../summary.ts';
import { Queue } from './queue.ts';
import type { Run } from './run.ts';

const PATIENCE = 30 * SECOND;

/** Runs the user's `notify` command with an event on its stdin. The loop neither waits for it nor fails with it. */
export class Notifier {
  private readonly queue = new Queue();

  constructor(private readonly run: Run) {}

  send(event: LoopEvent | ({ type: 'summary' } & Summary)): void {
    const { context, root, warn } = this.run;
    const command = context.config.user.settings.notify;
    if (command === undefined) return;
    const input = `${JSON.stringify({ ...event, root })}\n`;
    this.queue
      .run(async () => {
        const child = { command: '/bin/sh', args: ['-c', command], cwd: root, input, timeoutMs: PATIENCE };
        const { code, timedOut, stderr } = await runChild(child);
        if (code !== 0)
          throw new Error(timedOut ? 'it took too long' : oneLine(stderr.toString(), 200) || `exit code ${code}`);
      })
      .catch((error: unknown) => warn(`notify failed: ${errorMessage(error)}`));
  }

  sent(): Promise<void> {
    return this.queue.run(() => Promise.resolve());
  }
}
