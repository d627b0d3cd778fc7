import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decode, readReply } from '../../../src/core/proxy/reply.ts';
import { EVENTS, sse } from '../../support/messages-api.ts';

const STREAM = 'text/event-stream';

test('events that are not understood change no count', () => {
  const noise = fc.array(fc.oneof(fc.string(), fc.json()).map((data) => `data: ${data}\n\n`));
  fc.assert(
    fc.property(noise, fc.nat(EVENTS.length), (strays, at) => {
      const text = sse(EVENTS.slice(0, at)) + strays.join('') + sse(EVENTS.slice(at));
      expect(readReply(text, STREAM).usage).toEqual(readReply(sse(EVENTS), STREAM).usage);
    }),
    { seed: 1 },
  );
});

test('a compressed stream that is cut anywhere gives the start of its text', () => {
  const whole = gzipSync(sse(EVENTS));
  for (let end = 0; end <= whole.length; end++) {
    const text = decode(whole.subarray(0, end), { 'content-encoding': 'gzip' }).replace(/\ufffd$/, '');
    expect(text).toBe(sse(EVENTS).slice(0, text.length));
  }
});
