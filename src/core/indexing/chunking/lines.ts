/** Rows count from 0, and `last` is included. */
export interface Span {
  first: number;
  last: number;
}

/** A file's text by rows, without a BOM and with plain newlines. */
export class Lines {
  readonly text: string;
  readonly rows: readonly string[];
  private readonly offsets = [0];

  constructor(source: string) {
    this.text = source.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
    this.rows = this.text.split('\n');
    let offset = 0;
    for (const row of this.rows) {
      offset += row.length + 1;
      this.offsets.push(offset);
    }
  }

  get all(): Span {
    return { first: 0, last: this.rows.length - 1 };
  }

  offsetOf(row: number): number {
    return this.offsets[row] ?? this.text.length + 1;
  }

  /** The column of a row's first visible character, or -1 if it is blank. */
  indentOf(row: number): number {
    return this.rows[row]?.search(/\S/) ?? -1;
  }

  isBlank(row: number): boolean {
    return this.indentOf(row) < 0;
  }

  sizeOf({ first, last }: Span): number {
    return this.offsetOf(last + 1) - this.offsetOf(first);
  }

  textOf({ first, last }: Span): string {
    return first > last ? '' : this.text.slice(this.offsetOf(first), this.offsetOf(last + 1) - 1);
  }

  /** The span without blank rows at its ends, or undefined if it has no others. */
  trim({ first, last }: Span): Span | undefined {
    while (first <= last && this.isBlank(first)) first++;
    while (first <= last && this.isBlank(last)) last--;
    return first <= last ? { first, last } : undefined;
  }
}
