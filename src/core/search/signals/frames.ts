import { posix } from 'node:path';
import type { ChunkHead } from '../../store/index/outline.ts';
import type { Corpus } from '../corpus.ts';
import { installedPart, isOddPath, type Pointer } from '../query/pointers.ts';
import type { Query } from '../query/query.ts';

const MAX_POINTERS = 60;
/** A path that fits more files than this, such as a bare `index.ts`, points at none of them. */
const MAX_NAMESAKES = 3;

/** What a path with no line is worth, beside the frame that failed. */
const ONLY_NAMED = 0.7;
/** How fast frames count for less, the further they are from the failure. */
const FADING = 0.4;

/** A place that the query points at, as it is in this project. */
export interface Frame {
  file: number;
  /** There is none for a path alone. */
  chunk: ChunkHead | undefined;
  /** Only if it lies in the chunk: the report may be of another version. */
  line: number | undefined;
  /** 1 for the project's frame that is nearest to the failure. */
  strength: number;
}

export function framesOf(corpus: Corpus, { text, pointers }: Query): Frame[] {
  const odd = pointers.length > 0 ? [...corpus.files.values()].map(({ path }) => path).filter(isOddPath) : [];
  const own = pointers
    .toSorted((a, b) => (a.depth ?? pointers.length) - (b.depth ?? pointers.length))
    .map((pointer) => ({ pointer, files: filesAt(corpus, wholePath(pointer, text, odd)) }))
    .filter(({ files }) => files.length > 0 && files.length <= MAX_NAMESAKES)
    .slice(0, MAX_POINTERS);
  return own.flatMap(({ pointer, files }, depth) =>
    files.map((file) => {
      const chunk = chunkAt(corpus.chunksOf(file), pointer);
      const nearness = pointer.depth === undefined ? ONLY_NAMED : 1 / (1 + depth * FADING);
      const line = chunk && holds(chunk, pointer) ? pointer.line : undefined;
      return { file, chunk, line, strength: nearness / files.length };
    }),
  );
}

/** Text does not show where a path with a space or a bracket begins, but the project's own paths do. */
function wholePath({ path, start }: Pointer, text: string, odd: readonly string[]): string {
  const upToIt = text.slice(0, start) + path;
  const endings = odd
    .filter((each) => each.endsWith(path))
    .flatMap((each) => each.split('/').map((_, first, segments) => segments.slice(first).join('/')));
  return [path, ...endings.filter((each) => upToIt.endsWith(each))].reduce((a, b) => (b.length > a.length ? b : a));
}

/** The files whose paths end most like `path`, which may be from another machine. */
function filesAt(corpus: Corpus, path: string): number[] {
  const installed = installedPart(path);
  const wanted = (installed ?? path).split('/').reverse();
  const fits = corpus.filesNamed(posix.basename(path)).map((file) => {
    const own = corpus.pathOf(file).split('/').reverse();
    const differs = own.findIndex((segment, i) => segment !== wanted[i]);
    return { file, shared: differs < 0 ? own.length : differs, length: own.length };
  });
  // A library has a utils.py too. The project itself may be what was installed, and then the folders agree.
  const likely = fits.filter(({ shared, length }) => shared >= Math.min(2, wanted.length, installed ? 2 : length));
  const most = Math.max(...likely.map(({ shared }) => shared));
  return likely.flatMap(({ file, shared }) => (shared === most ? file : []));
}

/** Lines move between versions, so the function's name counts for more than the number. */
function chunkAt(chunks: readonly ChunkHead[], pointer: Pointer): ChunkHead | undefined {
  const { name, line = 0 } = pointer;
  const named = chunks.filter((chunk) => chunk.name === name);
  if (named.length === 0) return chunks.findLast((chunk) => holds(chunk, pointer));
  const distance = (chunk: ChunkHead) => Math.abs(chunk.startLine - line);
  return named.findLast((chunk) => holds(chunk, pointer)) ?? named.toSorted((a, b) => distance(a) - distance(b))[0];
}

function holds({ startLine, endLine }: ChunkHead, { line = 0 }: Pointer): boolean {
  return startLine <= line && line <= endLine;
}
