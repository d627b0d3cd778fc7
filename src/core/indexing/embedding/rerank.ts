import * as z from 'zod/mini';
import type { Context } from '../../context.ts';
import { asInput, type BatchLimits, inBatches } from './batches.ts';
import { askAboutEach, serviceNamed } from './service.ts';

const MAX_QUERY_BYTES = 8000;
const LIMITS: BatchLimits = { texts: 1000, bytesEach: 16_000, bytesInAll: 600_000 };

const scores = z.array(z.object({ index: z.int(), relevance_score: z.number() }));

/** Voyage puts them under `data`. llama.cpp, vLLM and other servers put them under `results`. */
const answer = z.pipe(
  z.union([z.object({ data: scores }), z.object({ results: scores })]),
  z.transform((body) => ('data' in body ? body.data : body.results)),
);

/** How well each document answers the query, higher being better, or undefined if the user has named no reranker. */
export async function rerank(
  context: Context,
  query: string,
  documents: readonly string[],
  signal: AbortSignal,
): Promise<number[] | undefined> {
  const route = context.config.user.settings.rerank;
  if (!route) return undefined;
  const service = serviceNamed(context, 'rerank', route);
  const question = asInput(query, MAX_QUERY_BYTES);
  const relevance: number[] = [];
  for (const batch of inBatches(documents, LIMITS, Buffer.byteLength(question))) {
    const body = { query: question, documents: batch };
    const items = await askAboutEach(service, { stage: 'rerank', body, texts: batch, answer, signal });
    relevance.push(...items.map((item) => item.relevance_score));
  }
  return relevance;
}
