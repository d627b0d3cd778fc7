import * as z from 'zod/mini';
import type { Usage } from '../../store/history/calls.ts';
import type { Image, StopReason } from '../types.ts';

export interface Question {
  model: string;
  prompt: string;
  images: readonly Image[];
  maxTokens: number | undefined;
  system: string | undefined;
  schema: object | boolean | undefined;
  /** It runs on this machine, as Ollama does. */
  isLocal: boolean;
}

/** What one event of a stream, or one whole reply, adds to the answer. */
export interface Delta {
  text?: string;
  thinking?: string;
  usage?: Usage;
  stopReason?: StopReason;
  /** Why what has come is no answer. */
  failure?: string;
}

/** APIs add reasons over time, and most of the new ones are failures. So only a known reason ends an answer. */
export function ending(reason: string | null | undefined, known: ReadonlyMap<string, StopReason>): Delta {
  if (!reason) return {};
  const stopReason = known.get(reason.toLowerCase());
  return stopReason ? { stopReason } : { failure: `it stopped for the reason "${reason}"` };
}

export const words = z.nullish(z.string());
export const count = z.nullish(z.int());

/** How both of OpenAI's APIs give the part of the input that its cache served or kept. */
export const cacheCounts = z.nullish(z.object({ cached_tokens: count, cache_write_tokens: count }));

export function openAiUsage(inputTokens: number, outputTokens: number, cache: z.output<typeof cacheCounts>): Usage {
  const [cacheReadTokens, cacheWriteTokens] = [cache?.cached_tokens ?? 0, cache?.cache_write_tokens ?? 0];
  return { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, estimated: false };
}

/** How one family of model APIs words a request and its reply. */
export interface ApiDialect {
  path(baseUrl: string): string;
  body(question: Question): object;
  /** Undefined if the data is not of this dialect. `usage` is what earlier events reported. */
  read(data: unknown, usage: Usage | undefined): Delta | undefined;
}
