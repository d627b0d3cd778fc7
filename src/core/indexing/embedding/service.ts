import * as z from 'zod/mini';
import type { ProviderSettings } from '../../config/schema.ts';
import { InputError } from '../../errors.ts';
import { statusOf } from '../../models/call.ts';
import type { Reply } from '../../models/fetch.ts';
import { type Provider, postJson } from '../../models/http.ts';
import { parseRoute } from '../../models/route.ts';
import { ModelError } from '../../models/types.ts';
import { NO_TOKENS, recordCall } from '../../store/history/calls.ts';
import { suggest } from '../../text/suggest.ts';
import { estimateTokens, MINUTE } from '../../text/units.ts';
import type { Context } from '../../context.ts';

const TIMEOUT = 2 * MINUTE;

/** These may be named without an entry under `providers`. */
const VENDORS = { voyage: { api: 'voyage' }, openai: { api: 'openai' } } as const;

/** A model of a provider. */
export interface Service {
  provider: Provider & { api: keyof typeof VENDORS };
  model: string;
  context: Context;
}

export function serviceNamed(context: Context, key: 'embeddings' | 'rerank', route: string): Service {
  const { config } = context;
  const { name, model = '' } = parseRoute(route);
  const providers = new Map<string, ProviderSettings>(
    Object.entries({ ...VENDORS, ...config.user.settings.providers }),
  );
  const settings = providers.get(name);
  const fault = `${config.user.locate([key])}: ${key} names "${name}"`;
  if (!settings) throw new InputError(`${fault}, which is not a provider`, suggest(name, [...providers.keys()]));
  if (settings.api === 'anthropic') {
    throw new InputError(`${fault}, whose API only writes text`, 'Name a provider whose api is voyage or openai.');
  }
  return { provider: { ...settings, name, api: settings.api }, model, context };
}

const PATHS = { embed: '/embeddings', rerank: '/rerank' };

const billed = z.object({ usage: z.object({ total_tokens: z.int() }) });

interface Request<Item> {
  stage: keyof typeof PATHS;
  body: object;
  /** The texts that `body` asks about. */
  texts: readonly string[];
  answer: z.ZodMiniType<Item[]>;
  signal: AbortSignal;
}

/** Asks for one item about each text, and returns them in the order of the texts. */
export async function askAboutEach<Item extends { index?: number }>(
  service: Service,
  { stage, body, texts, answer, signal }: Request<Item>,
): Promise<Item[]> {
  const { provider, model } = service;
  const path = PATHS[stage];
  const unusable = () =>
    new ModelError(
      'protocol',
      `${provider.name} did not answer ${path} with one result for each text`,
      'Check its base_url and the name of the model.',
    );
  const read = (response: Reply) =>
    response.json().catch((error: unknown) => {
      throw error instanceof SyntaxError ? unusable() : error;
    });
  const json = await recorded(service, stage, texts, () =>
    postJson(provider, { path, body: { model, ...body }, timeoutMs: TIMEOUT, signal, read }),
  );
  const items = answer.safeParse(json).data?.toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0));
  if (items?.length !== texts.length || items.some(({ index }, place) => (index ?? place) !== place)) throw unusable();
  return items;
}

/** These calls cost money as any model's do, so each is recorded, however it ends. */
async function recorded(
  { provider, model, context }: Service,
  stage: string,
  texts: readonly string[],
  post: () => Promise<unknown>,
): Promise<unknown> {
  const history = context.history();
  const started = performance.now();
  const record = (status: string, tokens: number | undefined) => {
    const usage = {
      ...NO_TOKENS,
      inputTokens: tokens ?? estimateTokens(texts.join('')),
      estimated: tokens === undefined,
    };
    const latencyMs = performance.now() - started;
    recordCall(history, { agent: provider.name, model, stage, status, cached: false, latencyMs, usage });
  };
  const json = await post().catch((error: unknown) => {
    record(statusOf(error), 0);
    throw error;
  });
  record('end_turn', billed.safeParse(json).data?.usage.total_tokens);
  return json;
}
