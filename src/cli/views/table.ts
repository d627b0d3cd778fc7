import { oneLine } from '../../core/text/printable.ts';
import { padding, widthOf } from '../../core/text/width.ts';
import type { Output } from '../terminal.ts';

export interface Column<Row> {
  title: string;
  cell: (row: Row) => string;
  /** Figures line up on the right. */
  figures?: boolean;
}

/** Aligned columns under a heading. */
export function table<Row>(columns: readonly Column<Row>[], rows: readonly Row[], { style }: Output): string {
  const padded = columns.map(({ title, cell, figures }) => {
    const cells = [title.toUpperCase(), ...rows.map((row) => oneLine(cell(row)))];
    const width = cells.reduce((widest, text) => Math.max(widest, widthOf(text)), 0);
    return cells.map((text) => (figures ? padding(text, width) + text : text + padding(text, width)));
  });
  const line = (index: number) =>
    padded
      .map((cells) => cells[index])
      .join('  ')
      .trimEnd();
  return [style.dim(line(0)), ...rows.map((_, index) => line(index + 1))].join('\n');
}
