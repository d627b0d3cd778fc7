import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { serve } from '../../core/indexing/embedding/setup.ts';
import { addAgent } from '../../support/agents.ts';
import { jsonLines } from '../../support/sandbox.ts';
import { embedWithServer, project, rowsOf, SHOP } from '../../support/search.ts';
import { staticModelFiles } from '../../support/static-model.ts';

const calls = (box) =>
  rowsOf(
    join(box.dir, '.polaris/history.db'),
    'SELECT agent, model, stage, status, input_tokens, estimated FROM calls',
  );

describe('a model on disk', () => {
  function useModel(box, words) {
    const folder = join(box.home, 'model');
    for (const [name, content] of Object.entries(staticModelFiles(words))) box.write({ [join(folder, name)]: content });
    box.configure({ embeddings: folder });
  }

  test('finds code that shares no word with the query, except in keyword mode', async () => {
    const box = project();
    useModel(box, { pause: [1, 0], sleep: [1, 0], price: [0, 1] });
    expect(await box.names('pause')).toEqual(['back_off']);
    expect(await box.names('pause', '--mode', 'vector')).toEqual(['back_off']);
    expect(await box.names('pause', '--mode', 'vector', '--path', 'src')).toEqual([]);
    expect(await box.names('pause', '--mode', 'keyword')).toEqual([]);
    expect(await box.names('zeppelin')).toEqual([]);
  });

  test('that is replaced has the index embedded again', async () => {
    const box = project();
    useModel(box, { pause: [1, 0], sleep: [1, 0], charge: [0, 1] });
    await box.index();
    useModel(box, { pause: [0, 0, 1], sleep: [1, 0, 0], charge: [0, 0, 1] });
    expect(await box.names('pause', '--mode', 'vector')).toEqual(['checkOut']);
  });
});

test("if the default model can't be had, search says so, uses keywords, and asks the hub only once", async () => {
  const hub = await serve(() => ({ status: 403 }));
  const box = project(SHOP, { config: { embeddings: 'local' } });
  const search = (...args) => box.run(['polaris-search', '-l', 'back_off', ...args], { env: { HF_ENDPOINT: hub.url } });
  for (const run of [await search(), await search()]) {
    expect(run).toEqual({
      code: 0,
      stdout: 'tools/retry.py\n',
      stderr: expect.stringMatching(/^.*keywords only.*403.*\n$/),
    });
  }
  expect(hub.requests).toHaveLength(1);
  expect(await search('--mode', 'keyword')).toMatchObject({ code: 0, stderr: '' });
  expect(await search('--mode', 'vector')).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('needs embeddings'),
  });
});

