import { describeActivity } from '../../core/qa/activity.ts';
import type { GateEvent } from '../../core/qa/request.ts';
import type { Terminal } from '../terminal.ts';

/** Shows what the gate is doing: warnings as such, the rest on the progress line. */
export function showGateEvents(terminal: Terminal): (event: GateEvent) => void {
  return (event) => {
    if (event.type === 'warning') terminal.warn(event.message);
    const activity = describeActivity(event);
    if (activity) terminal.progress(`${activity}…`);
  };
}
