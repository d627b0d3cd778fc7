import { type Forms, formsOf } from './phrases.ts';
import { wordsOf } from './words.ts';

export interface Clause {
  words: string[];
  forms: Forms[];
  /** It wants something done or made, in words that fit any type of task. */
  asks: boolean;
}

const BOUNDARY = /[.!?:;,](?:\s|$)|\n|\s[-–—]+\s|[—()]|\s(?:and then|then|but|so)\s/i;

/** What people say before the verb that matters. */
const PREAMBLE =
  /^(?:(?:hey|hi|ok|okay|so|now|and|first|next|todo|task|\d+|let|lets|go ahead and|time to|try to|help(?: to)?|(?:can|could|would|will) (?:you|we|someone)|(?:(?:i|we) )?(?:would )?(?:need|want|like|have|got)(?: you)? to|(?:i|we) (?:need|want|(?:would )?like)|need) )+/;

/** From here to the end of its clause, the words say what is not wanted. "It does not work" is a symptom instead. */
const REFUSAL =
  /(?:^(?:and |i |we )?(?:do not|never|no)(?! (?:understand|get|know|follow|see|idea|clue|longer|matter|one|output|error))|\b(?:and do not|no need|without|rather than|instead of|not (?:asking|looking)))\b.*/;

/** Words that start a request of any type, and so are no type's openings. */
const COMMANDS = new Set(
  `add adjust apply assign build can change choose could create delete do drop find generate get give implement include
  insert keep let limit look make modify pick place print put read remove render return save set show sort strip take
  tell turn update use wrap write how what which`.split(/\s+/),
);

const WISH = /\b(?:should(?! not)|need|needs|must|want|(?:i|would) like)\b/;

/** A prompt's clauses, each starting at its verb and without what it rules out. */
export function clausesOf(prompt: string): Clause[] {
  return prompt.split(BOUNDARY).flatMap((text) => {
    const whole = wordsOf(text).join(' ');
    const words = whole.replace(PREAMBLE, '').replace(REFUSAL, '').split(' ').filter(Boolean);
    const [verb] = words;
    return verb ? [{ words, forms: words.map(formsOf), asks: COMMANDS.has(verb) || WISH.test(whole) }] : [];
  });
}
