import { commitsById, commitsSaying, countCommits } from '../../store/index/commits.ts';
import type { Corpus } from '../corpus.ts';
import { idf, Scores } from './scores.ts';

const USUAL_MESSAGE_LENGTH = 25;
const LENGTH_PENALTY = 0.4;

// A file's commits add up as a p-norm, so one that is much like the query outweighs many that share a word with it.
const NORM = 3;

/** Scores each file by how like the query its commits are, and gives the subject of the one that adds most. */
export function scoreHistory(
  { index }: Corpus,
  terms: Map<string, number>,
): { scores: Scores; subjects: Map<number, string> } {
  const all = countCommits(index);
  const matches = new Scores();
  for (const [term, weight] of terms) {
    const commits = commitsSaying(index, term);
    const worth = weight * idf(commits.length, all);
    for (const commit of commits) matches.add(commit, worth);
  }

  const [scores, best] = [new Scores(), new Scores()];
  const subjects = new Map<number, string>();
  for (const { id, length, weight, files, subject } of commitsById(index, [...matches.keys()])) {
    const match = matches.of(id) / (1 - LENGTH_PENALTY + (LENGTH_PENALTY * length) / USUAL_MESSAGE_LENGTH);
    const points = weight * match ** NORM;
    for (const file of files) {
      scores.add(file, points);
      if (points > best.of(file)) subjects.set(file, subject);
      best.raise(file, points);
    }
  }
  scores.forEach((sum, file) => scores.set(file, sum ** (1 / NORM)));
  return { scores, subjects };
}
