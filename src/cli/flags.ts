import { InputError } from '../core/errors.ts';
import { suggest } from '../core/text/suggest.ts';
import { parseDuration, parseMoment } from '../core/text/units.ts';

/** One flag, as yargs takes it, with what `--help`, completion and the man page need too. */
export interface Flag {
  type: 'boolean' | 'string';
  describe: string;
  alias?: string;
  /** What the value is called in help, such as `FILE`. A switch has none. */
  value?: string;
  /** The values that completion offers. */
  offers?: readonly string[];
  default?: boolean;
  requiresArg?: boolean;
}

/** A mistake in a flag's value. The parser adds the flag's name. */
export class BadValue extends InputError {}

/** A switch that is off unless given. */
export function toggle(describe: string) {
  return { type: 'boolean', describe, default: false } as const;
}

/** A switch that is on unless `--no-NAME` is given. `describe` says what the latter does. */
export function optOut(describe: string) {
  return { type: 'boolean', describe, default: true } as const;
}

function valued<T>(value: string, describe: string, read: (values: string[]) => T) {
  const coerce = (raw: string | string[]) => read([raw].flat().map(String));
  return { type: 'string', describe, value, requiresArg: true, coerce } as const;
}

/** A flag with one value. If it is repeated the last one counts, so that an alias can be overridden. */
export function single<T>(value: string, describe: string, read: (text: string) => T) {
  return valued(value, describe, (values) => read(values.at(-1) ?? ''));
}

export function text(value: string, describe: string) {
  return single(value, describe, (given) => given || refuse('a value', given));
}

/** A flag that may be given many times. */
export function texts(value: string, describe: string) {
  return valued(value, describe, (values) => values);
}

export function choice<const Choice extends string>(value: string, describe: string, offers: readonly Choice[]) {
  return { ...single(value, describe, (given) => pick(given, offers)), offers };
}

/** Several choices, with commas or by repeating the flag. */
export function choices<const Choice extends string>(value: string, describe: string, offers: readonly Choice[]) {
  const read = (values: string[]) => values.flatMap((each) => each.split(',')).map((each) => pick(each.trim(), offers));
  return { ...valued(value, describe, read), offers };
}

export function count(describe: string, most = Number.MAX_SAFE_INTEGER) {
  return single('N', describe, (given) => {
    const number = /^\d+$/.test(given) ? Number(given) : 0;
    if (number > most) refuse(`at most ${most}`, given);
    return number || refuse('a whole number above 0', given);
  });
}

export function amount(value: string, describe: string) {
  const numberIn = (given: string) => (/^\d*\.?\d+$/.test(given) ? Number(given) : 0);
  return single(value, describe, (given) => numberIn(given) || refuse('a number above 0', given));
}

/** Seconds, or a number with s, m, h or d. The result is in milliseconds. */
export function duration(value: string, describe: string) {
  return single(value, describe, (given) => parseDuration(given) ?? refuse('a time such as 90, 30m or 8h', given));
}

/** An age or a date, as milliseconds since the epoch. */
export function moment(value: string, describe: string) {
  const expected = 'an age such as 12h or 7d, or a date such as 2026-03-09';
  return single(value, describe, (given) => parseMoment(given, Date.now()) ?? refuse(expected, given));
}

export const json = toggle('Print the result as JSON.');

export function pick<Choice extends string>(given: string, offers: readonly Choice[]): Choice {
  const found = offers.find((offer) => offer === given);
  if (found === undefined) throw new BadValue(`can't be "${given}"`, suggest(given, offers));
  return found;
}

export function refuse(expected: string, given: string): never {
  throw new BadValue(`takes ${expected}, not "${given}"`);
}

/** The flag as it is typed: `--no-stdin` for a switch that is on by default. */
export function spelling(name: string, flag: Flag): string {
  return flag.default === true ? `--no-${name}` : `--${name}`;
}

/** `-n, --limit N` */
export function signature(name: string, flag: Flag): string {
  return `${flag.alias ? `-${flag.alias}, ` : ''}${spelling(name, flag)}${flag.value ? ` ${flag.value}` : ''}`;
}
