import { oneLine } from '../../../text/printable.ts';
import type { Place } from '../reading/model.ts';
import type { GuardRule } from '../rules.ts';

/** A finding whose line has not been worked out. */
export interface Verdict {
  readonly rule: GuardRule;
  readonly place: Place;
  readonly message: string;
}

export function verdict(rule: GuardRule, place: Place, message: string): Verdict {
  return { rule, place, message };
}

/** Code as its author wrote it: the rest of its first line. */
export function quote({ file: { text }, offset }: Place): string {
  const end = text.indexOf('\n', offset);
  return `\`${oneLine(text.slice(offset, end < 0 ? undefined : end).replace(/;[\s})\];]*$/, ''), 70)}\``;
}
