import { stem, wordsOf } from './words.ts';

export interface Clause {
  words: string[];
  stems: string[];
}

const BOUNDARY = /[.!?:;,](?:\s|$)|\n|\s[-–—]+\s|[—()]|\s(?:and then|then|but|so)\s/i;

/** What people say before the verb that matters. */
const PREAMBLE =
  /^(?:(?:hey|hi|ok|okay|so|now|and|first|next|todo|task|\d+|let|lets|go ahead and|time to|try to|help(?: to)?|(?:can|could|would|will) (?:you|we|someone)|(?:(?:i|we) )?(?:would )?(?:need|want|like|have|got)(?: you)? to|(?:i|we) (?:need|want|would like)|need) )+/;

/** From here to the end of its clause, the words say what is not wanted. "It does not work" is a symptom instead. */
const REFUSAL =
  /(?:^(?:and |i |we )?(?:do not|never|no)(?! (?:understand|get|know|follow|see|idea|clue|longer|matter|one|output|error))|\b(?:and do not|no need|without|rather than|instead of|not (?:asking|looking)))\b.*/;

/** A prompt's clauses, each starting at its verb and without what it rules out. */
export function clausesOf(prompt: string): Clause[] {
  return prompt
    .split(BOUNDARY)
    .map((clause) => wordsOf(clause).join(' ').replace(PREAMBLE, '').replace(REFUSAL, '').trim())
    .filter(Boolean)
    .map((clause) => clause.split(' '))
    .map((words) => ({ words, stems: words.map(stem) }));
}
