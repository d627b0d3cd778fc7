/** How strongly something speaks for a chunk or a file, by its id. About 1 at the most. */
export type Signal = (id: number) => number;

/**
 * Points by the id of a chunk or a file.
 * There may be tens of thousands, so loops over them use forEach, which is several times faster in a young process.
 */
export class Scores extends Map<number, number> {
  readonly of: Signal = (id) => this.get(id) ?? 0;

  add(id: number, points: number): void {
    this.set(id, (this.get(id) ?? 0) + points);
  }

  /** Keeps the higher of `points` and what `id` has. */
  raise(id: number, points: number): void {
    this.set(id, Math.max(this.of(id), points));
  }

  /** The best ids, each with how many beat it. Equals share a place, since their order is an accident of indexing. */
  places(depth: number): Map<number, number> {
    const ascending = new Float64Array(this.values()).sort();
    const best = ascending.subarray(Math.max(0, this.size - depth)).reverse();
    const least = best.at(-1) ?? 0;
    const places = new Map<number, number>();
    this.forEach((score, id) => score >= least && places.set(id, best.indexOf(score)));
    return places;
  }

  /** The scores as shares of the best. A wordy test or document sets the scale only at half its score. */
  scaled(isSource: (id: number) => boolean): Signal {
    let top = Number.MIN_VALUE;
    this.forEach((score, id) => {
      if (score > top) top = Math.max(top, isSource(id) ? score : score / 2);
    });
    return (id) => Math.min(1, this.of(id) / top);
  }
}

/** BM25's inverse document frequency. */
export function idf(holders: number, all: number): number {
  return Math.log(1 + (all - holders + 0.5) / (holders + 0.5));
}
