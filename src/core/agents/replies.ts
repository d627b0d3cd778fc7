// The SDK passes an agent's replies on unchecked. These are the parts that Polaris relies on.
import * as z from 'zod/mini';
import { catch as orElse } from 'zod/mini';
import { STOP_REASONS } from '../models/types.ts';

/** An extra that is left out if it is malformed, since the turn can do without it. */
function extra<Schema extends z.ZodMiniType>(schema: Schema) {
  return orElse(z.optional(schema), undefined);
}

const flag = extra(z.boolean());

export const initializeReply = z.object({
  protocolVersion: z.number(),
  _meta: z.optional(z.unknown()),
  agentInfo: extra(z.object({ name: z.string(), title: extra(z.string()), version: extra(z.string()) })),
  agentCapabilities: extra(
    z.object({
      _meta: z.optional(z.unknown()),
      loadSession: flag,
      promptCapabilities: extra(z.object({ image: flag })),
      sessionCapabilities: extra(z.object({ resume: extra(z.object({})) })),
    }),
  ),
});

const value = z.object({ value: z.string() });
const group = z.object({ options: z.array(value) });

const sessionReply = z.object({
  modes: z.nullish(z.object({ availableModes: z.array(z.object({ id: z.string() })) })),
  models: extra(z.object({ currentModelId: z.string(), availableModels: z.array(z.object({ modelId: z.string() })) })),
  configOptions: z.nullish(
    z.array(
      z.object({
        id: z.string(),
        category: extra(z.string()),
        currentValue: extra(z.string()),
        options: extra(z.array(z.union([value, group]))),
      }),
    ),
  ),
});
export type SessionReply = z.output<typeof sessionReply>;

export const newSessionReply = z.extend(sessionReply, { sessionId: z.string() });

export const continuedSessionReply = z.nullish(sessionReply);

const count = z.int().check(z.nonnegative());

export const tokenCounts = z.object({
  inputTokens: count,
  outputTokens: count,
  totalTokens: extra(count),
  thoughtTokens: extra(count),
  cachedReadTokens: extra(count),
  cachedWriteTokens: extra(count),
});
export type TokenCounts = z.output<typeof tokenCounts>;

export const promptReply = z.object({
  stopReason: z.enum(STOP_REASONS),
  usage: extra(tokenCounts),
  _meta: z.optional(z.unknown()),
});

const modelUsage = z.object({ model: z.string(), token_count: z.looseObject({}) });
const quota = z.object({ quota: z.object({ model_usage: z.array(modelUsage) }) });

/** The model that did most of a turn, from an agent that picks one for itself. */
export function modelUsed(meta: unknown): string | undefined {
  const size = ({ token_count }: z.output<typeof modelUsage>) =>
    Object.values(token_count).reduce<number>((sum, count) => sum + (Number(count) || 0), 0);
  return quota.safeParse(meta).data?.quota.model_usage.sort((a, b) => size(b) - size(a))[0]?.model;
}
