import { describeActivity } from '../../core/qa/activity.ts';
import type { GateEvent } from '../../core/qa/request.ts';
import { oneLine } from '../../core/text/printable.ts';
import { plural, SECOND } from '../../core/text/units.ts';
import type { Terminal } from '../terminal.ts';

const SLOW_MS = 2 * SECOND;
const LOG_EVERY_MS = 15 * SECOND;

/**
 * Shows what the gate is doing: on the progress line or, in a log, as a line for each step that takes a while. If
 * `signal` stops it, what the checks have found so far is told.
 */
export function showGateEvents(terminal: Terminal, signal?: AbortSignal): (event: GateEvent) => void {
  let slow: NodeJS.Timeout | undefined;
  let step = { activity: '', loggedAt: 0 };
  const untold: string[] = [];
  const tell = () => {
    for (const line of untold.splice(0)) terminal.note(line);
  };
  signal?.addEventListener('abort', tell);

  return (event) => {
    if (event.type === 'warning') terminal.warn(event.message);
    if (event.type === 'checked') {
      untold.push(
        oneLine(`${event.name} ${event.outcome}`),
        ...event.failed.map((test) => `  failed ${oneLine(test, 400)}`),
      );
      if (signal?.aborted) tell();
    }
    if (event.type === 'tested') {
      const line = `${oneLine(step.activity, 200)}: ${plural(event.tests, 'test')} done…`;
      terminal.progress(line);
      if (terminal.stderr.isTerminal || performance.now() - step.loggedAt < LOG_EVERY_MS) return;
      step.loggedAt = performance.now();
      terminal.note(line);
    }
    const activity = describeActivity(event);
    if (!activity) return;
    step = { activity, loggedAt: performance.now() };
    terminal.progress(`${activity}…`);
    clearTimeout(slow);
    if (!terminal.stderr.isTerminal)
      slow = setTimeout(() => terminal.note(`${oneLine(activity, 200)}…`), SLOW_MS).unref();
  };
}
