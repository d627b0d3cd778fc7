import type { Usage } from '../store/history/calls.ts';

/** What costs more than the plain token counts show. Only the proxy sees these. */
export interface Surcharges {
  /** The part of the cache writes that is kept for an hour. */
  longCacheWriteTokens?: number | undefined;
  webSearches?: number | undefined;
}

export interface PricedCall {
  model?: string | undefined;
  usage: Usage;
  surcharges?: Surcharges;
  /** What the agent itself said that the call cost. */
  costUsd?: number | undefined;
  /** Polaris's cache answered, so no model was paid. */
  cached?: boolean;
  /** When the call was made, since prices change. By default, now. */
  at?: number;
}

/** The API-equivalent cost of one call in dollars, or undefined if its price is unknown. */
export async function priceCall(call: PricedCall): Promise<number | undefined> {
  const { model, usage, surcharges, costUsd, cached, at } = call;
  if (cached) return 0;
  // An agent reports 0 for a model whose price it doesn't know, so only a real figure is believed.
  if (costUsd) return costUsd;
  if (usage.inputTokens + usage.outputTokens === 0) return 0;
  if (!model) return undefined;

  const { calcPrice } = await import('@pydantic/genai-prices');
  const tokens = {
    // The library refuses a total below its parts, which a careless agent can report.
    input_tokens: Math.max(usage.inputTokens, usage.cacheReadTokens + usage.cacheWriteTokens),
    output_tokens: usage.outputTokens,
    cache_read_tokens: usage.cacheReadTokens,
    cache_write_tokens: usage.cacheWriteTokens,
    cache_write_1h_tokens: Math.min(surcharges?.longCacheWriteTokens ?? 0, usage.cacheWriteTokens),
    web_searches: surcharges?.webSearches ?? 0,
  };
  const timestamp = new Date(at ?? Date.now());
  const prices = namesIn(model).map((name) => calcPrice(tokens, name, { timestamp }));
  return prices.find((price) => price !== null)?.total_price;
}

/** Agents put a vendor before a model's name or an effort after it: `anthropic/claude-opus-4-1`, `gpt-5[high]`. */
function namesIn(model: string): string[] {
  return model.replace(/\[.*$/, '').split('/');
}
