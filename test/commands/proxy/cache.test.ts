import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { openHistory } from '../../../src/core/store/history.ts';
import { MINUTE } from '../../../src/core/text/units.ts';
import { EVENTS, messagesApi, RECORDED, STREAM_HEAD, sse, streamReply } from '../../support/messages-api.ts';
import { proxyBox, QUESTION } from '../../support/proxy.ts';

async function setUp(answer, config) {
  const api = await messagesApi(answer);
  const box = proxyBox(api, { files: { 'app.js': 'one' }, config });
  const proxy = await box.proxy(['--cache']);
  const replayed = async (options) => (await proxy.send(options)).headers['x-polaris-cache'] === 'hit';
  return { api, box, proxy, replayed };
}

test('an identical request is replayed, also in a later run, and costs nothing', async () => {
  const { api, box, proxy } = await setUp();
  const first = await proxy.send();
  await proxy.finish();
  const later = await box.proxy(['--cache']);
  const second = await later.send({ body: { ...QUESTION, metadata: { user_id: 'another session' } } });
  expect(second).toMatchObject({ status: 200, body: first.body, headers: STREAM_HEAD });
  expect((await later.finish()).stderr).toContain('1 call (1 from the cache), 0 tokens in');
  expect(api.requests).toHaveLength(1);
  expect(await box.usage()).toMatchObject({ ...RECORDED, calls: 2, cache_hits: 1, failed_calls: 0 });
});

test('without --cache nothing is replayed', async () => {
  const { api, box, proxy } = await setUp();
  await proxy.send();
  await proxy.finish();
  await (await box.proxy()).send();
  expect(api.requests).toHaveLength(2);
});

test('a compressed reply is replayed plain, which any client can read', async () => {
  const head = { ...STREAM_HEAD, 'content-encoding': 'gzip' };
  const { proxy } = await setUp((response) => response.writeHead(200, head).end(gzipSync(sse(EVENTS))));
  await proxy.send({ headers: { 'accept-encoding': 'gzip' } });
  const { headers, body } = await proxy.send();
  expect([headers['content-encoding'], body.toString()]).toEqual([undefined, sse(EVENTS)]);
});

test('another body, key, version or query is another request', async () => {
  const { replayed } = await setUp();
  await replayed();
  for (const other of [
    { body: { ...QUESTION, temperature: 0 } },
    { headers: { 'x-api-key': 'another' } },
    { headers: { authorization: 'Bearer another' } },
    { headers: { 'anthropic-beta': 'new' } },
    { path: '/v1/messages' },
  ])
    expect([await replayed(other), await replayed(other)], JSON.stringify(other)).toEqual([false, true]);
});

test('a file that is edited, added or removed ends the replay', async () => {
  const { box, replayed } = await setUp();
  await replayed();
  for (const change of [
    () => box.write({ 'app.js': 'two' }),
    () => box.write({ 'new.js': '' }),
    () => box.remove('app.js'),
  ]) {
    change();
    expect([await replayed(), await replayed()]).toEqual([false, true]);
  }
});

test('a reply expires after cache_ttl', async () => {
  const { box, replayed } = await setUp(undefined, { cache_ttl: '10m' });
  const age = (minutes) =>
    openHistory(join(box.dir, '.polaris'))
      .exec(`UPDATE answers SET at = at - ${minutes * MINUTE}`)
      .close();
  await replayed();
  age(1);
  expect(await replayed()).toBe(true);
  age(9);
  expect(await replayed()).toBe(false);
});

const OVERLOADED = { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } };

test.each([
  ['an error', (response) => response.writeHead(529).end(JSON.stringify(OVERLOADED))],
  ['an error in mid-stream', (response) => streamReply(response, [...EVENTS.slice(0, 3), OVERLOADED])],
  ['a stream that ends early', (response) => streamReply(response, EVENTS.slice(0, 4))],
])('%s is never replayed', async (_, answer) => {
  const { box, proxy, replayed } = await setUp(answer);
  expect([await replayed(), await replayed()]).toEqual([false, false]);
  await proxy.finish();
  expect((await box.usage()).failed_calls).toBe(2);
});
