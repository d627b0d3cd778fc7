import { posix } from 'node:path';
import { moduleName } from '../indexing/module-name.ts';
import { partsOf, termsOf, wholeTerm } from '../indexing/terms.ts';
import type { Database } from '../store/database.ts';
import { countChunks } from '../store/index/chunks.ts';
import type { IndexedFile } from '../store/index/files.ts';
import {
  chunksContaining,
  chunksDefining,
  chunksWithPhrase,
  firstChunks,
  type Place,
} from '../store/index/postings.ts';
import type { Neighbour } from '../store/index/vectors.ts';
import { fuse } from './fusion.ts';
import { type KeywordScores, rarity, scoreKeywords, tellingTerms } from './keywords.ts';
import type { Query } from './query.ts';
import type { Evidence } from './rank.ts';
import { roleOf } from './roles.ts';
import { Scores } from './scores.ts';

const MAX_PHRASES = 24;
const MAX_SYMBOLS = 100;
const CHECKED_FOR_LITERAL = 300;

/** Collects all that the index says about a query. `neighbours` are the rankings by embedding, if there are any. */
export function gatherEvidence(
  index: Database,
  query: Query,
  files: Map<number, IndexedFile>,
  neighbours: Neighbour[][],
): Evidence {
  const terms = tellingTerms(index, query);
  const keywords = scoreKeywords(index, terms, files);
  const { fileOf } = keywords;
  const isSource = memoised((file) => roleOf(files.get(file)?.path ?? '') === 'source');
  const scaleFiles = (scores: Scores) => scaled(scores, isSource);
  const scaleChunks = (scores: Scores) => scaled(scores, (chunk) => isSource(fileOf.get(chunk) ?? 0));

  const among = terms.size > 0 ? [...keywords.chunks.places(CHECKED_FOR_LITERAL).keys()] : undefined;
  const literal = query.literal ? chunksContaining(index, query.literal, among) : [];
  const { definition, places: defining } = scoreDefinitions(index, query);
  const meaning = fuse(query, keywords.chunks, neighbours);
  const near = neighbours.flat().flatMap(({ chunk, file }): Place[] => (meaning.has(chunk) ? [[chunk, file]] : []));
  for (const [chunk, file] of [...literal, ...defining, ...near]) fileOf.set(chunk, file);

  // A file may be found by its name alone.
  const found = new Set(fileOf.values());
  for (const [chunk, file] of firstChunks(
    index,
    [...keywords.named.keys()].filter((each) => !found.has(each)),
  ))
    fileOf.set(chunk, file);

  const file = scaleFiles(keywords.files);
  return {
    fileOf,
    chunks: {
      keywords: scaleChunks(keywords.chunks),
      phrases: scaleChunks(scorePhrases(index, query, terms)),
      exact: new Scores(literal.map(([chunk]) => [chunk, 1])),
      definition,
      fusion: meaning,
    },
    files: {
      file,
      folder: scoreFolders(file, files, isSource),
      name: scoreNames(query, keywords, files),
      history: scaleFiles(keywords.history),
      activity: new Scores([...files.values()].map(({ id, activity }) => [id, Math.log1p(activity / 0.3)])),
    },
    subjects: keywords.subjects,
  };
}

function scorePhrases(index: Database, { phrases }: Query, terms: Map<string, number>): Scores {
  const scores = new Scores();
  const all = countChunks(index);
  for (const phrase of phrases.filter((pair) => pair.every((term) => terms.has(term))).slice(0, MAX_PHRASES)) {
    const holders = chunksWithPhrase(index, phrase);
    for (const [chunk] of holders) scores.add(chunk, rarity(holders.length, all));
  }
  return scores;
}

/** A query that is only a name asks for its definition. A name inside a sentence is a hint, weaker if many define it. */
function scoreDefinitions(index: Database, { name, symbols }: Query): { definition: Scores; places: Place[] } {
  const definition = new Scores();
  const places: Place[] = [];
  for (const symbol of name ? [name] : symbols.slice(0, MAX_SYMBOLS)) {
    const chunks = chunksDefining(index, symbol);
    const strength = name ? (symbols.length > 0 ? 6 : 3) : 1 / Math.sqrt(chunks.length);
    for (const [chunk, file, spelling] of chunks) {
      definition.raise(chunk, spelling === symbol ? strength : strength / 2);
      places.push([chunk, file]);
    }
  }
  return { definition, places };
}

/** One point if the query has every word of a file's name, and another if it writes that name as code. */
function scoreNames({ terms, symbols }: Query, { named }: KeywordScores, files: Map<number, IndexedFile>): Scores {
  const asCode = new Set(symbols.map(wholeTerm));
  return new Scores(
    [...named.keys()].map((id) => {
      const name = moduleName(files.get(id)?.path ?? '');
      const isSpelledOut =
        terms.has(wholeTerm(name)) ||
        partsOf(name)
          .flatMap(termsOf)
          .every((term) => terms.has(term));
      return [id, Number(isSpelledOut) + Number(asCode.has(wholeTerm(name)))];
    }),
  );
}

/** Each file gets the score of the best source file in its folder: code that belongs together lies together. */
function scoreFolders(scores: Scores, files: Map<number, IndexedFile>, isSource: (file: number) => boolean): Scores {
  const folderOf = (file: number) => posix.dirname(files.get(file)?.path ?? '');
  const best = new Map<string, number>();
  for (const [file, score] of scores)
    if (isSource(file)) best.set(folderOf(file), Math.max(score, best.get(folderOf(file)) ?? 0));
  return new Scores([...scores].map(([file, own]) => [file, Math.max(own, best.get(folderOf(file)) ?? 0)]));
}

/** Scales scores so that the best is about 1. A wordy test or document sets the scale only at half its score. */
function scaled(scores: Scores, isSource: (id: number) => boolean): Scores {
  let top = Number.MIN_VALUE;
  for (const [id, score] of scores) if (score > top) top = Math.max(top, isSource(id) ? score : score / 2);
  const result = new Scores();
  for (const [id, score] of scores) result.set(id, Math.min(1, score / top));
  return result;
}

function memoised<T>(compute: (id: number) => T): (id: number) => T {
  const known = new Map<number, T>();
  return (id) => {
    const value = known.get(id) ?? compute(id);
    known.set(id, value);
    return value;
  };
}

/** For a search by embeddings alone. */
export function similarityEvidence(neighbours: Neighbour[][]): Evidence {
  const similarity = new Scores();
  for (const each of neighbours.flat()) similarity.add(each.chunk, each.similarity / neighbours.length);
  return {
    fileOf: new Map(neighbours.flat().map(({ chunk, file }) => [chunk, file])),
    chunks: { similarity },
    files: {},
    subjects: new Map(),
  };
}
