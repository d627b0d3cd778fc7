import { UnavailableError } from '../errors.ts';
import { rerank } from '../indexing/embedding/rerank.ts';
import type { IndexRun } from '../indexing/events.ts';
import type { Workspace } from '../workspace.ts';
import type { Hit } from './hit.ts';

/** The hits in the order and with the scores of the user's reranker or, with a notice, as they are. */
export async function rerankHits(
  workspace: Workspace,
  query: string,
  hits: Hit[],
  { signal, onEvent }: IndexRun,
): Promise<Hit[]> {
  const asTheyAre = (why: string) => {
    onEvent?.({ type: 'notice', message: `not reranked, so these are the plain scores: ${why}` });
    return hits;
  };
  try {
    const relevance = await rerank(
      workspace,
      query,
      hits.map(({ path, content }) => `${path}\n${content}`),
      signal,
    );
    if (!relevance)
      return asTheyAre(`${workspace.config.user.path} names no reranker, such as \`rerank: voyage/rerank-2.5\``);
    const rescored = hits.map((hit, place) => {
      const score = relevance[place] ?? 0;
      return { ...hit, score, reasons: [{ signal: 'reranker', points: score, detail: `was number ${place + 1}` }] };
    });
    return rescored.sort((a, b) => b.score - a.score);
  } catch (error) {
    if (error instanceof UnavailableError) return asTheyAre(error.message);
    throw error;
  }
}
