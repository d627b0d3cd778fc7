import yargs from 'yargs/yargs';
import { InputError } from '../core/errors.ts';
import { suggest } from '../core/text/suggest.ts';
import { BadValue, type Flag, spelling } from './flags.ts';

export type Flags = Record<string, Flag & { coerce?: (raw: string | string[]) => unknown }>;

export type FlagValues<Definitions extends Flags> = ReturnType<typeof parseFlags<Definitions>>;

const SYNTAX = {
  'dot-notation': false,
  'parse-numbers': false,
  'parse-positional-numbers': false,
  'populate--': true,
  // A prompt such as "- fix this" is a word. What looks like a flag but is none is refused below.
  'unknown-options-as-args': true,
};

export function parseFlags<Definitions extends Flags>(args: readonly string[], definitions: Definitions) {
  // yargs replaces what `coerce` throws with an error of its own, so the first mistake is kept here.
  let mistake: InputError | undefined;
  const reporting = Object.entries(definitions).map(([name, { coerce, ...flag }]) => {
    const read = (raw: string | string[]) => {
      try {
        return coerce ? coerce(raw) : raw;
      } catch (error) {
        if (error instanceof BadValue) mistake ??= new InputError(`--${name} ${error.message}`, error.advice);
        throw error;
      }
    };
    return [name, { ...flag, coerce: read }] as const;
  });
  const options: Definitions = { ...definitions, ...Object.fromEntries(reporting) };

  return yargs(args)
    .parserConfiguration(SYNTAX)
    .detectLocale(false)
    .help(false)
    .version(false)
    .options(options)
    .fail((message) => {
      throw mistake ?? new InputError(message.replace(/^Not enough arguments following: (.*)/, '--$1 needs a value'));
    })
    .check(({ _: words }) => {
      const unknown = words.map(String).find((word) => /^--?[a-z][\w-]*(=|$)/i.test(word));
      if (unknown === undefined) return true;
      const [given = ''] = unknown.split('=');
      const known = Object.entries(definitions).map(([name, flag]) => spelling(name, flag));
      mistake = new InputError(`unknown flag ${given}`, suggest(given, known));
      return false;
    })
    .parseSync();
}
