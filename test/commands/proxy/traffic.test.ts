import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { MB } from '../../../src/core/text/units.ts';
import {
  COUNTS,
  EVENTS,
  MESSAGE,
  MODEL,
  messagesApi,
  RECORDED,
  STREAM_HEAD,
  sse,
  streamReply,
} from '../../support/messages-api.ts';
import { proxyBox, QUESTION } from '../../support/proxy.ts';
import { until } from '../../support/sandbox.ts';

async function setUp(answer, flags) {
  const api = await messagesApi(answer);
  const box = proxyBox(api);
  return { api, box, proxy: await box.proxy(flags) };
}

test('a stream passes byte for byte, as it comes, and its tokens, sizes and cost are recorded', async () => {
  const bytes = Buffer.from(`: a comment\n\n${sse(EVENTS)}`.replaceAll('\n', '\r\n'));
  const cut = bytes.indexOf('🌍') + 2;
  let held;
  const { box, proxy } = await setUp((response) =>
    (held = response.writeHead(200, STREAM_HEAD)).write(bytes.subarray(0, cut)),
  );
  const [reply] = await once(proxy.open(), 'response');
  await once(reply, 'readable');
  held.end(bytes.subarray(cut));
  expect(await buffer(reply)).toEqual(bytes);

  expect((await proxy.finish()).stderr).toBe(
    'polaris-proxy: 1 call, 2,400 tokens in, 50 out, API-equivalent estimate $0.0028\n',
  );
  expect((await box.usage('--by', 'agent,model,stage')).groups).toMatchObject([
    {
      ...RECORDED,
      agent: 'sh',
      model: MODEL,
      stage: 'proxy',
      estimated_calls: 0,
      request_bytes: JSON.stringify(QUESTION).length,
      response_bytes: bytes.length,
      // At $3, $0.30, $3.75 and $15 a million.
      cost_usd: 0.002775,
    },
  ]);
});

test('cache writes for an hour and web searches cost their own rates', async () => {
  const usage = { ...COUNTS, output_tokens: 1, cache_creation: { ephemeral_1h_input_tokens: 300 } };
  const last = { ...EVENTS[4], usage: { output_tokens: 50, server_tool_use: { web_search_requests: 2 } } };
  const { box, proxy } = await setUp((response) =>
    streamReply(response, [{ ...EVENTS[0], message: { model: MODEL, usage } }, last]),
  );
  await proxy.send();
  await proxy.finish();
  expect((await box.usage()).cost_usd).toBeCloseTo(0.002775 + (300 * (6 - 3.75)) / 1e6 + 2 * 0.01, 8);
});

test("the request keeps its headers and body, under the upstream's own path, and no secret is stored", async () => {
  const api = await messagesApi();
  const box = proxyBox({ url: `${api.url}/gateway/` });
  const proxy = await box.proxy(['--cache']);
  const headers = { 'x-api-key': 'sk-secret', authorization: 'Bearer secret', 'anthropic-beta': 'a,b' };
  const body = JSON.stringify(QUESTION, null, 1);
  await proxy.send({ headers: { ...headers, 'accept-encoding': 'gzip, br, zstd' }, body });
  const { stderr } = await proxy.finish();

  const host = new URL(api.url).host;
  expect(api.requests).toMatchObject([
    { url: '/gateway/v1/messages?beta=true', body, headers: { ...headers, host, 'accept-encoding': 'gzip, br' } },
  ]);
  const state = join(box.dir, '.polaris');
  const stored = readdirSync(state).map((name) => readFileSync(join(state, name), 'latin1'));
  expect(stored.join()).toContain(MODEL);
  expect(stored.join() + stderr).not.toMatch(/secret|private prompt/);
});

test.each([
  ['identity', (text) => Buffer.from(text)],
  ['gzip', gzipSync],
  ['deflate', deflateSync],
  ['br', brotliCompressSync],
])('a reply in %s stays so, and is counted, whole or streamed', async (encoding, compress) => {
  const replies = { whole: compress(JSON.stringify(MESSAGE)), streamed: compress(sse(EVENTS)) };
  const { box, proxy } = await setUp((response, { body }) =>
    response
      .writeHead(200, { ...(body === 'streamed' && STREAM_HEAD), 'content-encoding': encoding })
      .end(replies[body]),
  );
  for (const [body, bytes] of Object.entries(replies))
    expect(await proxy.send({ body })).toMatchObject({ body: bytes, headers: { 'content-encoding': encoding } });
  await proxy.finish();
  expect(await box.usage()).toMatchObject({ calls: 2, input_tokens: 4800, output_tokens: 100, estimated_calls: 0 });
});

test.each(['gzip', 'br', 'identity'])(
  'a reply that is no sound %s message passes, marked as an estimate',
  async (encoding) => {
    const { box, proxy } = await setUp((response) =>
      response.writeHead(200, { 'content-encoding': encoding }).end('<html>'),
    );
    expect((await proxy.send()).body.toString()).toBe('<html>');
    await proxy.finish();
    expect(await box.usage()).toMatchObject({ calls: 1, failed_calls: 1, estimated_calls: 1 });
  },
);

