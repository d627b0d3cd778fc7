import { Interrupted } from '../../errors.ts';
import { SECOND } from '../../text/units.ts';
import { stopIsRequested } from '../state/lock.ts';
import type { Run } from './run.ts';

const TICK_MS = 100;

/** The most running time that a crash can leave uncounted. */
export const SAVE_EVERY = 10 * SECOND;

/** Watches the clock and the user's requests until the returned function is called. */
export function startPulse(run: Run, onTick: () => void): () => void {
  const tick = () => {
    try {
      if (!run.options.isAlone && stopIsRequested(run.root)) throw new Interrupted('SIGTERM');
      run.assertGoing();
      if (run.store.unsavedMs >= SAVE_EVERY) run.store.save();
      onTick();
    } catch (error) {
      run.abort(error);
    }
  };
  const timer = setInterval(tick, TICK_MS).unref();
  return () => clearInterval(timer);
}
