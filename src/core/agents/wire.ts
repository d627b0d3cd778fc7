import { Readable } from 'node:stream';
import { type AnyMessage, ndJsonStream, type Stream } from '@agentclientprotocol/sdk';
import * as z from 'zod/mini';
import type { Child } from '../process/child.ts';
import { FOLLOWED_UPDATES } from './activity.ts';

const envelope = z.object({ jsonrpc: z.literal('2.0'), method: z.optional(z.string()), id: z.optional(z.unknown()) });
const followedUpdate = z.object({
  params: z.object({ update: z.object({ sessionUpdate: z.enum(FOLLOWED_UPDATES) }) }),
});

/**
 * The messages to and from an agent. Left alone, the SDK answers a stray log line with an error, which can upset the
 * agent, and prints a complaint about an update that it doesn't know or a reply to nothing. None gets that far.
 */
export function messageStream({ stdin, stdout }: Child, onMessage: () => void): Stream {
  const nowhere = new WritableStream<Uint8Array>();
  const { readable } = ndJsonStream(nowhere, Readable.toWeb(stdout));
  const unanswered = new Set<unknown>();
  const sieve = new TransformStream<AnyMessage, AnyMessage>({
    transform(message, controller) {
      const { data } = envelope.safeParse(message);
      if (!data) return;
      onMessage();
      if (data.method === undefined && !unanswered.delete(data.id)) return;
      if (data.method !== 'session/update' || followedUpdate.safeParse(message).success) controller.enqueue(message);
    },
  });
  const writable = new WritableStream<AnyMessage>({
    write(message) {
      if ('method' in message && 'id' in message) unanswered.add(message.id);
      stdin.write(`${JSON.stringify(message)}\n`);
    },
  });
  return { readable: readable.pipeThrough(sieve), writable };
}
