import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { errorMessage } from '../errors.ts';
import type { Action, Approver, TurnEvent } from '../models/types.ts';
import { clip } from '../text/clip.ts';
import { oneLine, printable } from '../text/printable.ts';
import { HOUR } from '../text/units.ts';

/**
 * Under policy `ask`, puts an agent's requests to the person who uses the client. An elicitation is shown to that
 * person and not to the calling model. Undefined if the client has no such thing.
 */
export function clientApprover(server: Server, onEvent: (event: TurnEvent) => void): Approver | undefined {
  if (!server.getClientCapabilities()?.elicitation?.form) return undefined;
  return async (action, signal) => {
    try {
      const answer = await server.elicitInput(
        { message: describe(action), requestedSchema: { type: 'object', properties: {} } },
        // The signal decides how long a person may take. The SDK would otherwise wait for a minute.
        { signal, timeout: HOUR },
      );
      return answer.action === 'accept' ? 'once' : 'reject';
    } catch (error) {
      if (!signal.aborted) onEvent({ type: 'warning', message: `nobody could be asked: ${errorMessage(error)}` });
      return 'reject';
    }
  };
}

function describe({ title, kind, paths, detail }: Action): string {
  const question = `An agent that was given a task asks permission (${kind}): ${oneLine(title)}`;
  return [question, ...paths.map((path) => oneLine(path)), clip(printable(detail), 2000)].join('\n').trimEnd();
}
