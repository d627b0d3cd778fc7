import { setTimeout as sleep } from 'node:timers/promises';
import type { ProviderSettings } from '../config/schema.ts';
import { oneLine } from '../text/printable.ts';
import { formatDuration, MINUTE, SECOND } from '../text/units.ts';
import { faultOfStatus } from './faults.ts';
import { fetchWithProxy, type Reply, whyUnreached } from './fetch.ts';
import { ModelError } from './types.ts';

export interface Provider extends ProviderSettings {
  name: string;
}

export interface HttpRequest<T> {
  /** From the provider's base address, as in `/embeddings`. */
  path: string;
  body: unknown;
  /** For each attempt, the reading of its answer included. */
  timeoutMs: number;
  signal: AbortSignal;
  /** Reads a successful answer. A ModelError from it is tried again if it is an outage or a rate limit. */
  read(response: Reply): Promise<T>;
}

const APIS = {
  openai: { baseUrl: 'https://api.openai.com/v1', keyEnv: 'OPENAI_API_KEY' },
  anthropic: { baseUrl: 'https://api.anthropic.com/v1', keyEnv: 'ANTHROPIC_API_KEY' },
  voyage: { baseUrl: 'https://api.voyageai.com/v1', keyEnv: 'VOYAGE_API_KEY' },
};

const ATTEMPTS = 3;
const LONGEST_WAIT = 1 * MINUTE;

/** Posts JSON to a provider. An outage or a rate limit is tried again, after the wait that the server asks for. */
export async function postJson<T>(provider: Provider, post: HttpRequest<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await postOnce(provider, post);
    } catch (error) {
      post.signal.throwIfAborted();
      if (!(error instanceof ModelError) || !['outage', 'rate_limit'].includes(error.fault)) throw error;
      const wait = error.retryAfterMs ?? 2 ** attempt * 0.2 * SECOND * (0.5 + Math.random());
      if (attempt === ATTEMPTS || wait > LONGEST_WAIT) throw error;
      await sleep(wait, undefined, { signal: post.signal }).catch(() => post.signal.throwIfAborted());
    }
  }
}

export function baseUrlOf({ api, base_url }: Provider): string {
  return (base_url ?? APIS[api].baseUrl).replace(/\/+$/, '');
}

async function postOnce<T>(provider: Provider, post: HttpRequest<T>): Promise<T> {
  const headers = { 'content-type': 'application/json', ...credentials(provider) };
  const timeout = AbortSignal.timeout(post.timeoutMs);
  try {
    const response = await fetchWithProxy(baseUrlOf(provider) + post.path, {
      method: 'POST',
      headers,
      body: JSON.stringify(post.body),
      // A redirect would take the key and the code somewhere that the user did not name.
      redirect: 'manual',
      signal: AbortSignal.any([post.signal, timeout]),
    });
    if (!response.ok) throw await refusal(provider, response);
    return await post.read(response);
  } catch (error) {
    if (timeout.aborted) {
      throw new ModelError('failed', `${provider.name} did not answer in ${formatDuration(post.timeoutMs)}`);
    }
    // That is how fetch reports a broken connection.
    if (!(error instanceof TypeError && error.cause)) throw error;
    const message = `${provider.name} could not be reached: ${whyUnreached(error)}`;
    throw new ModelError('outage', message, `Check that ${baseUrlOf(provider)} is right and that it is up.`);
  }
}

/** The vendor's usual variable is read only for the vendor's own address. Any other server may need no key. */
function credentials({ name, api, base_url, key_env }: Provider): Record<string, string> {
  const version: Record<string, string> = api === 'anthropic' ? { 'anthropic-version': '2023-06-01' } : {};
  const variable = key_env ?? (base_url ? undefined : APIS[api].keyEnv);
  if (!variable) return version;
  const key = process.env[variable]?.trim();
  if (!key || !/^[!-~]+$/.test(key)) {
    throw new ModelError('signed_out', `${name} has no key in ${variable}`, `Set ${variable} to its API key.`);
  }
  return api === 'anthropic' ? { ...version, 'x-api-key': key } : { authorization: `Bearer ${key}` };
}

async function refusal(provider: Provider, response: Reply): Promise<ModelError> {
  const body = await response.text();
  const reason = /"(?:message|detail|error)"\s*:\s*"((?:[^"\\]|\\.)*)"/.exec(body.slice(0, 10_000))?.[1] ?? body;
  const message = `${provider.name} answered HTTP ${response.status}: ${oneLine(reason, 300) || response.statusText}`;
  const fault = faultOfStatus(response.status) ?? 'failed';
  const advice = fault === 'signed_out' ? 'Check its API key.' : undefined;
  return new ModelError(fault, message, advice, retryAfter(response.headers.get('retry-after')));
}

/** The header holds seconds or a date. */
function retryAfter(header: string | null): number | undefined {
  if (!header) return undefined;
  const wait = /^[\d.]+$/.test(header) ? Number(header) * SECOND : Date.parse(header) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}
