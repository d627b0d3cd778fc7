import * as z from 'zod';
import { estimateTokens, plural } from '../text/units.ts';

const USUAL_TOKENS = 4000;
/** Claude Code refuses a result of more than 25,000. */
export const MAX_TOKENS = 20_000;

export const maxTokens = z
  .int()
  .min(100)
  .max(MAX_TOKENS)
  .default(USUAL_TOKENS)
  .describe('The most that the result may take up, at four characters a token.');

/** As many of the first lines as fit, and then how many did not. */
export function fitLines(lines: readonly string[], tokens: number): string {
  const whole = lines.join('\n');
  if (estimateTokens(whole) <= tokens) return whole;
  const rest = (count: number) => `[${plural(count, 'more line')}: ask for less, or raise max_tokens]`;
  let room = tokens - estimateTokens(rest(lines.length));
  const shown = lines.filter((line) => (room -= estimateTokens(`${line}\n`)) >= 0);
  return [...shown, rest(lines.length - shown.length)].join('\n');
}
