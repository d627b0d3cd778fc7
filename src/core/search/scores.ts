/** Points by the id of a chunk or a file. */
export class Scores extends Map<number, number> {
  of(id: number): number {
    return this.get(id) ?? 0;
  }

  add(id: number, points: number): void {
    this.set(id, this.of(id) + points);
  }

  /** Keeps the higher of `points` and what `id` has. */
  raise(id: number, points: number): void {
    this.set(id, Math.max(this.of(id), points));
  }

  /** The best ids, each with how many beat it. Equals share a place, since their order is an accident of indexing. */
  places(depth: number): Map<number, number> {
    const ascending = Float64Array.from(this.values()).sort();
    const best = ascending.subarray(Math.max(0, this.size - depth)).reverse();
    const least = best.at(-1) ?? 0;
    const places = new Map<number, number>();
    this.forEach((score, id) => score >= least && places.set(id, best.indexOf(score)));
    return places;
  }
}
