import * as z from 'zod/mini';
import { faultOfStatus } from '../models/faults.ts';
import type { Surcharges } from '../models/price.ts';
import { type CallRecord, NO_TOKENS, type Usage } from '../store/history/calls.ts';
import { parseJson } from '../text/json.ts';
import { estimateTokens, formatBytes } from '../text/units.ts';
import type { Context } from '../context.ts';
import { type Delivery, type ProxiedRequest, forward, refuse } from './forward.ts';
import { type Replay, replaySlot } from './replays.ts';
import { decode, MAX_BODY_BYTES, type ReplyFacts, readReply } from './reply.ts';

/** A call as the proxy saw it, before it is timed and priced. */
export type Measurement = Omit<CallRecord, 'agent' | 'stage' | 'latencyMs' | 'costUsd'> & { surcharges?: Surcharges };

const messageRequest = z.looseObject({ model: z.optional(z.string()) });

/** Answers one call to the Messages API, from the cache in `cache` if that is given, and measures it. */
export async function relayMessage(exchange: ProxiedRequest, cache: Context | undefined): Promise<Measurement> {
  const sent = new Recording();
  const chunks: AsyncIterable<Buffer> = exchange.request;
  for await (const chunk of chunks) sent.add(chunk);
  if (sent.overflowed) {
    refuse(exchange.response, 413, `the request is over the limit of ${formatBytes(MAX_BODY_BYTES)}`);
    return { status: 'failed', cached: false, usage: NO_TOKENS, requestBytes: sent.size };
  }
  const body = sent.bytes();
  const question = messageRequest.safeParse(parseJson(body.toString())).data;
  const slot = cache && question && (await replaySlot(cache, exchange, question));
  if (slot?.found) return { ...replay(exchange, slot.found, question?.model), requestBytes: sent.size };

  const received = new Recording();
  const delivery = await forward(exchange, body, (chunk) => received.add(chunk));
  const { headers = {}, statusCode = 502 } = delivery.reply ?? {};
  const contentType = headers['content-type'] ?? 'application/json';
  const text = decode(received.bytes(), headers) ?? '';
  const reading = readReply(text, contentType);
  const accepted = statusCode === 200;
  if (accepted && reading.stopReason && !reading.fault && !delivery.brokenBy && !received.overflowed) {
    slot?.save({ contentType, body: text });
  }

  const model = reading.model ?? question?.model;
  const usage = accepted ? usageOf(reading, body.toString()) : NO_TOKENS;
  return {
    model,
    status: statusOf(delivery, reading),
    cached: false,
    usage,
    surcharges: reading,
    requestBytes: sent.size,
    responseBytes: received.size,
  };
}

function replay({ response }: ProxiedRequest, { contentType, body }: Replay, asked: string | undefined): Measurement {
  response.writeHead(200, { 'content-type': contentType, 'x-polaris-cache': 'hit' }).write(body);
  const { model = asked, stopReason = 'end_turn' } = readReply(body, contentType);
  return { model, status: stopReason, cached: true, usage: NO_TOKENS, responseBytes: Buffer.byteLength(body) };
}

/** A stream gives its count of output only at the end, so for one that was cut short it is estimated. */
function usageOf({ usage, stopReason, written }: ReplyFacts, asked: string): Usage {
  if (usage && (stopReason || usage.outputTokens >= estimateTokens(written))) return usage;
  const input = usage ?? { ...NO_TOKENS, inputTokens: estimateTokens(asked) };
  return { ...input, outputTokens: estimateTokens(written), estimated: true };
}

function statusOf({ reply, brokenBy }: Delivery, { fault, stopReason }: ReplyFacts): string {
  if (reply?.statusCode && reply.statusCode !== 200) return faultOfStatus(reply.statusCode) ?? 'failed';
  const unfinished = { command: 'interrupted', upstream: 'outage', nobody: 'protocol' }[brokenBy ?? 'nobody'];
  return fault ?? stopReason ?? unfinished;
}

/** A body's size, and its bytes up to the limit. */
class Recording {
  size = 0;
  private readonly chunks: Buffer[] = [];

  get overflowed(): boolean {
    return this.size > MAX_BODY_BYTES;
  }

  add(chunk: Buffer): void {
    this.size += chunk.length;
    if (!this.overflowed) this.chunks.push(chunk);
  }

  bytes(): Buffer {
    return Buffer.concat(this.chunks);
  }
}
