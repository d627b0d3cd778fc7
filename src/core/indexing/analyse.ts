import { posix } from 'node:path';
import type { ChunkRecord } from '../store/index/chunks.ts';
import type { FileRecord } from '../store/index/files.ts';
import { type Chunk, chunkFile } from './chunk.ts';
import { moduleName } from './module-name.ts';
import { digest, type Source } from './read-source.ts';
import { termsOf } from './terms.ts';

/** Turns a file's text into all that the index holds of it. This is the slow part, which threads share. */
export async function analyse({ text, ...state }: Source): Promise<FileRecord> {
  if (state.skipped) return { ...state, language: '', imports: [], words: { folder: '', name: '' }, chunks: [] };
  const { language, chunks, imports } = await chunkFile(state.path, text);
  const words = {
    folder: termsOf(posix.dirname(state.path)).join(' '),
    name: termsOf(moduleName(state.path)).join(' '),
  };
  return { ...state, language, imports, words, chunks: recordsOf(state.path, chunks) };
}

function recordsOf(path: string, chunks: readonly Chunk[]): ChunkRecord[] {
  const namesakes = new Map<string, number>();
  return chunks.map((chunk) => {
    const { name, kind, parent, ownText } = chunk;
    const identity = [path, parent === undefined ? '' : chunks[parent]?.name, kind, name].join('\0');
    const place = (namesakes.get(identity) ?? 0) + 1;
    namesakes.set(identity, place);
    const body = termsOf(ownText);
    return {
      ...chunk,
      stableId: digest(`${identity}\0${place}`),
      hash: digest(ownText.replace(/\n+/g, '\n')),
      name: name ?? null,
      words: { name: termsOf(name ?? '').join(' '), body: body.join(' ') },
      length: body.length,
    };
  });
}
