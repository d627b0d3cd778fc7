import { EventSourceParserStream } from 'eventsource-parser/stream';
import * as z from 'zod/mini';
import { errorMessage, InputError } from '../errors.ts';
import { NO_TOKENS, sumUsage, type Usage } from '../store/history/calls.ts';
import { parseJson } from '../text/json.ts';
import { oneLine } from '../text/printable.ts';
import { HOUR } from '../text/units.ts';
import { anthropic } from './dialects/anthropic.ts';
import type { ApiDialect, Delta } from './dialects/dialect.ts';
import { openai } from './dialects/openai.ts';
import { responses } from './dialects/responses.ts';
import { faultOfWords } from './faults.ts';
import type { Reply } from './fetch.ts';
import { baseUrlOf, postJson, type Provider } from './http.ts';
import type { Turn } from './turn.ts';
import { ModelError, type ModelRequest, type StopReason } from './types.ts';

const DIALECTS: Partial<Record<Provider['api'], ApiDialect>> = { openai, anthropic };

/** The turn's own limits come first. */
const LONGEST_ANSWER = 2 * HOUR;

/** Each dialect can report a failure in mid-stream this way, after a status of 200. */
const failure = z.object({ error: z.union([z.string(), z.looseObject({})]) });

/** How OpenAI turns away a model that serves only its Responses API. */
const NEEDS_RESPONSES = /v1\/responses|not a chat model/;

/** One turn with a model API. It has no tools, so it only answers. */
export async function askProvider(provider: Provider, turn: Turn): Promise<StopReason> {
  const { name, api } = provider;
  const usual = DIALECTS[api];
  if (!usual)
    throw new InputError(`${name} serves embeddings, and can't answer a prompt`, 'Name an agent or another provider.');

  const ask = (dialect: ApiDialect, schema: ModelRequest['schema']): Promise<StopReason> =>
    askOnce(provider, dialect, turn, schema).catch((error: unknown) => {
      if (!(error instanceof ModelError) || error.fault !== 'failed' || turn.text) throw error;
      if (dialect === openai && NEEDS_RESPONSES.test(error.message)) return ask(responses, schema);
      // Each API takes and can hold a model to only some schemas, and the prompt has this one too.
      if (schema) return ask(dialect, undefined);
      throw error;
    });
  return ask(usual, turn.request.schema);
}

async function askOnce(
  provider: Provider,
  dialect: ApiDialect,
  turn: Turn,
  schema: ModelRequest['schema'],
): Promise<StopReason> {
  const { name } = provider;
  const { prompt, images = [], memory, route, system } = turn.request;
  const model = route.model ?? provider.model;
  if (!model) throw new InputError(`${name} needs a model`, `Write ${name}/MODEL, or set providers.${name}.model.`);
  turn.model = model;

  const text = (memory?.recap ? await turn.waitFor(memory.recap(turn.signal)) : '') + prompt;
  const isLocal = /\/\/(?:localhost|127\.)|:11434\b/.test(baseUrlOf(provider));
  const outcome = await postJson(provider, {
    path: dialect.path(baseUrlOf(provider)),
    body: dialect.body({ model, prompt: text, images, maxTokens: provider.max_tokens, system, schema, isLocal }),
    timeoutMs: LONGEST_ANSWER,
    signal: turn.signal,
    read(response) {
      turn.sent = text;
      memory?.keep(undefined);
      return readAnswer(name, dialect, response, turn).catch((error: unknown) => {
        // An answer to a schema is shown only when it is whole, so nobody has seen this one.
        if (turn.request.schema) Object.assign(turn, { text: '', finalText: '' });
        // What is thrown here is tried again, which would repeat the text that has been passed on.
        if (error instanceof ModelError && turn.text) return error;
        throw error;
      });
    },
  });
  if (outcome instanceof ModelError) throw outcome;
  return outcome;
}

async function readAnswer(name: string, dialect: ApiDialect, response: Reply, turn: Turn): Promise<StopReason> {
  // An attempt that failed is billed too.
  const spent = turn.reportedUsage ?? NO_TOKENS;
  let usage: Usage | undefined;
  let stopReason: StopReason | undefined;
  for await (const payload of payloadsOf(name, response)) {
    turn.heard();
    const piece: Delta = payload === '[DONE]' ? { stopReason: 'end_turn' } : readPiece(name, dialect, payload, usage);
    usage = piece.usage ?? usage;
    if (usage) turn.reportedUsage = sumUsage([spent, usage]);
    if (piece.failure)
      throw new ModelError(faultOfWords(piece.failure) ?? 'failed', `${name} failed: ${oneLine(piece.failure, 300)}`);
    if (piece.thinking) turn.emit({ type: 'thinking', text: piece.thinking });
    if (piece.text) turn.emit({ type: 'text', text: piece.text });
    stopReason ??= piece.stopReason;
  }
  if (!stopReason) throw new ModelError('outage', `${name}'s reply ended before the answer did`, 'Try again.');
  return stopReason;
}

/** The data of each event. Some servers ignore the request to stream, and send one whole reply. */
async function* payloadsOf(name: string, response: Reply): AsyncGenerator<string> {
  try {
    if (!response.body || !response.headers.get('content-type')?.includes('text/event-stream')) {
      yield await response.text();
      return;
    }
    const events = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
    for await (const { data } of events) yield data;
  } catch (error) {
    throw new ModelError('outage', `the connection to ${name} broke: ${errorMessage(error)}`, 'Try again.');
  }
}

function readPiece(name: string, dialect: ApiDialect, payload: string, usage: Usage | undefined): Delta {
  const data = parseJson(payload);
  if (failure.safeParse(data).success) return { failure: payload };
  const piece = dialect.read(data, usage);
  if (piece) return piece;
  throw new ModelError(
    'protocol',
    `${name} gave an unexpected reply: ${oneLine(payload, 200)}`,
    'Check its api and base_url.',
  );
}
