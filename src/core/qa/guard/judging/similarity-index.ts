/** So few can be compared each with each. */
export const FEW = 48;

/** Finds the few items that are worth comparing with something, so that a large change is not judged in square time. */
export class SimilarityIndex<T> {
  readonly #items: Set<T>;
  #byWord: Map<string, Set<T>> | undefined;

  constructor(
    items: Iterable<T>,
    private readonly wordsOf: (item: T) => Iterable<string>,
  ) {
    this.#items = new Set(items);
  }

  /** The items that share the rarest of these words. If there are few items, it is all of them. */
  near(words: Iterable<string>): T[] {
    if (this.#items.size <= FEW) return [...this.#items];
    const byWord = (this.#byWord ??= this.#index());
    const found = new Set<T>();
    for (const holders of [...words].flatMap((word) => byWord.get(word) ?? []).sort((a, b) => a.size - b.size)) {
      for (const item of holders) if (found.add(item).size === FEW) return [...found];
    }
    return [...found];
  }

  delete(item: T): void {
    this.#items.delete(item);
    for (const word of this.#byWord ? this.wordsOf(item) : []) this.#byWord?.get(word)?.delete(item);
  }

  #index(): Map<string, Set<T>> {
    const byWord = new Map<string, Set<T>>();
    for (const item of this.#items)
      for (const word of this.wordsOf(item)) byWord.set(word, (byWord.get(word) ?? new Set<T>()).add(item));
    return byWord;
  }
}
