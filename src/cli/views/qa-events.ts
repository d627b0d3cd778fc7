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

function describeActivity(event: GateEvent): string | undefined {
  if (event.type === 'guard') return 'reading the change';
  if (event.type === 'check') return `running ${event.name}${event.atBase ? ' at the base' : ''}`;
  if (event.type === 'prove') return `running "${event.test}" against the base`;
  if (event.type === 'review')
    return `${event.agent} is reviewing${event.parts > 1 ? ` part ${event.part} of ${event.parts}` : ''}`;
  if (event.type === 'tool') return `reviewing: ${event.title}`;
  return event.type === 'waiting' ? event.message : undefined;
}
