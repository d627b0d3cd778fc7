import type { TaskResult } from '../loop/summary.ts';
import { receiptLines } from '../qa/evidence/receipt.ts';

// What a person who must review a run is told first, in every view.

const REASONS_SHOWN = 4;

/** How far a finished task can be trusted. A sign never stands for two of these. */
export const STANDINGS = {
  proven: { sign: '✓', meaning: 'proven: tests fail without it, run its lines, and notice when it is broken' },
  survived: { sign: '!', meaning: 'proven, but broken on purpose in a way that no test noticed' },
  reviewed: { sign: '◐', meaning: 'reviewed: the checks pass, but only a model vouches for what it does' },
};
export type Standing = keyof typeof STANDINGS;

export function standingOf(result: TaskResult | undefined): Standing | undefined {
  if (!result?.level) return undefined;
  return result.level === 'proven' && result.evidence?.unnoticed.length ? 'survived' : result.level;
}

/** What the signs mean that these results have. */
export function legendOf(results: readonly TaskResult[]): string[] {
  const standings = new Set(results.flatMap((result) => standingOf(result) ?? []));
  return [...standings].map((standing) => `${STANDINGS[standing].sign} ${STANDINGS[standing].meaning}`);
}

export interface Doubt {
  id: string;
  task: string;
  why: string[];
}

/** The tasks that running the code has left in doubt, the most doubtful first. */
export function readFirst(results: readonly TaskResult[]): Doubt[] {
  const doubts = results.flatMap((result) => {
    const { id, task, evidence } = result;
    if (!evidence || standingOf(result) === 'proven') return [];
    const { reasons, unnoticed } = evidence;
    const requirements = evidence.requirements.filter(({ status }) => status !== 'met');
    const why = receiptLines({ ...evidence, requirements, fail_to_pass: [], noticed: [], not_tried: [] });
    const weight = reasons.filter(({ kind }) => kind !== 'no-code').length + unnoticed.length;
    return { id, task, weight, why: why.length > 0 ? why.slice(0, REASONS_SHOWN) : ['No test shows it.'] };
  });
  return doubts.sort((a, b) => b.weight - a.weight);
}