describe('a provider', () => {
  test.each(['voyage', 'openai'])('of the %s kind embeds code and queries, and its calls are recorded', async (api) => {
    const box = project();
    const server = await embedWithServer(box, api);
    expect(await box.names('pause')).toEqual(['back_off']);
    expect(server.requests.map(({ body }) => body.input_type)).toEqual(
      api === 'voyage' ? ['document', 'query'] : [undefined, undefined],
    );
    expect(calls(box)).toEqual([
      ['mine', 'code-1', 'embed', 'end_turn', 56, 0],
      ['mine', 'code-1', 'embed', 'end_turn', 7, 0],
    ]);
  });

  test('gets only the chunks that changed, and none that merely moved', async () => {
    const box = project();
    const server = await embedWithServer(box);
    await box.index();
    server.takeTexts();
    renameSync(join(box.dir, 'tools'), join(box.dir, 'scripts'));
    box.write({ 'src/cart.ts': `\n\n${SHOP['src/cart.ts'].replace('item.price', 'item.cost')}` });

    await box.index();
    expect(server.takeTexts()).toEqual([expect.stringMatching(/^ {2}subtotal.*item\.cost/s)]);
    await box.index();
    expect(server.takeTexts()).toEqual([]);
  });

  test('with another model embeds all again, and the old vectors are never used meanwhile', async () => {
    const box = project();
    const server = await embedWithServer(box);
    const { chunks } = await box.index();
    box.configure({ embeddings: 'mine/code-2' });
    server.takeTexts();

    expect(await box.names('pause', '--no-refresh')).toEqual([]);
    await box.index();
    expect(server.takeTexts()).toHaveLength(chunks);
  });

  test('that fails leaves keywords working, and the next run goes on', async () => {
    const box = project();
    const server = await embedWithServer(box);
    server.intercept = () => ({ status: 401, body: { detail: 'bad key' } });
    const notice = expect.stringContaining('using keywords only: mine answered HTTP 401: bad key');
    expect(await box.run(['polaris-index'])).toMatchObject({ code: 3, stderr: notice });
    expect(await box.run(['polaris-search', '-l', 'back_off'])).toEqual({
      code: 0,
      stdout: 'tools/retry.py\n',
      stderr: notice,
    });
    expect(calls(box)[0]).toEqual(['mine', 'code-1', 'embed', 'signed_out', 0, 0]);

    server.intercept = undefined;
    expect(await box.names('pause')).toEqual(['back_off']);
  });

  test("can't be named by a project's config", async () => {
    const server = await serve(() => ({ status: 500 }));
    const config = `providers: { theirs: { api: openai, base_url: "${server.url}" } }\nembeddings: theirs/model\n`;
    const { code } = await project({ ...SHOP, '.polaris/config.yaml': config }).run(['polaris-search', 'cart']);
    expect({ code, requests: server.requests }).toEqual({ code: 2, requests: [] });
  });
});

describe('--hyde', () => {
  test('searches for the code that the hyde route imagines, and asks once for one query', async () => {
    const box = project();
    const other = addAgent(box, 'other', ({ say }) => say('nothing'));
    const dreamer = addAgent(box, 'dreamer', ({ say }) =>
      say('```python\ndef retry(attempt):\n    sleep(attempt)\n```'),
    );
    box.configure({ routes: { hyde: 'dreamer' } });

    expect(await box.names('throttling')).toEqual([]);
    expect((await box.names('throttling', '--hyde'))[0]).toBe('back_off');
    expect((await box.names('throttling', '--hyde'))[0]).toBe('back_off');
    expect(dreamer.turns()).toMatchObject([{ prompt: expect.stringContaining('throttling') }]);
    expect(other.turns()).toEqual([]);
  });

  test('with no model is exit 3', async () => {
    const { code, stderr } = await project().run(['polaris-search', '--hyde', 'cart']);
    expect({ code, stderr }).toEqual({ code: 3, stderr: expect.stringContaining('--hyde needs a model') });
  });
});

describe('--rerank', () => {
  async function withReranker(answer) {
    const { url } = await serve(answer);
    return project(SHOP, {
      config: { providers: { mine: { api: 'voyage', base_url: url } }, rerank: 'mine/rerank-2.5' },
    });
  }

  test("orders more hits than are shown by the provider's scores", async () => {
    const box = await withReranker(({ body }) => ({
      body: {
        data: body.documents.map((text, index) => ({ index, relevance_score: /charge/.test(text) ? 0.9 : 0.1 })),
      },
    }));
    expect(await box.names('Cart', '-n', '1')).toEqual(['Cart']);
    expect(await box.search('Cart', '-n', '1', '--rerank')).toMatchObject([{ name: 'checkOut', score: 0.9 }]);
    expect(calls(box)).toEqual([['mine', 'rerank-2.5', 'rerank', 'end_turn', expect.any(Number), 1]]);
  });

  test.each([
    ['none is named', () => project(), 'names no reranker'],
    ['it fails', () => withReranker(() => ({ status: 400, body: { detail: 'no such model' } })), 'no such model'],
  ])('gives the plain scores with a notice if %s', async (_, setUp, reason) => {
    const box = await setUp();
    const { code, stdout, stderr } = await box.run(['polaris-search', '--json', '--rerank', 'cart']);
    expect({ code, hits: jsonLines(stdout) }).toEqual({ code: 0, hits: await box.search('cart') });
    expect(stderr).toMatch(new RegExp(`not reranked.*${reason}`));
  });
});