test.each([400, 401, 429, 529])('an error %i passes on, is not retried and costs nothing', async (status) => {
  const body = '{"type":"error","error":{"message":"No"}}';
  const { api, box, proxy } = await setUp((response) => response.writeHead(status, { 'retry-after': '7' }).end(body));
  expect(await proxy.send()).toMatchObject({ status, headers: { 'retry-after': '7' }, body: Buffer.from(body) });
  await proxy.finish();
  expect(api.requests).toHaveLength(1);
  expect(await box.usage()).toMatchObject({ calls: 1, failed_calls: 1, input_tokens: 0, cost_usd: 0 });
});

test('an upstream that hangs up before it answers is a 502 that names it', async () => {
  const { api, proxy } = await setUp((response) => response.destroy());
  const { status, body } = await proxy.send();
  expect([status, JSON.parse(body).error.message]).toEqual([
    502,
    expect.stringContaining(`could not reach ${api.url}`),
  ]);
  expect(await proxy.finish()).toMatchObject({ code: 0, stderr: expect.stringContaining('1 call (1 failed)') });
});

const UNFINISHED = { calls: 1, failed_calls: 1, input_tokens: 2400, output_tokens: 8, estimated_calls: 1 };

async function halfAStream() {
  let held;
  const parts = await setUp((response) => (held = response.writeHead(200, STREAM_HEAD)).write(sse(EVENTS.slice(0, 3))));
  const [reply] = await once(parts.proxy.open(), 'response');
  await once(reply, 'readable');
  return { ...parts, held, reply };
}

test('a stream that the upstream breaks off breaks for the command too', async () => {
  const { box, proxy, held, reply } = await halfAStream();
  held.destroy();
  await expect(buffer(reply)).rejects.toThrow('aborted');
  await proxy.finish();
  expect(await box.usage()).toMatchObject(UNFINISHED);
});

test('a stream that the command drops is dropped upstream, and what it cost so far is recorded', async () => {
  const { box, proxy, held, reply } = await halfAStream();
  reply.destroy();
  await once(held, 'close');
  await proxy.finish();
  expect(await box.usage()).toMatchObject(UNFINISHED);
});

test('a stream that is under way when the command ends is recorded, and does not hold the proxy', async () => {
  const { box, proxy, reply } = await halfAStream();
  const broken = buffer(reply).catch(({ message }) => message);
  await proxy.finish();
  expect([await broken, await box.usage()]).toMatchObject(['aborted', UNFINISHED]);
});

test('a request that is dropped before any reply is dropped upstream', async () => {
  let held;
  const { box, proxy } = await setUp((response) => (held = response));
  const request = proxy.open().on('error', () => {});
  await until(() => held);
  request.destroy();
  await once(held, 'close');
  await proxy.finish();
  expect(await box.usage()).toMatchObject({ calls: 1, failed_calls: 1 });
});

test('other endpoints pass through, and are no model calls', async () => {
  const { box, proxy } = await setUp((response, { method, url, body }) => response.end(`${method} ${url} ${body}`));
  const say = async (options) => (await proxy.send(options)).body.toString();
  expect(await say({ path: '/v1/messages/count_tokens', body: '{}' })).toBe('POST /v1/messages/count_tokens {}');
  expect(await say({ method: 'GET', path: '/v1/models?limit=1', body: '' })).toBe('GET /v1/models?limit=1 ');
  expect((await proxy.finish()).stderr).toContain('none was a call to /v1/messages');
  expect((await box.usage()).calls).toBe(0);
});

test('a request for another address, or past the limit, goes nowhere', async () => {
  const [{ api, proxy }, other] = [await setUp(), await messagesApi()];
  expect((await proxy.send({ path: `${other.url}/v1/messages` })).status).toBe(400);
  expect((await proxy.send({ body: 'x'.repeat(64 * MB + 1) })).status).toBe(413);
  expect([api.requests, other.requests]).toEqual([[], []]);
});

test('an https upstream is reached through HTTPS_PROXY', async () => {
  const [api, company] = [await messagesApi(), await messagesApi()];
  const tunnels = [];
  company.server.on('connect', ({ url }, socket) => {
    tunnels.push(url);
    socket.end('HTTP/1.1 403 Forbidden\r\ncontent-length: 0\r\n\r\n');
  });
  const proxy = await proxyBox({ url: api.url.replace('http', 'https') }).proxy([], { HTTPS_PROXY: company.url });
  expect([(await proxy.send()).status, tunnels]).toEqual([403, [new URL(api.url).host]]);
});

test('requests at once are all recorded', async () => {
  const { box, proxy } = await setUp(undefined, ['--quiet', '--name', 'batch']);
  await Promise.all(Array.from({ length: 40 }, () => proxy.send()));
  expect((await proxy.finish()).stderr).toBe('');
  expect((await box.usage()).groups).toMatchObject([{ agent: 'batch', calls: 40, output_tokens: 2000 }]);
});
