import type { LoopEvent } from '../../core/loop/events.ts';
import type { TurnEvent } from '../../core/models/types.ts';
import { oneLine } from '../../core/text/printable.ts';
import { formatCount, formatDuration, SECOND } from '../../core/text/units.ts';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
export const FRAME_MS = 120;

interface Doing {
  who: string;
  what: string;
  since: number;
}

/** What each worker is doing now, for the lines that a terminal keeps redrawing. */
export class LiveStatus {
  private readonly workers = new Map<number, Doing>();
  private iteration = 0;
  private maxIterations = 0;
  private tokens = 0;

  follow(event: LoopEvent): void {
    const since = Date.now();
    if (event.type === 'started') {
      this.iteration = event.iteration;
      this.maxIterations = event.max_iterations;
      this.tokens = event.tokens;
    } else if (event.type === 'turn_started') {
      this.iteration = event.iteration;
      this.workers.set(event.worker, { who: event.agent, what: 'starting', since });
    } else if (event.type === 'step') {
      this.workers.set(event.worker, { who: 'polaris', what: event.step, since });
    } else if (event.type === 'activity') {
      const doing = this.workers.get(event.worker);
      if (doing) doing.what = describe(event.event) ?? doing.what;
    } else if ('worker' in event) {
      this.workers.delete(event.worker);
      if (event.type === 'turn_ended') this.tokens += event.tokens;
    }
  }

  lines(now = Date.now()): string[] {
    const spinner = SPINNER[Math.floor(now / FRAME_MS) % SPINNER.length];
    const line = ({ who, what, since }: Doing) =>
      `${spinner} ${oneLine(who)} ${formatDuration(Math.ceil((now - since + 1) / SECOND) * SECOND)}: ${oneLine(what, 200)}`;
    return [
      ...[...this.workers].sort(([a], [b]) => a - b).map(([, doing]) => line(doing)),
      `  iteration ${this.iteration} of ${this.maxIterations}, ${formatCount(this.tokens)} tokens. Ctrl-C stops, and loses nothing.`,
    ];
  }
}

function describe(event: TurnEvent): string | undefined {
  if (event.type === 'tool') return event.title;
  if (event.type === 'waiting') return event.message;
  if (event.type === 'thinking') return 'thinking';
  return event.type === 'text' ? 'writing' : undefined;
}
