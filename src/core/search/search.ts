import { chunksById, type StoredChunk } from '../store/index/chunks.ts';
import { indexedFiles } from '../store/index/files.ts';
import type { Workspace } from '../workspace.ts';
import { CallGraph, type Related } from './call-graph.ts';
import { type Filter, fileSelector } from './filter.ts';
import { parseQuery } from './query.ts';
import { rank } from './rank.ts';
import { type ReadOptions, readIndex } from './read-index.ts';

export const USUAL_LIMIT = 10;

export const MODES = ['hybrid', 'keyword', 'vector'] as const;

export interface SearchOptions extends ReadOptions, Filter {
  query: string;
  limit?: number;
  /** Add each hit's parent, callers and callees. */
  expand?: boolean;
  mode?: (typeof MODES)[number];
  hyde?: boolean;
  rerank?: boolean;
  /** Only the best hit of each file. */
  onePerFile?: boolean;
}

/** Its `path` is from the project's root. */
export interface Hit extends StoredChunk {
  score: number;
  reasons?: { signal: string; points: number; detail?: string }[];
  related?: Related[];
}

/** The chunks that best answer a query, best first. */
export async function searchCode(workspace: Workspace, options: SearchOptions): Promise<Hit[]> {
  const query = parseQuery(options.query);
  const select = await fileSelector(workspace, options);
  return readIndex(workspace, options, (index) => {
    const files = indexedFiles(index);
    const ranked = rank(index, query, files, new Set(select(files).map(({ id }) => id)));
    const graph = new CallGraph(index);
    return ranked.slice(0, options.limit ?? USUAL_LIMIT).flatMap(([id, score]) =>
      chunksById(index, [id]).map((chunk) => ({
        ...chunk,
        score,
        related: options.expand ? graph.around(chunk) : undefined,
      })),
    );
  });
}
