import { TASK_TYPES, type TaskType } from '../config/vocabulary.ts';
import { type Clause, clausesOf } from './clauses.ts';
import { CUES } from './cues.ts';
import { mentionedPaths } from './paths.ts';
import { PhraseBook } from './phrases.ts';

export interface Classification {
  taskType: TaskType;
  /** The words and paths that spoke for it, weightiest first. */
  evidence: string[];
}

interface Clue {
  taskType: TaskType;
  text: string;
  weight: number;
}

/** A request comes first; what is pasted below it is material. */
const MAX_CHARACTERS = 1500;

const WEIGHTS = { opening: 4, strong: 4, fair: 2, weak: 1, shape: 3, file: 2 };
/** Each further clue for a type counts this much of the one before, so a pile of nouns doesn't outvote the verb. */
const DIMINISHING = 0.8;
/** The weight that a type must exceed. Below it a task is `general`. */
const THRESHOLD = 1.5;

type Grade = 'strong' | 'fair' | 'weak';
let books: { openings: PhraseBook<TaskType>; anywhere: PhraseBook<{ taskType: TaskType; grade: Grade }> } | undefined;

/** The type of a task, from its words and the paths that it mentions. No model is called. */
export function classify(prompt: string, paths: readonly string[] = mentionedPaths(prompt)): Classification {
  const request = prompt.slice(0, MAX_CHARACTERS);
  const clues = [...clausesOf(request).flatMap(wordClues), ...formClues(request, paths)];
  clues.sort((a, b) => b.weight - a.weight);

  let best: Classification & { total: number } = { taskType: 'general', evidence: [], total: THRESHOLD };
  for (const taskType of TASK_TYPES) {
    const own = clues.filter((clue) => clue.taskType === taskType);
    const total = own.reduce((sum, { weight }, rank) => sum + weight * DIMINISHING ** rank, 0);
    if (total > best.total) best = { taskType, evidence: [...new Set(own.map(({ text }) => text))], total };
  }
  return { taskType: best.taskType, evidence: best.evidence };
}

function wordClues({ words, stems }: Clause): Clue[] {
  books ??= compile();
  const quote = (positions: number[]) => words.slice(positions[0], (positions.at(-1) ?? 0) + 1).join(' ');
  const openings = books.openings.find(stems).filter(({ positions }) => positions[0] === 0);
  return [
    ...openings.map(({ meaning, positions }) => ({
      taskType: meaning,
      text: quote(positions),
      weight: WEIGHTS.opening,
    })),
    ...books.anywhere.find(stems).map(({ meaning, positions }) => ({
      taskType: meaning.taskType,
      text: quote(positions),
      weight: WEIGHTS[meaning.grade],
    })),
  ];
}

function formClues(request: string, paths: readonly string[]): Clue[] {
  return TASK_TYPES.flatMap((taskType) => {
    const { files, shapes } = CUES[taskType];
    const path = files && paths.find((each) => files.test(each));
    const shape = shapes?.exec(request)?.[0];
    return [
      ...(path ? [{ taskType, text: path, weight: WEIGHTS.file }] : []),
      ...(shape ? [{ taskType, text: shape, weight: WEIGHTS.shape }] : []),
    ];
  });
}

function compile(): NonNullable<typeof books> {
  const openings = new PhraseBook<TaskType>();
  const anywhere = new PhraseBook<{ taskType: TaskType; grade: Grade }>();
  for (const taskType of TASK_TYPES) {
    openings.add(CUES[taskType].openings, taskType);
    for (const grade of ['strong', 'fair', 'weak'] as const) anywhere.add(CUES[taskType][grade], { taskType, grade });
  }
  return { openings, anywhere };
}
