import { MINUTE } from '../../text/units.ts';

export interface Interval {
  from: number;
  to: number;
}

/**
 * Where each interval lies on a track, as shares of its width. They are given in the order of their starts.
 * A loop can rest for a night between two runs, so no pause takes more room than a minute or the longest interval.
 */
export function layOut(intervals: readonly Interval[]): { start: number; length: number }[] {
  const longestPause = Math.max(MINUTE, ...intervals.map(({ from, to }) => to - from));
  let skipped = intervals[0]?.from ?? 0;
  let reached = skipped;
  const moved = intervals.map(({ from, to }) => {
    skipped += Math.max(0, from - reached - longestPause);
    reached = Math.max(reached, to);
    return { start: from - skipped, length: to - from };
  });
  const width = Math.max(reached - skipped, 1);
  return moved.map(({ start, length }) => ({ start: start / width, length: length / width }));
}
