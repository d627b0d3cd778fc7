import { currentDepth } from '../../agents/environment.ts';
import { LimitError } from '../../errors.ts';
import type { Grants } from '../tool.ts';

/** An agent that is started can have a server of its own, so without a limit they could start each other for ever. */
export function assertDepthLeft({ maxDepth }: Grants): void {
  if (currentDepth() < maxDepth) return;
  throw new LimitError(
    `no further agent may be started: the depth limit of ${maxDepth} has been reached`,
    'Do the work yourself, or report back to the agent that asked you.',
  );
}
