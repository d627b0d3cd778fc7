import type { TaskResult } from '../loop/summary.ts';
import type { Plan } from '../plan/plan.ts';
import { type Evidence, receiptLines } from '../qa/evidence/receipt.ts';
import { readTicket } from '../task/request.ts';
import { clip } from '../text/clip.ts';
import { oneLine, printable } from '../text/printable.ts';
import type { Granted } from './granted.ts';

// What a person who must review a run is told first, in every view.

const REASONS_SHOWN = 4;
const ASKED_LENGTH = 2000;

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

/** The tasks that running the code has left in doubt, or that let something in, the most doubtful first. */
export function readFirst(results: readonly TaskResult[], granted: readonly Granted[] = []): Doubt[] {
  const doubts = results.flatMap((result) => {
    const { id, task, evidence } = result;
    const { dependencies = [], allowances = [] } = granted.find((each) => each.id === id) ?? {};
    const grants = [
      ...(dependencies.length > 0 ? [`New dependencies: ${dependencies.join('; ')}`] : []),
      ...allowances.map((allowance) => `Allowed: ${allowance}`),
    ].map((line) => oneLine(line, 400));
    const why = [...(evidence && standingOf(result) !== 'proven' ? doubtsIn(evidence) : []), ...grants];
    const { reasons = [], unnoticed = [] } = evidence ?? {};
    const weight = reasons.filter(({ kind }) => kind !== 'no-code').length + unnoticed.length + grants.length;
    return why.length > 0 ? { id, task, weight, why } : [];
  });
  return doubts.sort((a, b) => b.weight - a.weight);
}

function doubtsIn(evidence: Evidence): string[] {
  const requirements = evidence.requirements.filter(({ status }) => status !== 'met');
  const why = receiptLines({ ...evidence, requirements, fail_to_pass: [], noticed: [], not_tried: [] });
  return why.length > 0 ? why.slice(0, REASONS_SHOWN) : ['No test shows it.'];
}

/** What the loop was given or else the prose above the plan, without a tracker's fields. */
export function askedOf(task: string | null | undefined, { prose }: Plan): string {
  const given = task ?? prose.replace(/^# Polaris Plan\s*/, '').replace(/^The request:\s+(`{3,})\n([^]*)\n\1$/m, '$2');
  const { title, body } = readTicket(given.trim());
  return clip(printable(`${title ?? ''}\n\n${body}`).trim(), ASKED_LENGTH);
}
