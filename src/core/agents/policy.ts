import type { PermissionOption, RequestPermissionOutcome } from '@agentclientprotocol/sdk';
import { allowsAll, type Policy } from '../config/vocabulary.ts';
import type { Action, Approval } from '../models/types.ts';

const READING = new Set(['read', 'search', 'fetch', 'think']);

export function onlyReads({ kind }: Action): boolean {
  return READING.has(kind);
}

/** What a policy makes of a request. `lent` is whether it is for one of Polaris's own read-only tools. */
export function decide(policy: Policy, action: Action, lent: boolean): 'once' | 'reject' | 'ask' {
  if (policy === 'refuse') return 'reject';
  if (allowsAll(policy) || lent) return 'once';
  if (policy === 'ask') return 'ask';
  return onlyReads(action) ? 'once' : 'reject';
}

/** What "always" covers: every action of that kind or, for tools of no known kind, that one tool. */
export function scopeOf({ kind, title }: Action): string {
  return kind === 'other' ? `tool ${title}` : kind;
}

/**
 * The agent's option that carries out a decision. Polaris remembers "always" itself, since an agent would
 * leave its asking mode or save the permission in the project's settings, where it outlives the policy.
 */
export function outcomeOf(
  options: readonly PermissionOption[],
  approval: Approval,
  lasting: boolean,
): RequestPermissionOutcome {
  const kinds =
    approval === 'reject' ? ['reject_once', 'reject_always'] : ['allow_once', ...(lasting ? ['allow_always'] : [])];
  const candidates = kinds.flatMap((kind) => options.filter((option) => option.kind === kind));
  const plain = candidates.find((option) => option.kind !== 'allow_once' || !SWITCHES_MODE.test(option.optionId));
  const chosen = plain ?? candidates[0];
  return chosen ? { outcome: 'selected', optionId: chosen.optionId } : { outcome: 'cancelled' };
}

/** Qwen Code marks as `allow_once` an option that also changes its mode. */
const SWITCHES_MODE = /switch|always|auto|mode/i;
