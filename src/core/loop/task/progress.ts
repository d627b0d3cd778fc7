import { createHash } from 'node:crypto';
import type { Task } from '../../plan/plan.ts';
import type { Progress } from './record.ts';

/** Fruitless turns in a row, after which an agent is stuck. */
const MAX_STRIKES = 2;
const REMEMBERED = 24;

export function freshProgress(): Progress {
  return { seen: [], strikes: {} };
}

/** Times, counts and addresses differ between two runs of the same failure. */
export function fingerprint(text: string): string {
  return digest(text.replace(/0x[\da-f]+|[\d.]+/g, '#'));
}

export function detailsFingerprint({ details }: Task): string {
  return digest(details.join('\n'));
}

export function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 16);
}

/** Notes a turn that fell short. It was fruitless if it came back to a tree or a failure that has been seen. */
export function afterSetback({ seen, strikes }: Progress, agent: string, signs: readonly string[]): Progress {
  const fruitless = signs.some((sign) => seen.includes(sign));
  return {
    seen: [...seen.filter((sign) => !signs.includes(sign)), ...signs].slice(-REMEMBERED),
    strikes: { ...strikes, [agent]: fruitless ? (strikes[agent] ?? 0) + 1 : 0 },
  };
}

export function stuckAgents({ strikes }: Progress): string[] {
  return Object.entries(strikes).flatMap(([agent, count]) => (count >= MAX_STRIKES ? [agent] : []));
}

/** The user may have removed the cause before running the loop again, so a stuck agent gets one more turn. */
export function withLastChance({ seen, strikes }: Progress): Progress {
  const eased = Object.entries(strikes).map(([agent, count]) => [agent, Math.min(count, MAX_STRIKES - 1)] as const);
  return { seen, strikes: Object.fromEntries(eased) };
}
