import { layOut, type Piece } from './chunking/layout.ts';
import { Lines } from './chunking/lines.ts';
import { markdownOutline } from './chunking/markdown.ts';
import { type Kind, type Outline, plainOutline } from './chunking/outline.ts';
import { syntaxOutline } from './chunking/syntax.ts';
import { type LanguageName, languageOf } from './languages.ts';
import { withMatches } from './parser.ts';

export interface Chunk {
  /** Code outside any definition has no name, and the kind `block`. */
  name?: string;
  kind: Kind;
  /** Lines count from 1, and `endLine` is included. */
  startLine: number;
  endLine: number;
  /** The line that has the definition's name, else `startLine`. */
  headLine: number;
  /** Exactly those lines, joined by `\n`. A small class is whole, though its methods are chunks too. */
  content: string;
  /** The text to index: `content` with the lines of nested chunks left empty, so that no line counts twice. */
  ownText: string;
  /** Whether it is a further piece of a large definition. Its parent is the piece that defines the name. */
  continued: boolean;
  /** An index in the list of chunks, always a lower one. */
  parent?: number;
  /** The names called in its own text, without their qualifiers. */
  calls: string[];
}

export interface ChunkedFile {
  language: LanguageName;
  chunks: Chunk[];
  /** As the file writes them: `./tax.js`, `shop.tax.Rate`, `crate::tax`. */
  imports: string[];
}

export async function chunkFile(path: string, text: string): Promise<ChunkedFile> {
  const lines = new Lines(text);
  const language = languageOf(path, lines.text);
  const chunkBy = (outline: Outline) => ({ language, chunks: toChunks(lines, outline), imports: outline.imports });

  if (language === 'markdown') return chunkBy(markdownOutline(lines));
  const bySyntax = await withMatches(language, lines.text, (root, matches) =>
    chunkBy(syntaxOutline(root, matches, lines)),
  );
  return bySyntax ?? chunkBy(plainOutline(lines));
}

function toChunks(lines: Lines, outline: Outline): Chunk[] {
  const callsByRow: string[][] = [];
  for (const { name, row } of outline.calls) if (name) (callsByRow[row] ??= []).push(name);

  return layOut(lines, outline).map((piece) => {
    const { name, kind, first, last, head = first, continued, parent } = piece;
    return {
      name,
      kind,
      startLine: first + 1,
      endLine: last + 1,
      headLine: head + 1,
      content: lines.textOf(piece),
      ownText: ownText(piece, lines),
      continued,
      parent,
      calls: ownCalls(piece, callsByRow),
    };
  });
}

function ownText({ first, last, own }: Piece, lines: Lines): string {
  let row = first;
  let text = '';
  for (const span of own) {
    text += '\n'.repeat(span.first - row) + lines.textOf(span);
    row = span.last;
  }
  return text + '\n'.repeat(last - row);
}

function ownCalls({ name, head = -1, own }: Piece, callsByRow: readonly string[][]): string[] {
  const calls = new Set<string>();
  for (const { first, last } of own) {
    for (let row = first; row <= last; row++) {
      // In Elixir and Julia, a function's signature is parsed as a call of it.
      for (const callee of callsByRow[row] ?? []) if (row > head || callee !== name) calls.add(callee);
    }
  }
  return [...calls];
}
