import { TASK_TYPES, type TaskType } from '../config/vocabulary.ts';
import type { Clue, Grade } from './clues.ts';
import { observe } from './features.ts';
import fitted from './weights.json' with { type: 'json' };

export interface Classification {
  taskType: TaskType;
  /** The words and paths that spoke for it, weightiest first. */
  evidence: string[];
}

/**
 * For each feature, its points for each of the task types. `npm run train` fits them to labelled examples.
 * A row is text until it is needed, since a process would take longer to load the numbers than to classify.
 */
const FITTED: Readonly<Record<string, string>> = fitted;

const POINTS: Record<Grade, number> = {
  decisive: 35,
  strong: 20,
  shapes: 20,
  openings: 15,
  remarks: 12,
  files: 10,
  fair: 10,
  weak: 5,
};
/** Each further clue for a type counts this much of the one before, so a pile of nouns doesn't outvote the verb. */
const DIMINISHING = 0.65;
/** The points that `general` has without any clue, so that a stray word doesn't decide. */
const GENERAL_FLOOR = 10;

/**
 * The type of a task, from its words, the paths that it mentions and the files that come with it. The cues know many
 * words, and the fitted weights know how far to trust them. A type's score is the sum of the two.
 */
export function classify(prompt: string, attachments: readonly string[] = []): Classification {
  const { clues, features } = observe(prompt, attachments);
  clues.sort((a, b) => POINTS[b.grade] - POINTS[a.grade]);
  const rows = features
    .filter((feature) => Object.hasOwn(FITTED, feature))
    .map((feature) => FITTED[feature]?.split(' ').map(Number));

  const scored = TASK_TYPES.map((taskType, column) => {
    const own = clues.filter((clue) => clue.taskType === taskType);
    const cued = Math.max(pointsOf(own), taskType === 'general' ? GENERAL_FLOOR : 0);
    return { taskType, own, score: rows.reduce((sum, row) => sum + (row?.[column] ?? 0), cued) };
  });
  const { taskType, own } = scored.reduce((best, next) => (next.score > best.score ? next : best));
  return { taskType, evidence: [...new Set(own.map(({ text }) => text))] };
}

function pointsOf(clues: readonly Clue[]): number {
  return clues.reduce((sum, { grade }, rank) => sum + POINTS[grade] * DIMINISHING ** rank, 0);
}
