import type { ModelInfo, PriceCalculation } from '@pydantic/genai-prices';
import type { PastCall, Usage } from '../store/history/calls.ts';
import { DAY, MINUTE } from '../text/units.ts';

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

export interface Bill {
  pricedUsd: number;
  /** Calls to a model whose price is unknown. They are not in `pricedUsd`. */
  unpricedCalls: number;
}

let priceList: typeof import('@pydantic/genai-prices') | undefined;

/** The API-equivalent cost of one call in dollars, or undefined if its price is unknown. */
export async function priceCall(call: PricedCall): Promise<number | undefined> {
  return evidentCost(call) ?? (await listPrice(call))?.total_price;
}

/** The sum of what `priceCall` gives for each. The price list is slow, so calls at the same rates are priced as one. */
export async function priceCalls(calls: readonly PastCall[]): Promise<Bill> {
  const bill = { pricedUsd: 0, unpricedCalls: 0 };
  const tariffs = new Map<string | undefined, Tariff | undefined>();
  const batches = new Map<string, [PastCall, ...PastCall[]]>();
  for (const call of calls) {
    const cost = evidentCost(call);
    if (cost !== undefined) {
      bill.pricedUsd += cost;
      continue;
    }
    if (!tariffs.has(call.model)) tariffs.set(call.model, tariffOf((await listPrice(call))?.model));
    const rates = tariffs.get(call.model)?.(call);
    if (rates === undefined) bill.unpricedCalls++;
    else if (!batches.get(rates)?.push(call)) batches.set(rates, [call]);
  }
  for (const batch of batches.values()) {
    const mean = await listPrice({ ...batch[0], usage: meanUsage(batch) });
    bill.pricedUsd += batch.length * (mean?.total_price ?? 0);
  }
  return bill;
}

function evidentCost({ usage, costUsd, cached }: PricedCall): number | undefined {
  if (cached) return 0;
  // An agent reports 0 for a model whose price it doesn't know, so only a real figure is believed.
  if (costUsd) return costUsd;
  return usage.inputTokens + usage.outputTokens === 0 ? 0 : undefined;
}

async function listPrice({ model, usage, surcharges, at }: PricedCall): Promise<PriceCalculation | undefined> {
  if (!model) return undefined;
  const { calcPrice } = (priceList ??= await import('@pydantic/genai-prices'));
  const tokens = {
    input_tokens: wholeInput(usage),
    output_tokens: usage.outputTokens,
    cache_read_tokens: usage.cacheReadTokens,
    cache_write_tokens: usage.cacheWriteTokens,
    cache_write_1h_tokens: Math.min(surcharges?.longCacheWriteTokens ?? 0, usage.cacheWriteTokens),
    web_searches: surcharges?.webSearches ?? 0,
  };
  const timestamp = new Date(at ?? Date.now());
  return namesIn(model)
    .map((name) => calcPrice(tokens, name, { timestamp }))
    .find((price) => price !== null);
}

/** Names the rates that a call pays. */
type Tariff = (call: PastCall) => string;

/** A model's rates can change with the date, with the time of day, and at certain sizes of input. */
function tariffOf(model: ModelInfo | undefined): Tariff | undefined {
  if (!model) return undefined;
  const periods = Array.isArray(model.prices) ? model.prices : [{ prices: model.prices }];
  const constraints = periods.flatMap(({ constraint }) => constraint ?? []);
  const dates = constraints.flatMap((each) => (each.type === 'start_date' ? Date.parse(each.start_date) : []));
  const byHour = constraints.some(({ type }) => type === 'time_of_date');
  const rates = periods.flatMap(({ prices }) => Object.values(prices));
  const sizes = rates.flatMap((rate) => (typeof rate === 'object' ? rate.tiers.map(({ start }) => start) : []));
  return ({ model, at, usage }) => {
    const period = dates.filter((date) => at >= date).length;
    const minute = byHour ? Math.floor((at % DAY) / MINUTE) : 0;
    return `${model} ${period} ${minute} ${sizes.filter((size) => wholeInput(usage) > size).length}`;
  };
}

function meanUsage(calls: readonly PastCall[]): Usage {
  const mean = (count: (usage: Usage) => number) =>
    calls.reduce((sum, { usage }) => sum + count(usage), 0) / calls.length;
  return {
    inputTokens: mean(wholeInput),
    outputTokens: mean((usage) => usage.outputTokens),
    cacheReadTokens: mean((usage) => usage.cacheReadTokens),
    cacheWriteTokens: mean((usage) => usage.cacheWriteTokens),
    estimated: false,
  };
}

/** The library refuses a total below its parts, which a careless agent can report. */
function wholeInput({ inputTokens, cacheReadTokens, cacheWriteTokens }: Usage): number {
  return Math.max(inputTokens, cacheReadTokens + cacheWriteTokens);
}

/** Agents put a vendor before a model's name or an effort after it: `anthropic/claude-opus-4-1`, `gpt-5[high]`. */
function namesIn(model: string): string[] {
  return model.replace(/\[.*$/, '').split('/');
}
