import { PolarisError, UnavailableError } from '../errors.ts';
import { rerank } from '../indexing/embedding/rerank.ts';
import type { IndexRun } from '../indexing/events.ts';
import { callModel } from '../models/call.ts';
import { routeStage } from '../routing/stage.ts';
import { clip } from '../text/clip.ts';
import { fenced } from '../text/fence.ts';
import { MINUTE } from '../text/units.ts';
import type { Context } from '../context.ts';
import { excerptOf, type Hit, labelOf } from './hit.ts';

const LINES_SHOWN = 12;

function rerankPrompt(query: string, hits: readonly Hit[]): string {
  const shown = hits.map((hit, place) => `[${place + 1}] ${labelOf(hit)}\n${fenced(excerptOf(hit, LINES_SHOWN))}`);
  return `Someone searched a codebase. Below are their search and ${hits.length} numbered excerpts. Choose the excerpts that they most need. If the search describes a fault, those are the ones that its fix would change.

<search>
${clip(query, 8000)}
</search>

${shown.join('\n\n')}

Use no tools. Answer with one line that gives up to ten numbers, the best first, and none that would not help:
BEST: 7, 2, 15`;
}

/** The hits in the order and with the scores of the user's reranker or agent or, with a notice, as they are. */
export async function rerankHits(context: Context, query: string, hits: Hit[], run: IndexRun): Promise<Hit[]> {
  if (hits.length < 2) return hits;
  try {
    const documents = hits.map(({ path, content }) => `${path}\n${content}`);
    const relevance =
      (await rerank(context, query, documents, run.signal)) ?? (await askModel(context, query, hits, run.signal));
    const rescored = hits.map((hit, place) => {
      const score = relevance[place] ?? 0;
      return { ...hit, score, reasons: [{ signal: 'reranker', points: score, detail: `was number ${place + 1}` }] };
    });
    return rescored.sort((a, b) => b.score - a.score);
  } catch (error) {
    if (run.signal.aborted || !(error instanceof PolarisError)) throw error;
    run.onEvent?.({ type: 'notice', message: `not reranked, so these are the plain scores: ${error.message}` });
    return hits;
  }
}

/** The hits that the model leaves out follow its choices, in the order that they had. */
async function askModel(context: Context, query: string, hits: Hit[], signal: AbortSignal): Promise<number[]> {
  const route = routeStage(context, 'rerank')?.route;
  if (!route) throw new UnavailableError(`no agent is installed, and ${context.config.user.path} names no reranker`);
  const prompt = rerankPrompt(query, hits);
  const { text } = await callModel(context, { route, stage: 'rerank', prompt, timeoutMs: 2 * MINUTE, signal });
  const numbers = text.match(/(?<=^\W*BEST\W.*)\d+/gim) ?? [];
  const chosen = numbers.map((number) => Number(number) - 1).filter((place) => place in hits);
  if (chosen.length === 0) throw new UnavailableError(`${route.name} chose none of the hits`);
  const order = [...new Set([...chosen, ...hits.keys()])];
  return hits.map((_, place) => 1 - order.indexOf(place) / hits.length);
}
