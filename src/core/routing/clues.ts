import { TASK_TYPES, type TaskType } from '../config/vocabulary.ts';
import type { Clause } from './clauses.ts';
import { CUES } from './cues.ts';
import type { Cues } from './cues/types.ts';
import { mentionedPaths } from './paths.ts';
import { type Match, PhraseBook } from './phrases.ts';

export type Grade = keyof Cues;

interface Vote {
  taskType: TaskType;
  grade: Grade;
}

/** A cue, as it was found in a prompt. */
export type Clue = Vote & { text: string };

const openings = bookOf('openings');
const remarks = bookOf('remarks');
const anywhere = bookOf('decisive', 'strong', 'fair', 'weak');

export function wordClues(clauses: readonly Clause[]): Clue[] {
  const cluesBy = (find: (forms: Clause['forms']) => Match<Vote>[]) =>
    clauses.flatMap(({ words, forms }) =>
      find(forms).map(({ meaning: { taskType, grade }, positions }) => ({
        taskType,
        grade,
        text: words.slice(positions[0], (positions.at(-1) ?? 0) + 1).join(' '),
      })),
    );
  const requests = cluesBy((forms) => openings.findOpening(forms));
  const asks = requests.length > 0 || clauses.some((clause) => clause.asks);
  return [...(asks ? requests : cluesBy((forms) => remarks.find(forms))), ...cluesBy((forms) => anywhere.find(forms))];
}

export function formClues(request: string): Clue[] {
  const paths = mentionedPaths(request);
  return TASK_TYPES.flatMap((taskType): Clue[] => {
    const { files, shapes } = CUES[taskType];
    const path = files && paths.find((each) => files.test(each));
    const shape = shapes?.exec(request)?.[0];
    return [
      ...(path ? [{ taskType, grade: 'files' as const, text: path }] : []),
      ...(shape ? [{ taskType, grade: 'shapes' as const, text: shape }] : []),
    ];
  });
}

function bookOf(...grades: Exclude<Grade, 'files' | 'shapes'>[]): PhraseBook<Vote> {
  return new PhraseBook(
    TASK_TYPES.flatMap((taskType) =>
      grades.map((grade) => ({ phrases: CUES[taskType][grade] ?? '', meaning: { taskType, grade } })),
    ),
  );
}
