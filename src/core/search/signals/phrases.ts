import { sequenceOf } from '../../indexing/terms.ts';
import { chunksContaining, chunksWithPhrase } from '../../store/index/postings.ts';
import type { Corpus } from '../corpus.ts';
import type { Query } from '../query/query.ts';
import { idf, Scores } from './scores.ts';

const MAX_PHRASES = 24;
const MAX_FRAGMENTS = 16;
// Beside the whole query, this is what a fragment of it is worth if only one file has it.
const FRAGMENT = 0.4;

/** A message is looked for in runs of this many words, so that its variable parts cost only the runs that they are in. */
const RUN = 3;
const MAX_RUNS = 60;
const MAX_HOLDERS = 8;
/** With this many of its runs, a chunk surely has the message. */
const SURE_RUNS = 5;

export function scorePhrases({ index, chunkCount }: Corpus, { phrases }: Query, terms: Map<string, number>): Scores {
  const scores = new Scores();
  for (const phrase of phrases.filter((pair) => pair.every((term) => terms.has(term))).slice(0, MAX_PHRASES)) {
    const holders = chunksWithPhrase(index, phrase);
    const worth = idf(holders.length, chunkCount);
    for (const chunk of holders) scores.add(chunk, worth);
  }
  return scores;
}

/** The chunks, `among` some or else all, that hold the query or its fragments of code exactly as they are written. */
export function scoreLiterals({ index, files }: Corpus, { literal, fragments }: Query, among?: number[]): Scores {
  const scores = new Scores(literal ? chunksContaining(index, literal, among).map(([chunk]) => [chunk, 1]) : []);
  for (const fragment of among ? fragments.slice(0, MAX_FRAGMENTS) : []) {
    const holders = chunksContaining(index, fragment, among);
    const spread = new Set(holders.map(([, file]) => file)).size;
    for (const [chunk] of holders) scores.add(chunk, (FRAGMENT * idf(spread, files.size)) / idf(1, files.size));
  }
  return scores;
}

/** The chunks that may have printed one of the query's messages. */
export function scoreMessages({ index }: Corpus, { messages }: Query): Scores {
  const scores = new Scores();
  let room = MAX_RUNS;
  for (const words of messages.map(sequenceOf)) {
    const runs = words.slice(RUN - 1, RUN - 1 + room).map((_, start) => words.slice(start, start + RUN));
    room -= runs.length;
    const found = new Scores();
    for (const holders of runs.map((run) => chunksWithPhrase(index, run))) {
      for (const chunk of holders.length <= MAX_HOLDERS ? holders : []) found.add(chunk, 1);
    }
    found.forEach((count, chunk) => scores.raise(chunk, Math.min(1, count / Math.min(SURE_RUNS, runs.length)) ** 2));
  }
  return scores;
}
