import { UnavailableError } from '../errors.ts';
import { callModel } from '../models/call.ts';
import { routeStage } from '../routing/stage.ts';
import { MINUTE } from '../text/units.ts';
import type { Context } from '../context.ts';

function hydePrompt(query: string): string {
  return `Someone is searching a codebase. Write the code that they most likely hope to find: one function or class of at most 25 lines, with the names that its authors would plausibly use. Answer with the code alone.

<search>
${query}
</search>`;
}

/** Code that would answer `query`, as the `hyde` route's model imagines it. Only the query is sent. */
export async function imagineAnswer(context: Context, query: string, signal: AbortSignal): Promise<string> {
  const route = routeStage(context, 'hyde')?.route;
  if (!route) {
    throw new UnavailableError(
      '--hyde needs a model, and no agent is installed',
      'Install one, set routes.hyde, or search without it.',
    );
  }
  const prompt = hydePrompt(query);
  const answer = await callModel(context, { route, stage: 'hyde', prompt, timeoutMs: 2 * MINUTE, signal });
  return answer.stopReason === 'refusal' ? '' : answer.text.replace(/^```.*$/gm, '').trim();
}
