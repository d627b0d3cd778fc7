import { closest, distance } from 'fastest-levenshtein';

/** Advice for a word that is none of `known`: the likely fix if there is one, else all the choices. */
export function suggest(word: string, known: readonly string[]): string {
  const nearest = closest(word.toLowerCase(), known);
  const near = known.length > 0 && distance(word.toLowerCase(), nearest) <= Math.max(2, nearest.length / 3);
  return near ? `Did you mean ${nearest}?` : `Use one of: ${known.join(', ')}.`;
}
