import {
  type Candidates,
  chunksWithAny,
  documentFrequency,
  occurrencesOf,
  pathPostings,
} from '../../store/index/postings.ts';
import type { Corpus } from '../corpus.ts';
import type { Query } from '../query/query.ts';
import { idf, Scores } from './scores.ts';

/** As a share of the query's words. */
const LITTLE = 1 / 3;

const MAX_TERMS = 32;
const MAX_TERMS_WEIGHED = 400;

/** BM25's constants: how soon repeats of a term stop counting, and how much length counts against a text. */
interface Bm25 {
  k1: number;
  b: number;
}
const CHUNK: Bm25 = { k1: 1.2, b: 0.5 };
const FILE: Bm25 = { k1: 3, b: 0.75 };

/** What an occurrence is worth in each place. */
const IN_CHUNK = { body: 1, name: 2, fileName: 2 };
const IN_FILE = { body: 1, name: 3, fileName: 6, folder: 2 };

export interface KeywordScores extends Candidates {
  chunks: Scores;
  files: Scores;
  /** The files with a term in their names. */
  named: Set<number>;
  /** No chunk has more than a few of the query's words. */
  foundLittle: boolean;
}

/** The query's terms, or for a long one those that tell most. */
export function tellingTerms({ index, chunkCount }: Corpus, { terms }: Query): Map<string, number> {
  if (terms.size <= MAX_TERMS) return terms;
  const first = [...terms].slice(0, MAX_TERMS_WEIGHED);
  const rated = first.flatMap(([term, weight], place) => {
    const holders = documentFrequency(index, term);
    // Between words that are equally rare, the title's come first.
    return holders ? [{ term, weight, rating: (weight * idf(holders, chunkCount)) / Math.log(place + 10) }] : [];
  });
  const best = rated.sort((a, b) => b.rating - a.rating).slice(0, MAX_TERMS);
  return new Map(best.map(({ term, weight }) => [term, weight]));
}

/** BM25 of the terms against each chunk and each whole file. */
export function scoreKeywords(corpus: Corpus, terms: Map<string, number>): KeywordScores {
  const { index, files, chunkCount } = corpus;
  const { fileOf, lengthOf, nameless } = chunksWithAny(index, [...terms.keys()]);
  const found = { chunks: new Scores(), files: new Scores(), named: new Set<number>() };
  const covered = new Scores();
  const total = [...files.values()].reduce((sum, file) => sum + file.length, 0);
  const chunkFactor = (chunk: number) => lengthFactor(((lengthOf.get(chunk) ?? 0) * chunkCount) / total, CHUNK);
  const fileFactor = (file: number) => lengthFactor(((files.get(file)?.length ?? 0) * files.size) / total, FILE);

  for (const [term, weight] of terms) {
    const inPaths = pathPostings(index, term);
    const inFileNames = new Set(inPaths.flatMap(([file, , inName]) => (inName > 0 ? [file] : [])));
    const [inChunks, inFiles] = [new Scores(), new Scores()];
    const occurrences = occurrencesOf(index, term);
    for (const field of ['body', 'name'] as const) {
      occurrences[field].forEach((chunk) => {
        inChunks.add(chunk, IN_CHUNK[field]);
        inFiles.add(fileOf.get(chunk) ?? 0, IN_FILE[field]);
      });
    }

    const chunkWorth = weight * idf(inChunks.size, chunkCount);
    inChunks.forEach((inside, chunk) => {
      covered.add(chunk, weight);
      const times = inside + (inFileNames.has(fileOf.get(chunk) ?? 0) ? IN_CHUNK.fileName : 0);
      found.chunks.add(chunk, chunkWorth * saturate(times / chunkFactor(chunk), CHUNK));
    });

    const fileWorth = weight * idf(inFiles.size, files.size);
    inFiles.forEach((times, file) => inFiles.set(file, times / fileFactor(file)));
    for (const [file, inFolder, inName] of inPaths)
      inFiles.add(file, IN_FILE.folder * inFolder + IN_FILE.fileName * inName);
    inFiles.forEach((times, file) => found.files.add(file, fileWorth * saturate(times, FILE)));
    for (const file of inFileNames) found.named.add(file);
  }
  const wanted = LITTLE * [...terms.values()].reduce((sum, weight) => sum + weight, 0);
  const foundLittle = [...covered.values()].every((weight) => weight <= wanted);
  return { ...found, fileOf, lengthOf, nameless, foundLittle };
}

function lengthFactor(timesUsual: number, { b }: Bm25): number {
  return 1 - b + b * (timesUsual || 0);
}

function saturate(times: number, { k1 }: Bm25): number {
  return times / (times + k1);
}
