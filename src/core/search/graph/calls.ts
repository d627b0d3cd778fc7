import { chunksById, definitionsIn, type StoredChunk } from '../../store/index/chunks.ts';
import type { ChunkHead } from '../../store/index/outline.ts';
import type { Context } from '../../context.ts';
import { Corpus } from '../corpus.ts';
import { fileSelector, type Filter } from '../filter.ts';
import type { Hit } from '../hit.ts';
import { parseQuery } from '../query/query.ts';
import { readIndex, type ReadOptions } from '../read-index.ts';
import { absentNames, type Remarks, unreadCalls } from '../remarks.ts';
import { CallGraph } from './call-graph.ts';
import { relatedTo } from './related.ts';

export interface GraphOptions extends ReadOptions, Filter, Remarks {
  /** In lines. All of them, unless this is given. */
  limit?: number;
  expand?: boolean;
}

/** The chunks that call `name` or pass it as a value. It may be qualified: `Owner.name` or `path:name`. */
export function findCallers(context: Context, name: string, options: GraphOptions): Promise<Hit[]> {
  return follow(context, name, options, (graph) => graph.callersOfName(name));
}

/** The project's definitions that `name` calls or passes on. A class calls what its methods do. */
export function findCallees(context: Context, name: string, options: GraphOptions): Promise<Hit[]> {
  return follow(context, name, options, (graph) => {
    const members = graph.find(name).flatMap((chunk) => graph.withMembers(chunk));
    return graph.calleesOf(members).flatMap((callees) => callees.map((chunk) => ({ chunk })));
  });
}

/** The named chunks of a file, in order. `path` is from the project's root. */
export function outlineOf(context: Context, path: string, options: ReadOptions): Promise<StoredChunk[]> {
  return readIndex(context, options, (index) => definitionsIn(index, path));
}

async function follow(
  context: Context,
  name: string,
  options: GraphOptions,
  edges: (graph: CallGraph) => { chunk: ChunkHead; lines?: number[] }[],
): Promise<Hit[]> {
  const select = await fileSelector(context, options);
  return readIndex(context, options, (index) => {
    const corpus = new Corpus(index);
    const graph = new CallGraph(corpus);
    const allowed = new Set(select([...corpus.files.values()]).map(({ id }) => id));
    for (const remark of unreadCalls(corpus, name, allowed)) options.onRemark?.(remark);

    const found = new Map(
      edges(graph).flatMap(({ chunk, lines }) => (allowed.has(chunk.file) ? [[chunk.id, lines]] : [])),
    );
    // Written as a call, even a plain word is read as a name.
    const asCall = `${name.split(/[.#:>]/).at(-1)}()`;
    if (found.size === 0)
      for (const remark of absentNames(corpus, parseQuery(asCall), false)) options.onRemark?.(remark);
    const hits: Hit[] = [];
    let room = options.limit ?? Number.POSITIVE_INFINITY;
    const ids = [...found.keys()];
    // Calls are listed by their paths, and definitions in the order in which they were found.
    const placeOf = ({ id }: StoredChunk) => (found.get(id) ? 0 : ids.indexOf(id));
    for (const chunk of chunksById(index, ids).sort((a, b) => placeOf(a) - placeOf(b))) {
      if (room === 0) break;
      const lines = (found.get(chunk.id) ?? [chunk.headLine]).slice(0, room);
      room -= lines.length;
      const related = options.expand ? relatedTo(corpus, graph, chunk.id) : undefined;
      hits.push({ ...chunk, lines, score: 1, related });
    }
    return hits;
  });
}
