import type * as z from 'zod/mini';
import type { Config } from '../../config/load.ts';
import type { ProviderSettings } from '../../config/schema/agents.ts';
import { InputError } from '../../errors.ts';
import { type Provider, postJson } from '../../models/http.ts';
import { parseRoute } from '../../models/route.ts';
import { ModelError } from '../../models/types.ts';
import { suggest } from '../../text/suggest.ts';
import { MINUTE } from '../../text/units.ts';

const TIMEOUT = 2 * MINUTE;

/** These may be named without an entry under `providers`. */
const VENDORS = { voyage: { api: 'voyage' }, openai: { api: 'openai' } } as const;

/** A model of a provider. */
export interface Service {
  provider: Provider & { api: keyof typeof VENDORS };
  model: string;
}

export function serviceNamed(config: Config, key: 'embeddings' | 'rerank', route: string): Service {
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
  return { provider: { ...settings, name, api: settings.api }, model };
}

interface Request<Item> {
  path: string;
  body: object;
  /** How many texts were sent. */
  count: number;
  answer: z.ZodMiniType<Item[]>;
  signal: AbortSignal;
}

/** Asks for one item about each text, and returns them in the order of the texts. */
export async function askAboutEach<Item extends { index?: number }>(
  { provider, model }: Service,
  { path, body, count, answer, signal }: Request<Item>,
): Promise<Item[]> {
  const unusable = () =>
    new ModelError(
      'protocol',
      `${provider.name} did not answer ${path} with one result for each text`,
      'Check its base_url and the name of the model.',
    );
  const read = (response: Response) =>
    response.json().catch((error: unknown) => {
      throw error instanceof SyntaxError ? unusable() : error;
    });
  const json = await postJson(provider, { path, body: { model, ...body }, timeoutMs: TIMEOUT, signal, read });
  const items = answer.safeParse(json).data?.toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0));
  if (items?.length !== count || items.some(({ index }, place) => (index ?? place) !== place)) throw unusable();
  return items;
}
