import { chunksContaining, chunksDefining, chunksWithPhrase, type Place } from '../store/index/postings.ts';
import type { Corpus } from './corpus.ts';
import type { Query } from './query.ts';
import { rarity, Scores } from './scores.ts';

const MAX_PHRASES = 24;
const MAX_SYMBOLS = 100;
const MAX_FRAGMENTS = 16;

// Beside the whole query, this is what a fragment of it is worth if only one file has it.
const FRAGMENT = 0.4;

/** A query that is only a name asks for its definition, the more surely if no one would write it in prose. */
const NAME_ALONE = { asCode: 6, asWord: 3 };

/** Scores of chunks that keywords may not have found. */
interface Found {
  scores: Scores;
  places: Place[];
}

export function scorePhrases({ index, chunkCount }: Corpus, { phrases }: Query, terms: Map<string, number>): Scores {
  const scores = new Scores();
  for (const phrase of phrases.filter((pair) => pair.every((term) => terms.has(term))).slice(0, MAX_PHRASES)) {
    const holders = chunksWithPhrase(index, phrase);
    const worth = rarity(holders.length, chunkCount);
    for (const chunk of holders) scores.add(chunk, worth);
  }
  return scores;
}

/** The chunks, `among` some or else all, that hold the query or its fragments of code exactly as they are written. */
export function scoreLiterals({ index, files }: Corpus, { literal, fragments }: Query, among?: number[]): Found {
  const places = literal ? chunksContaining(index, literal, among) : [];
  const scores = new Scores(places.map(([chunk]) => [chunk, 1]));
  for (const fragment of among ? fragments.slice(0, MAX_FRAGMENTS) : []) {
    const holders = chunksContaining(index, fragment, among);
    const spread = new Set(holders.map(([, file]) => file)).size;
    for (const [chunk] of holders) scores.add(chunk, (FRAGMENT * rarity(spread, files.size)) / rarity(1, files.size));
  }
  return { scores, places };
}

/** A name inside a sentence is only a hint, and a weaker one if many define it. Another case counts half. */
export function scoreDefinitions({ index }: Corpus, { name, symbols }: Query): Found {
  const found: Found = { scores: new Scores(), places: [] };
  for (const symbol of name ? [name] : symbols.slice(0, MAX_SYMBOLS)) {
    const chunks = chunksDefining(index, symbol);
    const strength = name ? NAME_ALONE[symbols.length > 0 ? 'asCode' : 'asWord'] : 1 / Math.sqrt(chunks.length);
    for (const [chunk, file, spelling] of chunks) {
      found.scores.raise(chunk, spelling === symbol ? strength : strength / 2);
      found.places.push([chunk, file]);
    }
  }
  return found;
}

/** The files that define the identifier that is the whole query, if no source file does: a test's name asks for it. */
export function soleDefiners({ index, isSource }: Corpus, { name, symbols }: Query): Set<number> {
  const chunks = name && symbols.length > 0 ? chunksDefining(index, name) : [];
  const files = chunks.flatMap(([, file, spelling]) => (spelling === name ? [file] : []));
  return new Set(files.some(isSource) ? [] : files);
}
