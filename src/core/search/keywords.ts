import type { Database } from '../store/database.ts';
import { countChunks } from '../store/index/chunks.ts';
import type { IndexedFile } from '../store/index/files.ts';
import { chunkPostings, historyPostings, pathPostings, termSpreads } from '../store/index/postings.ts';
import type { Query } from './query.ts';
import { Scores } from './scores.ts';

const MAX_TERMS = 32;
const MAX_TERMS_WEIGHED = 400;

/** BM25's constants: how soon repeats of a term stop counting, and how much length counts against a text. */
interface Curve {
  k1: number;
  b: number;
}
const CHUNK: Curve = { k1: 1.2, b: 0.5 };
const FILE: Curve = { k1: 3, b: 0.75 };
const HISTORY: Curve = { k1: 1, b: 0.5 };

/** How many occurrences in the body one occurrence elsewhere is worth. */
const IN_CHUNK = { name: 2, fileName: 2 };
const IN_FILE = { name: 1, fileName: 6, folder: 2 };

export interface KeywordScores {
  chunks: Scores;
  files: Scores;
  /** By file, for the subjects of the commits that touched it. */
  history: Scores;
  /** For each file, the subject that adds most. */
  subjects: Map<number, { subject: string; score: number }>;
  /** The files with a term in their names, and which terms. */
  named: Map<number, string[]>;
  /** The file of each chunk that has a score. */
  fileOf: Map<number, number>;
}

export function rarity(holders: number, all: number): number {
  return Math.log(1 + (all - holders + 0.5) / (holders + 0.5));
}

/** The query's terms, or for a long one those that tell most. */
export function tellingTerms(index: Database, { terms }: Query): Map<string, number> {
  if (terms.size <= MAX_TERMS) return terms;
  const all = countChunks(index);
  const first = [...terms].slice(0, MAX_TERMS_WEIGHED);
  const spreads = termSpreads(
    index,
    first.map(([term]) => term),
  );
  const rated = first.flatMap(([term, weight], place) => {
    const spread = spreads[place];
    // Between words that are equally rare, the title's come first.
    return spread ? [{ term, weight, rating: (weight * rarity(spread, all)) / Math.log(place + 10) }] : [];
  });
  const best = rated.sort((a, b) => b.rating - a.rating).slice(0, MAX_TERMS);
  return new Map(best.map(({ term, weight }) => [term, weight]));
}

/** BM25 of the terms against each chunk, each whole file, and each file's history. */
export function scoreKeywords(
  index: Database,
  terms: Map<string, number>,
  files: Map<number, IndexedFile>,
): KeywordScores {
  const found: KeywordScores = {
    chunks: new Scores(),
    files: new Scores(),
    history: new Scores(),
    subjects: new Map(),
    named: new Map(),
    fileOf: new Map(),
  };
  const chunkCount = countChunks(index);
  const total = (field: 'length' | 'activity') => [...files.values()].reduce((sum, file) => sum + file[field], 0);
  const usual = {
    chunk: total('length') / chunkCount,
    file: total('length') / files.size,
    activity: total('activity') / files.size,
  };

  for (const [term, weight] of terms) {
    const inChunks = chunkPostings(index, term);
    const inPaths = pathPostings(index, term);
    const inFileNames = new Set(inPaths.flatMap(([file, , inName]) => (inName > 0 ? [file] : [])));
    const inFiles = new Scores();

    const chunkWorth = weight * rarity(inChunks.length, chunkCount);
    for (const [chunk, file, length, inBody, inName] of inChunks) {
      const times = inBody + IN_CHUNK.name * inName + (inFileNames.has(file) ? IN_CHUNK.fileName : 0);
      found.chunks.add(chunk, chunkWorth * saturate(times / lengthFactor(length / usual.chunk, CHUNK), CHUNK));
      found.fileOf.set(chunk, file);
      inFiles.add(
        file,
        (inBody + IN_FILE.name * inName) / lengthFactor((files.get(file)?.length ?? 0) / usual.file, FILE),
      );
    }

    const fileWorth = weight * rarity(inFiles.size, files.size);
    for (const [file, inFolder, inName] of inPaths)
      inFiles.add(file, IN_FILE.folder * inFolder + IN_FILE.fileName * inName);
    for (const [file, times] of inFiles) found.files.add(file, fileWorth * saturate(times, FILE));
    for (const file of inFileNames) found.named.set(file, [...(found.named.get(file) ?? []), term]);

    const inHistory = historyPostings(index, term);
    const historyWorth = weight * rarity(inHistory.length, files.size);
    for (const [file, times, subject] of inHistory) {
      const score =
        historyWorth *
        saturate(times / lengthFactor((files.get(file)?.activity ?? 0) / usual.activity, HISTORY), HISTORY);
      found.history.add(file, score);
      if (score > (found.subjects.get(file)?.score ?? 0)) found.subjects.set(file, { subject, score });
    }
  }
  return found;
}

function lengthFactor(timesUsual: number, { b }: Curve): number {
  return 1 - b + b * (timesUsual || 0);
}

function saturate(times: number, { k1 }: Curve): number {
  return times / (times + k1);
}
