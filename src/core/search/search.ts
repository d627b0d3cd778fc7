import { UnavailableError } from '../errors.ts';
import { withIndex } from '../indexing/open.ts';
import { enableVectors } from '../indexing/vectors.ts';
import type { Database } from '../store/database.ts';
import { chunksById } from '../store/index/chunks.ts';
import { readFact } from '../store/index/facts.ts';
import { indexedFiles } from '../store/index/files.ts';
import { nearestChunks } from '../store/index/vectors.ts';
import type { Workspace } from '../workspace.ts';
import { CallGraph } from './call-graph.ts';
import { soleDefiners } from './chunk-signals.ts';
import { Corpus } from './corpus.ts';
import { gatherEvidence, similarityEvidence } from './evidence.ts';
import { type FileSelector, type Filter, fileSelector } from './filter.ts';
import { FUSION_DEPTH } from './fusion.ts';
import type { Hit } from './hit.ts';
import { embedQuestion } from './meaning.ts';
import { parseQuery, type Query } from './query.ts';
import { rank } from './rank.ts';
import { prepareToRead, type ReadOptions } from './read-index.ts';
import { handicaps } from './roles.ts';

export type { Hit };

export const USUAL_LIMIT = 10;
const RERANKED = 50;

export const MODES = ['hybrid', 'keyword', 'vector'] as const;

export interface SearchOptions extends ReadOptions, Filter {
  query: string;
  limit?: number;
  mode?: (typeof MODES)[number];
  /** Only the best hit of each file. */
  onePerFile?: boolean;
  /** Add each hit's parent, callers and callees. */
  expand?: boolean;
  /** Also look for code that a model imagines for the query. */
  hyde?: boolean;
  /** Have the user's reranker order the best hits. */
  rerank?: boolean;
}

/** The chunks that best answer a query, best first. */
export async function searchCode(workspace: Workspace, options: SearchOptions): Promise<Hit[]> {
  const { limit = USUAL_LIMIT, mode = 'hybrid', hyde, rerank, signal } = options;
  const { text } = parseQuery(options.query);
  const select = await fileSelector(workspace, options);
  const imagined = hyde ? await (await import('./hyde.ts')).imagineAnswer(workspace, text, signal) : '';

  const hits = await withIndex(workspace.root, options, async (site) => {
    const { index } = site;
    const opening = mode === 'keyword' ? undefined : enableVectors(index, workspace, options);
    await prepareToRead(site, opening, options);
    const embedder = await opening;
    const embedded = embedder ? await embedQuestion(index, embedder, { text, imagined }, options) : [];
    return index.transaction(() => {
      // Another process, with another config, may have changed the model since.
      const vectors = readFact(index, 'model') === embedder?.id ? embedded : [];
      if (mode === 'vector' && vectors.length === 0) {
        throw new UnavailableError(
          '--mode vector needs embeddings, and the index has none',
          `Check \`embeddings\` in ${workspace.config.user.path}, then run polaris-index.`,
        );
      }
      return findHits(
        index,
        { query: parseQuery(text, imagined), vectors, select },
        { ...options, limit: rerank ? Math.max(limit, RERANKED) : limit },
      );
    })();
  });

  if (!rerank) return hits;
  return (await (await import('./reranking.ts')).rerankHits(workspace, text, hits, options)).slice(0, limit);
}

function findHits(
  index: Database,
  { query, vectors, select }: { query: Query; vectors: Float32Array[]; select: FileSelector },
  { limit, mode, onePerFile, expand }: SearchOptions & { limit: number },
): Hit[] {
  const files = indexedFiles(index);
  const corpus = new Corpus(index, files);
  const handicap = handicaps(query.text);
  const askedFor = soleDefiners(corpus, query);
  const allowed = select(files);
  const within = allowed.length < files.length ? allowed.map(({ id }) => id) : undefined;
  const neighbours = vectors.map((vector) => nearestChunks(index, vector, Math.max(FUSION_DEPTH, limit), within));
  const evidence = mode === 'vector' ? similarityEvidence(neighbours) : gatherEvidence(corpus, query, neighbours);
  const ranked = rank(evidence, {
    allowed,
    handicapOf: (file) => (askedFor.has(file.id) ? undefined : handicap(file, corpus.roleOf(file.id))),
    limit,
    perFile: onePerFile ? 1 : limit,
  });

  const chunks = new Map(
    chunksById(
      index,
      ranked.map(({ chunk }) => chunk),
    ).map((chunk) => [chunk.id, chunk]),
  );
  const graph = new CallGraph(index);
  return ranked.flatMap(({ chunk: id, score, reasons }) => {
    const chunk = chunks.get(id);
    return chunk ? [{ ...chunk, score, reasons, related: expand ? graph.around(chunk) : undefined }] : [];
  });
}
