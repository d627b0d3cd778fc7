import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const MODEL = 'claude-sonnet-4-5';
export const COUNTS = { input_tokens: 100, cache_read_input_tokens: 2000, cache_creation_input_tokens: 300 };
/** `COUNTS` and 50 tokens of output, as polaris-usage gives them. */
export const RECORDED = { input_tokens: 2400, cache_read_tokens: 2000, cache_write_tokens: 300, output_tokens: 50 };

export const MESSAGE = {
  type: 'message',
  model: MODEL,
  content: [{ type: 'text', text: 'Héllo 🌍' }],
  stop_reason: 'end_turn',
  usage: { ...COUNTS, output_tokens: 50 },
};

export const EVENTS = [
  { type: 'message_start', message: { model: MODEL, content: [], usage: { ...COUNTS, output_tokens: 1 } } },
  { type: 'ping' },
  { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: 'Héllo 🌍, and some more words' } },
  { type: 'message_delta', delta: {}, usage: { output_tokens: 20 } },
  { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { input_tokens: null, output_tokens: 50 } },
  { type: 'message_stop' },
];

export const sse = (events) =>
  events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');
export const STREAM_HEAD = { 'content-type': 'text/event-stream; charset=utf-8' };
export const streamReply = (response, events = EVENTS) => response.writeHead(200, STREAM_HEAD).end(sse(events));

/** An API on loopback. `answer` is given the response and `{ method, url, headers, body }`, which `requests` keeps. */
export async function messagesApi(answer = (response) => streamReply(response)) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const asked = { method, url, headers, body: (await buffer(request)).toString() };
    requests.push(asked);
    await answer(response, asked);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}`, requests, server, close };
}
