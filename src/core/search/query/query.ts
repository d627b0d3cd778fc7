import { stripVTControlCharacters } from 'node:util';
import { isUnspaced, pairsOf, partsOf, sequenceOf, termsOf, wordsOf } from '../../indexing/terms.ts';
import { KB } from '../../text/units.ts';
import { messageIn, type Passage, passagesOf } from './passages.ts';
import { type Pointer, pointersIn } from './pointers.ts';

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

/** What a word, and a name of code, counts for in each part of a report. */
const WORTH: Record<Passage['kind'], { word: number; name: number }> = {
  title: { word: 1, name: 1 },
  prose: { word: 0.7, name: 0.6 },
  code: { word: 0.25, name: 0.4 },
  message: { word: 0.3, name: 0.4 },
};

// `quoted`, joined.by::something, called( or, inside a sentence, Capitalised.
const CODE = /`[^`\n]+`|\b\w+(?:(?:\.|::|#|->)\w+)+|\b\w+\(|(?<=[\w,] )[A-Z][a-z]+\b/g;

export interface Query {
  text: string;
  /** It is a bug report, a failure's output or another long text, and not a few words. */
  isReport: boolean;
  /** What says which kind of file is wanted: all of a short query, and a report's title. */
  title: string;
  /** Each term, and how much it counts. */
  terms: Map<string, number>;
  /** The pairs of terms that stand side by side. */
  phrases: (readonly [string, string])[];
  /** The words that are written as code is, and how much each counts. */
  names: Map<string, number>;
  /** The name that the query ends in, if it is nothing but a name such as `parse` or `Cart.total()`. */
  name: string | undefined;
  /** The text, if it is short and more than one plain word, so that code may hold it exactly. */
  literal: string | undefined;
  /** What stands between spaces and is no plain word, such as `Content-Type` or `max_age`. */
  fragments: string[];
  pointers: Pointer[];
  /** What the project's code may have printed. */
  messages: string[];
}

export interface QueryOptions {
  /** Code that a model wrote to answer it. */
  imagined?: string;
  /** Gives the lines of the project's issue templates. */
  formLines?: () => ReadonlySet<string>;
}

/** Any text is a query: nothing in it is an operator. */
export function parseQuery(given: string, { imagined = '', formLines }: QueryOptions = {}): Query {
  const text = withinLimit(given);
  const pointers = pointersIn(text);
  const isReport = text.length > MAX_LITERAL_LENGTH || text.split('\n').length > 2;
  const read = isReport ? passagesOf(text, pointers, formLines?.() ?? new Set()) : [];
  const passages: Passage[] = read.length > 0 ? read : [{ kind: 'title', text }];
  const textsOf = (...kinds: Passage['kind'][]) =>
    passages.flatMap(({ kind, text }) => (kinds.includes(kind) ? [text] : []));

  const prose = textsOf('title', 'prose').join(' ');
  const terms = weighTerms(passages);
  const phrases = textsOf('title')
    .flatMap(pairsIn)
    .filter((pair) => pair.every((term) => terms.has(term)));
  for (const term of weighTerms([{ kind: 'title', text: imagined.slice(0, MAX_QUERY_LENGTH) }]).keys()) {
    if (!terms.has(term)) terms.set(term, IMAGINED_WEIGHT);
  }
  return {
    text,
    isReport,
    title: textsOf('title').join(),
    terms,
    phrases: [...new Map(phrases.map((pair) => [pair.join(' '), pair])).values()],
    names: weighNames(passages),
    name: /^(?:[\w$]+(?:\.|::|#|->))*([\w$]+[?!]?)(?:\(\))?$/.exec(text)?.[1],
    literal: isLiteral(text) ? text : undefined,
    fragments: [...new Set(prose.match(/\w\S+\w/g))].filter((each) => each !== text && isLiteral(each)),
    pointers,
    messages: [...new Set(isReport ? [...textsOf('message'), ...textsOf('title')] : [messageIn(text) ?? text])],
  };
}

/** Plain lines, without a terminal's colours. A log that is too long keeps both ends, since it fails at the last. */
export function withinLimit(given: string): string {
  const whole = given.trim();
  const half = MAX_QUERY_LENGTH / 2;
  const text = whole.length > MAX_QUERY_LENGTH ? `${whole.slice(0, half - 1)}\n${whole.slice(-half)}` : whole;
  return stripVTControlCharacters(text).replace(/\r\n?/g, '\n');
}

function isLiteral(text: string): boolean {
  return text.length <= MAX_LITERAL_LENGTH && !/^[A-Z]?[a-z]*$/.test(text);
}

function pairsIn(text: string): (readonly [string, string])[] {
  const parts = sequenceOf(text);
  return parts.slice(1).map((second, place) => [parts[place] ?? '', second]);
}

function weighTerms(passages: readonly Passage[]): Map<string, number> {
  const all = passages.flatMap(({ kind, text }) =>
    wordsOf(text)
      .flatMap((word) => (isUnspaced(word) && word.length > 1 ? pairsOf(word) : termsOf(word)))
      .map((term) => [term, WORTH[kind].word * (TASK_WORDS.has(term) ? TASK_WORD_WEIGHT : 1)] as const),
  );
  const telling = all.filter(([term]) => !STOP_WORDS.has(term));
  return combineMentions(telling.length > 0 ? telling : all);
}

function weighNames(passages: readonly Passage[]): Map<string, number> {
  const namesIn = (text: string) => [
    ...new Set([
      ...wordsOf(text).filter((word) => partsOf(word).length > 1),
      ...(text.match(CODE) ?? []).flatMap(wordsOf),
    ]),
  ];
  return combineMentions(
    passages.flatMap(({ kind, text }) => namesIn(text).map((name) => [name, WORTH[kind].name] as const)),
  );
}

/** Each word counts as much as its best mention, and more if it comes back: then it is what the report is about. */
function combineMentions(mentions: readonly (readonly [word: string, worth: number])[]): Map<string, number> {
  const seen = new Map<string, { best: number; sum: number }>();
  for (const [word, worth] of mentions) {
    const { best = 0, sum = 0 } = seen.get(word) ?? {};
    seen.set(word, { best: Math.max(best, worth), sum: sum + worth });
  }
  return new Map([...seen].map(([word, { best, sum }]) => [word, best * (1 + Math.log(sum / best) / 2)]));
}
