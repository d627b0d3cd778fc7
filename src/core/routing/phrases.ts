import { stem } from './words.ts';

const GAP = '…';
const MAX_GAP_WORDS = 5;

interface Phrase<Meaning> {
  /** What follows the first word: each step is the stems that may come next, or a gap. */
  steps: (readonly string[] | typeof GAP)[];
  meaning: Meaning;
}

export interface Match<Meaning> {
  meaning: Meaning;
  /** The positions of the words that matched. */
  positions: number[];
}

/**
 * Finds many phrases in one pass over a clause. Phrases are written with commas between them. Within one,
 * `add|write` is either word, and `…` stands for up to five others.
 */
export class PhraseBook<Meaning> {
  private readonly byFirstWord = new Map<string, Phrase<Meaning>[]>();

  add(phrases: string, meaning: Meaning): void {
    for (const phrase of phrases.split(',')) {
      const [first = '', ...rest] = phrase.trim().split(/\s+/);
      const steps = rest.map((step) => (step === GAP ? GAP : step.split('|').map(stem)));
      for (const word of first.split('|').map(stem)) {
        this.byFirstWord.set(word, [...(this.byFirstWord.get(word) ?? []), { steps, meaning }]);
      }
    }
  }

  /** Every phrase among the stems, except those that are only part of a longer one. */
  find(stems: readonly string[]): Match<Meaning>[] {
    const matches = stems.flatMap((word, at) =>
      (this.byFirstWord.get(word) ?? []).flatMap(({ steps, meaning }) => {
        const rest = follow(steps, stems, at + 1);
        return rest ? [{ meaning, positions: [at, ...rest] }] : [];
      }),
    );
    return matches.filter((match) => !matches.some((other) => isPartOf(match.positions, other.positions)));
  }
}

function follow(
  [step, ...steps]: Phrase<unknown>['steps'],
  stems: readonly string[],
  at: number,
): number[] | undefined {
  if (step === undefined) return [];
  if (step !== GAP) {
    const rest = step.includes(stems[at] ?? '') ? follow(steps, stems, at + 1) : undefined;
    return rest && [at, ...rest];
  }
  for (let skipped = 0; skipped <= MAX_GAP_WORDS; skipped++) {
    const rest = follow(steps, stems, at + skipped);
    if (rest) return rest;
  }
  return undefined;
}

function isPartOf(part: number[], whole: number[]): boolean {
  return part.length < whole.length && part.every((position) => whole.includes(position));
}
