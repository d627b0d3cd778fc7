import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';

const stream = (response, events) =>
  response
    .writeHead(200, { 'content-type': 'text/event-stream' })
    .end(events.map((event) => `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`).join(''));

const ANSWERS = {
  openai: [
    { choices: [{ delta: { content: 'Hel' } }] },
    { choices: [{ delta: { content: 'lo' }, finish_reason: 'stop' }] },
    { choices: [], usage: { prompt_tokens: 30, completion_tokens: 2, prompt_tokens_details: { cached_tokens: 20 } } },
    '[DONE]',
  ],
  anthropic: [
    { type: 'message_start', message: { usage: { input_tokens: 10, cache_read_input_tokens: 20, output_tokens: 1 } } },
    { type: 'ping' },
    { type: 'content_block_delta', delta: { type: 'text_delta', text: 'Hello' } },
    { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 2 } },
    { type: 'message_stop' },
  ],
};

/** A provider named `api` on loopback. `respond` is given the response, and which request this is. */
async function providerBox(api, respond) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ url: request.url, headers: request.headers, body: await json(request), at: Date.now() });
    respond(response, requests.length);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const base_url = `http://127.0.0.1:${server.address().port}/v1`;
  const box = sandbox({ config: { providers: { api: { api, base_url, key_env: 'KEY' } } } });
  const ask = (args = [], env = { KEY: 'dummy' }) => box.run(['polaris-ask', 'api/org/m1', 'Hi', ...args], { env });
  return { ask, box, requests };
}

test.each([
  ['openai', '/v1/chat/completions', { authorization: 'Bearer dummy' }],
  ['anthropic', '/v1/messages', { 'x-api-key': 'dummy', 'anthropic-version': '2023-06-01' }],
])('an %s API answers as an agent does', async (api, url, headers) => {
  const { ask, requests } = await providerBox(api, (response) => stream(response, ANSWERS[api]));
  expect(JSON.parse((await ask(['--json'])).stdout)).toMatchObject({
    agent: 'api',
    text: 'Hello',
    stop_reason: 'end_turn',
    usage: { input_tokens: 30, cache_read_tokens: 20, output_tokens: 2, estimated: false },
  });
  expect(requests).toMatchObject([{ url, headers, body: { model: 'org/m1', messages: [{ content: 'Hi' }] } }]);
});

test('a rate limit is tried again, no sooner than Retry-After says', async () => {
  const { ask, requests } = await providerBox('openai', (response, nth) =>
    nth === 1 ? response.writeHead(429, { 'retry-after': '2' }).end() : stream(response, ANSWERS.openai),
  );
  expect((await ask()).stdout).toBe('Hello\n');
  expect(requests[1].at - requests[0].at).toBeGreaterThanOrEqual(1990);
});

test.each([
  [503, {}, 3],
  [429, { 'retry-after': '3600' }, 1],
  [401, {}, 1],
  [307, { location: '/elsewhere' }, 1],
])('HTTP %i with %j is exit 3 after %i tries', async (status, headers, tries) => {
  const { ask, requests } = await providerBox('openai', (response) =>
    response.writeHead(status, headers).end('{"error":{"message":"No luck"}}'),
  );
  expect(await ask()).toMatchObject({ code: 3, stderr: expect.stringContaining(`HTTP ${status}: No luck`) });
  expect(requests).toHaveLength(tries);
});

test('a stream that breaks off is a failure, and its text is not repeated', async () => {
  const { ask } = await providerBox('openai', (response) => stream(response, ANSWERS.openai.slice(0, 1)));
  expect(await ask()).toMatchObject({ code: 3, stdout: 'Hel\n' });
});

test('a server that never answers is timed out, and a missing key is named', async () => {
  const { ask } = await providerBox('anthropic', () => {});
  expect((await ask(['--timeout', '1'])).code).toBe(4);
  expect(await ask([], {})).toMatchObject({ code: 3, stderr: expect.stringContaining('Set KEY to its API key') });
});

const stopped = (text, stop_reason) => [
  { type: 'message_start', message: { usage: { input_tokens: 10, output_tokens: 1 } } },
  { type: 'content_block_delta', delta: { text } },
  { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: 2 } },
];

test('an answer that the API disowns is asked for again, though it fits the schema, and both are counted', async () => {
  const { ask, box } = await providerBox('anthropic', (response, nth) =>
    stream(response, nth === 1 ? stopped('1', 'schema_enforcement_failed') : stopped('2', 'end_turn')),
  );
  box.write({ 'schema.json': '{"type":"number"}' });
  const { stdout } = await ask(['--json', '--schema', 'schema.json']);
  expect(JSON.parse(stdout)).toMatchObject({ value: 2, usage: { input_tokens: 20, output_tokens: 4 } });
});

test('a stop reason that is unknown is a failure', async () => {
  const { ask } = await providerBox('openai', (response) =>
    stream(response, [{ choices: [{ delta: { content: 'Hel' }, finish_reason: 'abort' }] }, '[DONE]']),
  );
  expect(await ask(['--final'])).toMatchObject({ code: 3, stdout: '', stderr: expect.stringContaining('"abort"') });
});

test('a model that serves only the Responses API is asked there, and nothing is stored', async () => {
  const usage = { input_tokens: 30, output_tokens: 2, input_tokens_details: { cached_tokens: 20 } };
  const message = 'This model is only supported in v1/responses and not in v1/chat/completions.';
  const { ask, requests } = await providerBox('openai', (response, nth) =>
    nth === 1
      ? response.writeHead(404).end(JSON.stringify({ error: { message } }))
      : stream(response, [
          { type: 'response.created', response: { status: 'in_progress', error: null, usage: null } },
          { type: 'response.output_text.delta', delta: 'Hello' },
          { type: 'response.output_text.done', text: 'Hello' },
          { type: 'response.completed', response: { usage } },
        ]),
  );
  expect(JSON.parse((await ask(['--json'])).stdout)).toMatchObject({
    text: 'Hello',
    stop_reason: 'end_turn',
    usage: { input_tokens: 30, cache_read_tokens: 20, output_tokens: 2 },
  });
  expect(requests[1]).toMatchObject({ url: '/v1/responses', body: { model: 'org/m1', store: false } });
});
