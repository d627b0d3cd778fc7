import { isUnspaced, pairsOf, termsOf, termsOfWord, wordsOf } from '../indexing/terms.ts';

const STOP_WORDS = new Set(
  termsOf(`a about after all also an and any are as at be because been before being but by can could did do does doing
    don doesn for from had has have how i if in into is isn it its just me more my no not of on only or our s should so
    some such t than that the their them then there these they this those to too was we were what when where whether
    which while who why will with would you your`),
);

export interface Query {
  text: string;
  /** Each term, and how much it counts. */
  terms: Map<string, number>;
}

/** Any text is a query: nothing in it is an operator. */
export function parseQuery(text: string): Query {
  const all = wordsOf(text).flatMap((word) =>
    isUnspaced(word) && word.length > 1 ? pairsOf(word) : termsOfWord(word),
  );
  const telling = all.filter((term) => !STOP_WORDS.has(term));
  return { text, terms: new Map((telling.length > 0 ? telling : all).map((term) => [term, 1])) };
}
