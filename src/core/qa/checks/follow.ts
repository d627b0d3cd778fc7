import { type ChildRequest, type Ending, streamChild } from '../../process/run.ts';
import { MINUTE, SECOND } from '../../text/units.ts';
import { Progress } from '../ledger/progress.ts';

/** A check with no time limit is ended only when no test has finished for this long. */
const PATIENCE = 10 * MINUTE;

export interface Following {
  /** Where the reporters write. */
  results: string;
  onOutput: (chunk: Buffer) => void;
  /** Told how many tests have finished, as that grows. */
  onProgress: (tests: number) => void;
}

/** Runs a check's process, and watches its tests finish. */
export async function followCheck(
  child: ChildRequest & { signal: AbortSignal },
  { results, onOutput, onProgress }: Following,
): Promise<Pick<Ending, 'code' | 'timedOut'>> {
  const [progress, stalled] = [new Progress(results), new AbortController()];
  let quietMs = 0;
  const timer = setInterval(() => {
    quietMs = progress.hasAdvanced() ? 0 : quietMs + SECOND;
    if (quietMs === 0 && progress.tests > 0) onProgress(progress.tests);
    if (quietMs >= PATIENCE && child.timeoutMs === undefined) stalled.abort();
  }, SECOND);
  try {
    return await streamChild({ ...child, signal: AbortSignal.any([child.signal, stalled.signal]) }, (chunk) => {
      progress.hear(chunk);
      onOutput(chunk);
    });
  } catch (error) {
    if (child.signal.aborted || !stalled.signal.aborted) throw error;
    return { code: null, timedOut: true };
  } finally {
    clearInterval(timer);
  }
}
