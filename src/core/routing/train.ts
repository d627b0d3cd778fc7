import { TASK_TYPES, type TaskType } from '../config/vocabulary.ts';
import { observe } from './features.ts';

export interface Example {
  type: TaskType;
  prompt: string;
}

const STEPS_PER_EXAMPLE = 25;
const LEARNING_RATE = 0.07;
/** The share of an example's features that each step hides, so that no one of them is leaned on. */
const DROPOUT = 0.3;
/** A word that is seen once says more about its example than about its type. */
const MIN_SIGHTINGS = 2;
const POINTS_PER_LOG_ODDS = 10;

/** Fits the classifier's weights by softmax regression. The same examples always give the same weights. */
export function train(examples: readonly Example[]): Map<string, number[]> {
  const observed = examples.map(({ type, prompt }) => ({ type, features: observe(prompt).features }));
  const sightings = new Map<string, number>();
  for (const feature of observed.flatMap(({ features }) => features))
    sightings.set(feature, (sightings.get(feature) ?? 0) + 1);
  const common = [...sightings].flatMap(([feature, count]) => (count >= MIN_SIGHTINGS ? [feature] : [])).sort();
  const weights = new Map(common.map((feature) => [feature, TASK_TYPES.map(() => 0)]));

  const random = seededRandom(1);
  for (let step = 0; step < STEPS_PER_EXAMPLE * observed.length; step++) {
    const { type, features = [] } = observed[Math.floor(random() * observed.length)] ?? {};
    const rows = features.map((feature) => weights.get(feature)).filter((row) => row !== undefined);
    learn(
      rows.filter(() => random() > DROPOUT),
      type,
    );
  }
  return new Map(
    [...weights].map(([feature, row]) => [feature, row.map((weight) => Math.round(weight * POINTS_PER_LOG_ODDS))]),
  );
}

function learn(rows: number[][], wanted: TaskType | undefined): void {
  const odds = TASK_TYPES.map((_, column) => Math.exp(rows.reduce((sum, row) => sum + (row[column] ?? 0), 0)));
  const total = odds.reduce((sum, each) => sum + each);
  for (const [column, each] of odds.entries()) {
    const error = Number(TASK_TYPES[column] === wanted) - each / total;
    for (const row of rows) row[column] = (row[column] ?? 0) + LEARNING_RATE * error;
  }
}

/** Numbers from 0 to 1, by Park and Miller's generator. */
export function seededRandom(seed: number): () => number {
  const modulus = 2 ** 31 - 1;
  let state = seed;
  return () => {
    state = (state * 48_271) % modulus;
    return state / modulus;
  };
}
