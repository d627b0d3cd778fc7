import { stem } from './words.ts';

const GAP = '…';
const MAX_GAP_WORDS = 5;

/** A word of a prompt, as it is written and as its stem. */
export type Forms = readonly [written: string, stem: string];

/** The forms that may come next, or a gap. */
type Step = readonly string[] | typeof GAP;

interface Phrase<Meaning> {
  /** What follows the first word. */
  rest: string[];
  /** The same, prepared on first use: a prompt meets few of the phrases, and start-up time counts. */
  steps?: Step[];
  meaning: Meaning;
}

export interface Match<Meaning> {
  meaning: Meaning;
  /** The positions of the words that matched. */
  positions: number[];
}

export function formsOf(word: string): Forms {
  return [`=${word}`, stem(word)];
}

/** A plain word matches any of its inflections. An inflected one matches only itself: "getting" is not "get". */
function formMatchedBy(cueWord: string): string {
  return /...(ed|ing)$|..[^isu]s$/.test(cueWord) ? `=${cueWord}` : stem(cueWord);
}

/**
 * Finds many phrases in one pass over a clause. Phrases are written with commas between them. Within one,
 * `add|write` is either word, and `…` stands for up to five others.
 */
export class PhraseBook<Meaning> {
  private readonly byFirstWord = new Map<string, Phrase<Meaning>[]>();

  add(phrases: string, meaning: Meaning): void {
    for (const text of phrases.split(',')) {
      const [first = '', ...rest] = text.trim().split(' ');
      const phrase = { rest, meaning };
      for (const form of first.split('|').map(formMatchedBy)) {
        if (!this.byFirstWord.get(form)?.push(phrase)) this.byFirstWord.set(form, [phrase]);
      }
    }
  }

  /** Every phrase among the words, except those that are only part of a longer one. */
  find(words: readonly Forms[]): Match<Meaning>[] {
    return longest(words.flatMap((_, at) => this.startingAt(words, at)));
  }

  /** The same for the phrases that the words start with. */
  findOpening(words: readonly Forms[]): Match<Meaning>[] {
    return longest(this.startingAt(words, 0));
  }

  private startingAt(words: readonly Forms[], at: number): Match<Meaning>[] {
    const matches: Match<Meaning>[] = [];
    for (const form of words[at] ?? []) {
      for (const phrase of this.byFirstWord.get(form) ?? []) {
        phrase.steps ??= phrase.rest.map((step) => (step === GAP ? GAP : step.split('|').map(formMatchedBy)));
        const rest = follow(phrase.steps, 0, words, at + 1);
        if (rest) matches.push({ meaning: phrase.meaning, positions: [at, ...rest] });
      }
    }
    return matches;
  }
}

function follow(steps: readonly Step[], index: number, words: readonly Forms[], at: number): number[] | undefined {
  const [step, word] = [steps[index], words[at]];
  if (step === undefined) return [];
  if (word === undefined) return undefined;
  if (step !== GAP) {
    const rest = step.includes(word[0]) || step.includes(word[1]) ? follow(steps, index + 1, words, at + 1) : undefined;
    return rest && [at, ...rest];
  }
  for (let skipped = 0; skipped <= MAX_GAP_WORDS; skipped++) {
    const rest = follow(steps, index + 1, words, at + skipped);
    if (rest) return rest;
  }
  return undefined;
}

function longest<Meaning>(matches: Match<Meaning>[]): Match<Meaning>[] {
  const isPartOf = (part: number[], whole: number[]) =>
    part.length < whole.length && part.every((position) => whole.includes(position));
  const phrases = matches.filter(({ positions }) => positions.length > 1);
  return matches.filter((match) => !phrases.some((other) => isPartOf(match.positions, other.positions)));
}
