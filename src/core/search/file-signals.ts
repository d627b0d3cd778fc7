import { posix } from 'node:path';
import { moduleName } from '../indexing/module-name.ts';
import { partsOf, termsOf, wholeTerm } from '../indexing/terms.ts';
import type { Corpus } from './corpus.ts';
import type { KeywordScores } from './keywords.ts';
import type { Query } from './query.ts';
import { Scores } from './scores.ts';

const SUPPORTERS = 2;

/** One point if the query has every word of a file's name, and another if it writes that name as code. */
export function scoreFileNames(corpus: Corpus, { terms, symbols }: Query, named: ReadonlySet<number>): Scores {
  const asCode = new Set(symbols.map(wholeTerm));
  return new Scores(
    [...named].map((file) => {
      const name = moduleName(corpus.pathOf(file));
      const parts = partsOf(name).flatMap(termsOf);
      const isSpelledOut = terms.has(wholeTerm(name)) || parts.every((term) => terms.has(term));
      return [file, Number(isSpelledOut) + Number(asCode.has(wholeTerm(name)))];
    }),
  );
}

/** Each file gets the score of the best source file in its folder: code that belongs together lies together. */
export function scoreFolders(corpus: Corpus, scores: Scores): Scores {
  const folderOf = (file: number) => posix.dirname(corpus.pathOf(file));
  const best = new Map<string, number>();
  scores.forEach((score, file) => {
    if (score > (best.get(folderOf(file)) ?? 0) && corpus.isSource(file)) best.set(folderOf(file), score);
  });
  const raised = new Scores();
  scores.forEach((own, file) => raised.set(file, Math.max(own, best.get(folderOf(file)) ?? 0)));
  return raised;
}

/** The scores of a file's next best chunks: a subject that comes up in several is what the file is about. */
export function scoreSupport({ chunks, fileOf }: KeywordScores, shortlist: readonly number[]): Scores {
  const [seen, support] = [new Scores(), new Scores()];
  for (const chunk of shortlist.toSorted((a, b) => chunks.of(b) - chunks.of(a))) {
    const file = fileOf.get(chunk) ?? 0;
    if (seen.has(file) && seen.of(file) <= SUPPORTERS) support.add(file, chunks.of(chunk));
    seen.add(file, 1);
  }
  return support;
}
