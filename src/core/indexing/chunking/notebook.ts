import { type JSONPath, visit } from 'jsonc-parser';

export interface Cell {
  kind: string;
  /** The row of the file that its text starts on, from 0. */
  row: number;
  text: string;
}

export interface Notebook {
  /** The extension of its kernel's language, as in `.py`. */
  extension: string;
  cells: Cell[];
}

export const isNotebook = (path: string) => /\.ipynb$/i.test(path);

/** The cells of a Jupyter notebook, without outputs or pasted pictures. The parser reads on past a fault, such as a merge's marks. */
export function readNotebook(json: string): Notebook {
  const cells = new Map<unknown, Partial<Cell>>();
  let extension = '.py';
  const read = (value: string, row: number, path: JSONPath) => {
    const [top, index, key] = path;
    if (path.join('.') === 'metadata.language_info.file_extension') extension = value;
    if (top !== 'cells') return;
    const cell = cells.get(index);
    if (key === 'cell_type') cells.set(index, { ...cell, kind: value });
    if (key === 'source') cells.set(index, { row, ...cell, text: (cell?.text ?? '') + value });
  };
  visit(json, {
    onLiteralValue(value: unknown, _offset, _length, row, _column, path) {
      if (typeof value === 'string') read(value, row, path());
    },
  });

  // Jupyter gives each line a row of its own. Where a program did not, cells are kept from overlapping.
  let free = 0;
  const placed = [...cells.values()].map(({ kind = 'code', row = 0, text = '' }) => {
    const start = Math.max(row, free);
    free = start + text.trimEnd().split('\n').length;
    return { kind, row: start, text: text.replace(/(data:[\w/+.-]+;base64,)[\w+/=]+/g, '$1') };
  });
  return { extension, cells: placed };
}
