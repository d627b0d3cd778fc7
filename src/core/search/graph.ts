import { definitionsIn, type StoredChunk } from '../store/index/chunks.ts';
import { indexedFiles } from '../store/index/files.ts';
import type { Workspace } from '../workspace.ts';
import { CallGraph } from './call-graph.ts';
import { type Filter, fileSelector } from './filter.ts';
import { type ReadOptions, readIndex } from './read-index.ts';
import type { Hit } from './search.ts';

export interface GraphOptions extends ReadOptions, Filter {
  /** All of them, unless this is given. */
  limit?: number;
  expand?: boolean;
}

/** The chunks that call `name`, which may be qualified: `Owner.name` or `path:name`. */
export function findCallers(workspace: Workspace, name: string, options: GraphOptions): Promise<Hit[]> {
  return follow(workspace, options, (graph) => graph.callersOfName(name));
}

/** The project's definitions that `name` calls. */
export function findCallees(workspace: Workspace, name: string, options: GraphOptions): Promise<Hit[]> {
  return follow(workspace, options, (graph) => graph.calleesOfName(name));
}

/** The named chunks of a file, in order. `path` is from the project's root. */
export function outlineOf(workspace: Workspace, path: string, options: ReadOptions): Promise<StoredChunk[]> {
  return readIndex(workspace, options, (index) => definitionsIn(index, path));
}

async function follow(
  workspace: Workspace,
  options: GraphOptions,
  edges: (graph: CallGraph) => StoredChunk[],
): Promise<Hit[]> {
  const select = await fileSelector(workspace, options);
  return readIndex(workspace, options, (index) => {
    const graph = new CallGraph(index);
    const allowed = new Set(select(indexedFiles(index)).map(({ path }) => path));
    return edges(graph)
      .filter(({ path }) => allowed.has(path))
      .slice(0, options.limit)
      .map((chunk) => ({ ...chunk, score: 1, related: options.expand ? graph.around(chunk) : undefined }));
  });
}
