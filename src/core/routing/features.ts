import { clausesOf } from './clauses.ts';
import { type Clue, formClues, wordClues } from './clues.ts';

/** A request comes first, and what is pasted below it is material. This also bounds the time that is taken. */
const MAX_CHARACTERS = 500;

export interface Observation {
  clues: Clue[];
  /** Each once: a word's stem, `^stem` if it opens a clause, and `#debug.strong` for a kind of clue. */
  features: string[];
}

/** All that the classifier sees of a task. */
export function observe(prompt: string, attachments: readonly string[] = []): Observation {
  const request = prompt.slice(0, MAX_CHARACTERS);
  const clauses = clausesOf(request);
  const clues = [...wordClues(clauses), ...formClues([request, ...attachments].join(' '))];
  const features = [
    ...clauses.flatMap(({ forms }) => [`^${forms[0]?.[1]}`, ...forms.map(([, stem]) => stem)]),
    ...clues.map(({ taskType, grade }) => `#${taskType}.${grade}`),
  ];
  return { clues, features: [...new Set(features)] };
}
