import { isUnspaced, pairsOf, partsOf, termsOf, wordsOf } from '../indexing/terms.ts';
import { KB } from '../text/units.ts';

export const MAX_QUERY_LENGTH = 16 * KB;
const MAX_LITERAL_LENGTH = 200;

const STOP_WORDS = new Set(
  termsOf(`a about after all also an and any are as at be because been before being but by can could did do does doing
    don doesn for from had has have how i if in into is isn it its just me more my no not of on only or our s should so
    some such t than that the their them then there these they this those to too was we were what when where whether
    which while who why will with would you your`),
);

/** These say what is to be done to the code, not which code. */
const TASK_WORDS = new Set(
  termsOf(`add allow avoid better bug change correct correctly ensure fix handle implement improve instead issue make
    new prevent properly refactor remove simplify support update use`),
);
const TASK_WORD_WEIGHT = 0.3;

// What a model imagined may be wrong, so it counts for less than what the user said.
const IMAGINED_WEIGHT = 0.3;

// `quoted`, joined.by::something, or called(.
const CODE = /`[^`\n]+`|\b\w+(?:(?:\.|::|#|->)\w+)+|\b\w+\(/g;

export interface Query {
  text: string;
  /** Each term, and how much it counts. */
  terms: Map<string, number>;
  /** The pairs of terms that stand side by side. */
  phrases: (readonly [string, string])[];
  /** The words that are written as code is. */
  symbols: string[];
  /** The name that the query ends in, if it is nothing but a name such as `parse` or `Cart.total()`. */
  name: string | undefined;
  /** The text, if it is short and more than one plain word, so that code may hold it exactly. */
  literal: string | undefined;
  /** What stands between spaces and is no plain word, such as `Content-Type` or `max_age`. */
  fragments: string[];
}

/** Any text is a query: nothing in it is an operator. `imagined` is code that a model wrote to answer it. */
export function parseQuery(given: string, imagined = ''): Query {
  const text = given.trim().slice(0, MAX_QUERY_LENGTH);
  const words = wordsOf(text);
  const terms = weighTerms(words);
  const parts = words.flatMap((word) => (isUnspaced(word) ? [] : partsOf(word).flatMap(termsOf)));
  const phrases = parts.slice(1).map((second, place) => [parts[place] ?? '', second] as const);
  const telling = phrases.filter((pair) => pair.every((term) => terms.has(term)));
  for (const term of weighTerms(wordsOf(imagined.slice(0, MAX_QUERY_LENGTH))).keys()) {
    if (!terms.has(term)) terms.set(term, IMAGINED_WEIGHT);
  }
  return {
    text,
    terms,
    phrases: [...new Map(telling.map((pair) => [pair.join(' '), pair])).values()],
    symbols: [
      ...new Set([...words.filter((word) => partsOf(word).length > 1), ...(text.match(CODE) ?? []).flatMap(wordsOf)]),
    ],
    name: /^(?:[\w$]+(?:\.|::|#|->))*([\w$]+[?!]?)(?:\(\))?$/.exec(text)?.[1],
    literal: isLiteral(text) ? text : undefined,
    fragments: [...new Set(text.match(/\w\S+\w/g))].filter((fragment) => fragment !== text && isLiteral(fragment)),
  };
}

function isLiteral(text: string): boolean {
  return text.length <= MAX_LITERAL_LENGTH && !/^[A-Z]?[a-z]*$/.test(text);
}

function weighTerms(words: string[]): Map<string, number> {
  const all = words.flatMap((word) => (isUnspaced(word) && word.length > 1 ? pairsOf(word) : termsOf(word)));
  const telling = all.filter((term) => !STOP_WORDS.has(term));
  const counts = new Map<string, number>();
  for (const term of telling.length > 0 ? telling : all) counts.set(term, (counts.get(term) ?? 0) + 1);
  // In a long report, a word that comes back is what the report is about.
  const weigh = (term: string, count: number) =>
    (TASK_WORDS.has(term) ? TASK_WORD_WEIGHT : 1) * (1 + Math.log(count) / 2);
  return new Map([...counts].map(([term, count]) => [term, weigh(term, count)]));
}
