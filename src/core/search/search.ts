import { UnavailableError } from '../errors.ts';
import { withIndex } from '../indexing/open.ts';
import { embedQuery, enableVectors } from '../indexing/vectors.ts';
import { readFact } from '../store/index/facts.ts';
import type { Context } from '../context.ts';
import { fileSelector, type Filter } from './filter.ts';
import type { Hit } from './hit.ts';
import { findHits } from './hits.ts';
import { withinLimit } from './query/query.ts';
import { prepareToRead, type ReadOptions } from './read-index.ts';
import type { Remarks } from './remarks.ts';

export const USUAL_LIMIT = 10;
const RERANKED = 50;

export const MODES = ['hybrid', 'keyword', 'vector'] as const;

export interface SearchOptions extends ReadOptions, Filter, Remarks {
  query: string;
  limit?: number;
  mode?: (typeof MODES)[number];
  /** The most hits of one file. */
  perFile?: number;
  /** Add each hit's parent, callers and callees. */
  expand?: boolean;
  /** Also look for code that a model imagines for the query. */
  hyde?: boolean;
  /** Have the user's reranker, or else their agent, order the best hits. */
  rerank?: boolean;
}

/** The chunks that best answer a query, best first. */
export async function searchCode(context: Context, options: SearchOptions): Promise<Hit[]> {
  const { limit = USUAL_LIMIT, mode = 'hybrid', hyde, rerank, signal } = options;
  const text = withinLimit(options.query);
  const select = await fileSelector(context, options);
  const imagined = hyde ? await (await import('./hyde.ts')).imagineAnswer(context, text, signal) : '';

  const hits = await withIndex(context.root, options, async (site) => {
    const { index } = site;
    const opening = mode === 'keyword' ? undefined : enableVectors(index, context, options);
    await prepareToRead(site, opening, options);
    const embedder = await opening;
    const embedded = embedder ? await embedQuery(index, embedder, { text, imagined }, options) : [];
    return index.transaction(() => {
      // Another process, with another config, may have changed the model since.
      const vectors = readFact(index, 'model') === embedder?.id ? embedded : [];
      if (mode === 'vector' && vectors.length === 0) {
        throw new UnavailableError(
          '--mode vector needs embeddings, and the index has none',
          `Check \`embeddings\` in ${context.config.user.path}, then run polaris-index.`,
        );
      }
      const meaning = mode === 'vector' ? 'alone' : embedder?.isStatic ? 'last resort' : 'beside keywords';
      const wanted = rerank ? Math.max(limit, RERANKED) : limit;
      return findHits(index, { ...options, text, imagined, vectors, meaning, select, limit: wanted });
    })();
  });

  if (!rerank) return hits;
  return (await (await import('./reranking.ts')).rerankHits(context, text, hits, options)).slice(0, limit);
}
