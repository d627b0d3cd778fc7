import { join } from 'node:path';
import { userFolder } from '../config/locations.ts';
import { InputError } from '../errors.ts';
import type { Turn } from '../models/turn.ts';
import { acquireLock, type Lock } from '../store/lock.ts';
import { plural } from '../text/units.ts';
import { currentDepth } from './environment.ts';

const DEFAULT_SLOTS = 4;

/**
 * Waits until fewer than the allowed number of this agent's turns are running, across all of the user's processes.
 * Each depth has its own slots, or turns that had all delegated would wait for each other for ever.
 */
export function takeSlot(agent: string, turn: Turn): Promise<Lock> {
  const slots = slotCount();
  const folder = join(userFolder('state'), 'slots', agent);
  const paths = Array.from({ length: slots }, (_, slot) => join(folder, `${currentDepth()}-${slot}.lock`));
  const onWait = () =>
    turn.emit({ type: 'waiting', message: `${agent} is busy with ${plural(slots, 'turn')}; waiting` });
  return turn.waitFor(acquireLock(paths, turn.signal, onWait));
}

function slotCount(): number {
  const given = process.env.POLARIS_ACP_LLM_CONCURRENCY;
  if (!given) return DEFAULT_SLOTS;
  if (/^\d{1,4}$/.test(given) && Number(given) > 0) return Number(given);
  throw new InputError(`POLARIS_ACP_LLM_CONCURRENCY must be a whole number from 1 to 9999, not "${given}"`);
}
