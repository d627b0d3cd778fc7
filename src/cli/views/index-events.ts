import type { IndexEvent } from '../../core/indexing/events.ts';
import { formatCount } from '../../core/text/units.ts';
import type { Terminal } from '../terminal.ts';

/** Shows what indexing and searching report: notices as warnings, the rest on the progress line. */
export function showIndexEvents(terminal: Terminal): (event: IndexEvent) => void {
  return (event) => {
    if (event.type === 'notice') terminal.warn(event.message);
    else if (event.type === 'waiting') terminal.progress(`${event.message}…`);
    else terminal.progress(`${event.label}: ${formatCount(event.done)} of ${formatCount(event.total)}`);
  };
}
