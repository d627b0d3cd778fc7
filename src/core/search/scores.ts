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

  /** The ids, highest score first. */
  ranking(): number[] {
    return [...this].sort((a, b) => b[1] - a[1]).map(([id]) => id);
  }
}
