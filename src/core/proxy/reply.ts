import type { IncomingHttpHeaders } from 'node:http';
import { brotliDecompressSync, constants, unzipSync } from 'node:zlib';
import { createParser } from 'eventsource-parser';
import * as z from 'zod/mini';
import { errorCode } from '../errors.ts';
import { anthropic } from '../models/dialects/anthropic.ts';
import { faultOfWords } from '../models/faults.ts';
import type { Surcharges } from '../models/price.ts';
import type { Fault, StopReason } from '../models/types.ts';
import type { Usage } from '../store/history/calls.ts';
import { parseJson } from '../text/json.ts';
import { MB } from '../text/units.ts';

/** The most of a request or a reply that is held in memory. The API itself takes 32 MB. */
export const MAX_BODY_BYTES = 64 * MB;

// With these flush modes, a reply that was cut short gives what it has.
const unzip = (bytes: Buffer) =>
  unzipSync(bytes, { maxOutputLength: MAX_BODY_BYTES, finishFlush: constants.Z_SYNC_FLUSH });
const unbrotli = (bytes: Buffer) =>
  brotliDecompressSync(bytes, { maxOutputLength: MAX_BODY_BYTES, finishFlush: constants.BROTLI_OPERATION_FLUSH });

const DECODERS = new Map<string, (bytes: Buffer) => Buffer>([
  ['identity', (bytes) => bytes],
  ['gzip', unzip],
  ['deflate', unzip],
  ['br', unbrotli],
]);

const count = z.nullish(z.int().check(z.gte(0)));
const details = z.object({
  model: z.nullish(z.string()),
  usage: z.nullish(
    z.object({
      cache_creation: z.nullish(z.object({ ephemeral_1h_input_tokens: count })),
      server_tool_use: z.nullish(z.object({ web_search_requests: count })),
    }),
  ),
});
const event = z.extend(details, {
  type: z.nullish(z.string()),
  message: z.nullish(details),
  delta: z.nullish(z.object({ partial_json: z.nullish(z.string()) })),
});

/** What a reply of the Messages API says about itself. */
export interface ReplyFacts extends Surcharges {
  model?: string | undefined;
  usage?: Usage | undefined;
  /** How the answer ended. A stream that was cut short doesn't say. */
  stopReason?: StopReason | undefined;
  /** An error or a failed ending that came in mid-stream, after a status of 200. */
  fault?: Fault;
  /** All that the model wrote, for an estimate if the final count is missing. */
  written: string;
}

/** Whether an entry of `Accept-Encoding`, such as `br;q=0.5`, is one that `decode` knows. */
export function isReadableEncoding(entry: string): boolean {
  return DECODERS.has(entry.replace(/;.*/, '').trim().toLowerCase());
}

/** A reply's text, or undefined if it is not in the encoding that its head claims. */
export function decode(bytes: Buffer, headers: IncomingHttpHeaders): string | undefined {
  try {
    return DECODERS.get(headers['content-encoding']?.toLowerCase() ?? 'identity')?.(bytes).toString();
  } catch (error) {
    if (/^(Z_|ERR__ERROR_|ERR_BUFFER_TOO_LARGE)/.test(errorCode(error) ?? '')) return undefined;
    throw error;
  }
}

/** Reads a whole message, or a stream of events. */
export function readReply(text: string, contentType = ''): ReplyFacts {
  const reading: ReplyFacts = { written: '' };
  const onEvent = ({ data }: { data: string }) => absorb(reading, data);
  if (contentType.includes('text/event-stream')) createParser({ onEvent }).feed(text);
  else absorb(reading, text);
  return reading;
}

function absorb(reading: ReplyFacts, payload: string): void {
  const data = parseJson(payload);
  const piece = anthropic.read(data, reading.usage);
  const { data: more } = event.safeParse(data);
  const { model, usage } = more?.message ?? more ?? {};
  if (more?.type === 'error') reading.fault = faultOfWords(payload) ?? 'failed';
  if (piece?.failure) reading.fault = 'failed';
  reading.model = model ?? reading.model;
  reading.usage = piece?.usage ?? reading.usage;
  reading.stopReason ??= piece?.stopReason;
  reading.written += [piece?.thinking, piece?.text, more?.delta?.partial_json].join('');
  reading.longCacheWriteTokens = usage?.cache_creation?.ephemeral_1h_input_tokens ?? reading.longCacheWriteTokens;
  reading.webSearches = usage?.server_tool_use?.web_search_requests ?? reading.webSearches;
}
