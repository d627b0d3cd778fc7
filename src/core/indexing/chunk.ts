import { basename, extname } from 'node:path';
import type { Use } from '../store/index/uses.ts';
import { componentCode } from './chunking/component.ts';
import { layOut, type Piece } from './chunking/layout.ts';
import { Lines } from './chunking/lines.ts';
import { markdownOutline } from './chunking/markdown.ts';
import { isNotebook, type Notebook, readNotebook } from './chunking/notebook.ts';
import { type CallSite, type DefinitionKind, type Outline, plainOutline } from './chunking/outline.ts';
import { syntaxOutline } from './chunking/syntax.ts';
import { isComponent, type LanguageName, languageOf, LANGUAGES } from './languages.ts';
import { withMatches } from './parser.ts';

export interface Chunk {
  /** Code outside any definition has no name, and the kind `block`. */
  name?: string;
  kind: DefinitionKind;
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
  /** The names that its own text calls or passes as values, without their qualifiers. */
  uses: Use[];
}

export interface ChunkedFile {
  language: LanguageName;
  chunks: Chunk[];
  /** As the file writes them: `./tax.js`, `shop.tax.Rate`, `crate::tax`. */
  imports: string[];
}

export async function chunkFile(path: string, text: string): Promise<ChunkedFile> {
  if (isNotebook(path)) return chunkNotebook(readNotebook(text));
  const lines = new Lines(text);
  const language = languageOf(path, lines.text);
  const chunkBy = (outline: Outline) => ({ language, chunks: toChunks(lines, outline), imports: outline.imports });

  if (language === 'markdown') return chunkBy(markdownOutline(lines));
  const bySyntax = isComponent(language)
    ? await withComponent(basename(path, extname(path)), componentCode(language, lines.text), lines, chunkBy)
    : await withMatches(language, lines.text, (root, matches) => chunkBy(syntaxOutline(root, matches, lines)));
  return bySyntax ?? chunkBy(plainOutline(lines));
}

/** Each cell is cut as a file of its own would be. */
async function chunkNotebook({ extension, cells }: Notebook): Promise<ChunkedFile> {
  const language = languageOf(`cell${extension}`);
  const notebook: ChunkedFile = { language, chunks: [], imports: [] };
  const code = `cell${LANGUAGES[language].files[0] ?? ''}`;
  for (const { kind, row, text } of cells) {
    const { chunks, imports } = await chunkFile(kind === 'code' ? code : 'cell.md', text);
    const before = notebook.chunks.length;
    notebook.chunks.push(...chunks.map((chunk) => moved(chunk, row, before)));
    notebook.imports.push(...imports.filter((name) => !notebook.imports.includes(name)));
  }
  return notebook;
}

/** The chunk as it is once `rows` lines and `chunks` chunks have been put before it. */
function moved(chunk: Chunk, rows: number, chunks: number): Chunk {
  const down = (line: number) => line + rows;
  return {
    ...chunk,
    startLine: down(chunk.startLine),
    endLine: down(chunk.endLine),
    headLine: down(chunk.headLine),
    parent: chunk.parent === undefined ? undefined : chunk.parent + chunks,
    uses: chunk.uses.map(({ name, called, passed }) => ({ name, called: called.map(down), passed: passed.map(down) })),
  };
}

/** The whole file defines the component, which has the file's name. */
function withComponent<T>(name: string, code: string, lines: Lines, read: (outline: Outline) => T) {
  return withMatches('typescript', code, (root, matches) => {
    const { definitions, calls, imports } = syntaxOutline(root, matches, new Lines(code));
    const whole = lines.trim(lines.all);
    if (!whole) return undefined;
    const children = definitions.filter(({ first }) => first > whole.first);
    const component = { ...whole, name, kind: 'component', head: whole.first, children } as const;
    return read({ ...plainOutline(lines), definitions: [component], calls, imports });
  });
}

function toChunks(lines: Lines, outline: Outline): Chunk[] {
  const callsByRow: CallSite[][] = [];
  for (const call of outline.calls) if (call.name) (callsByRow[call.row] ??= []).push(call);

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
      uses: ownUses(piece, callsByRow),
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

function ownUses({ name, head = -1, own }: Piece, callsByRow: readonly CallSite[][]): Use[] {
  const uses = new Map<string, Use>();
  for (const { first, last } of own) {
    for (let row = first; row <= last; row++) {
      for (const call of callsByRow[row] ?? []) {
        // In Elixir and Julia, a function's signature is parsed as a call of it.
        if (row <= head && call.name === name) continue;
        const use = uses.get(call.name) ?? { name: call.name, called: [], passed: [] };
        const lines = call.passed ? use.passed : use.called;
        if (lines.at(-1) !== row + 1) lines.push(row + 1);
        uses.set(call.name, use);
      }
    }
  }
  return [...uses.values()];
}
