import type { GateEvent } from './request.ts';

/** What the gate is doing, in a few words, if the event tells. */
export function describeActivity(event: GateEvent): string | undefined {
  if (event.type === 'guard') return 'reading the change';
  if (event.type === 'check') return `running ${event.name}${event.atBase ? ' at the base' : ''}`;
  if (event.type === 'prove') return `evidence: ${event.about}`;
  if (event.type === 'exam') return `exam: ${event.agent} is ${event.about}`;
  if (event.type === 'review')
    return `${event.agent} is reviewing${event.parts > 1 ? ` part ${event.part} of ${event.parts}` : ''}`;
  if (event.type === 'tool') return `reviewing: ${event.title}`;
  return event.type === 'waiting' ? event.message : undefined;
}
