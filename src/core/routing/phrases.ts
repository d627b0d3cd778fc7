import { stem } from './words.ts';

const GAP = '…';
const MAX_GAP_WORDS = 5;
/** A cue's word and the form that it matches always share this many first letters. */
const PREFIX_LENGTH = 3;

/** A word of a prompt, as it is written and as its stem. */
export type Forms = readonly [written: string, stem: string];

/** The forms that may come next, or a gap. */
type Step = readonly string[] | typeof GAP;

interface Phrase<Meaning> {
  /** What follows the first word. */
  text: string;
  /** The same, prepared on first use. */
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
  /** A process often reads one prompt, which meets few of the phrases. So they are indexed as their words come up. */
  private readonly byPrefix = new Map<string, Map<string, Phrase<Meaning>[]>>();

  constructor(private readonly lists: readonly { phrases: string; meaning: Meaning }[]) {}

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
      for (const phrase of this.startingWith(form)) {
        phrase.steps ??= stepsOf(phrase.text);
        const rest = follow(phrase.steps, 0, words, at + 1);
        if (rest) matches.push({ meaning: phrase.meaning, positions: [at, ...rest] });
      }
    }
    return matches;
  }

  private startingWith(form: string): Phrase<Meaning>[] {
    const prefix = form.replace('=', '').slice(0, PREFIX_LENGTH);
    const byForm = this.byPrefix.get(prefix) ?? this.index(prefix);
    return byForm.get(form) ?? [];
  }

  private index(prefix: string): Map<string, Phrase<Meaning>[]> {
    const byForm = new Map<string, Phrase<Meaning>[]>();
    for (const { phrases, meaning } of this.lists) {
      for (let at = phrases.indexOf(prefix); at >= 0; at = phrases.indexOf(prefix, at + 1)) {
        FIRST_WORD.lastIndex = at;
        const [, word, text = ''] = FIRST_WORD.exec(phrases) ?? [];
        if (word === undefined) continue;
        const form = formMatchedBy(word);
        if (!byForm.get(form)?.push({ text, meaning })) byForm.set(form, [{ text, meaning }]);
      }
    }
    this.byPrefix.set(prefix, byForm);
    return byForm;
  }
}

/** One of the words that a phrase may start with, and the rest of that phrase. */
const FIRST_WORD = /(?<=(?:^|,)\s*(?:[^\s,]+\|)?)([^\s,|]+)[^\s,]*([^,]*)/y;

function stepsOf(text: string): Step[] {
  return (text.match(/\S+/g) ?? []).map((step) => (step === GAP ? GAP : step.split('|').map(formMatchedBy)));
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
