import { expect, test } from 'vitest';
import { rerank } from '../../../../src/core/indexing/embedding/rerank.ts';
import { home, serve } from './setup.ts';

// The servers count a token for every byte, as the worst tokenizer would.
const tokens = (...texts) => Buffer.byteLength(texts.join(''));
const LIMITS = {
  voyage: { inputs: 1000, each: 32_000, total: 120_000 },
  openai: { inputs: 2048, each: 8192, total: 300_000 },
};

/** A text that starts with the number N gets a vector that points at [N, 1]. The answer is out of order. */
const embeddingApi =
  (api) =>
  ({ url, body: { input } }) => {
    const { inputs, each, total } = LIMITS[api];
    const fits =
      input.length <= inputs && tokens(...input) <= total && input.every((text) => text && tokens(text) <= each);
    if (url !== '/v1/embeddings' || !fits) return { status: 400, body: { detail: 'over the limit' } };
    const data = input.map((text, index) => ({ index, embedding: [Number.parseInt(text) || 0, 1] }));
    return { body: { data: data.toReversed() } };
  };

async function withProvider(api, answer = embeddingApi(api), env = { THE_KEY: 'secret' }) {
  const server = await serve(answer);
  const providers = { mine: { api, base_url: `${server.url}/v1`, key_env: 'THE_KEY' } };
  return { ...home({ providers, embeddings: 'mine/team/code-3', rerank: 'mine/rerank-2.5' }, env), ...server };
}

test.each(['voyage', 'openai'])('%s gets any texts within its limits, and gives unit vectors in order', async (api) => {
  const box = await withProvider(api);
  const filler = (n) => (n < 2500 ? '' : '日本語😀'.repeat(n % 10 === 0 ? 9000 : 300));
  const texts = ['', ...Array.from({ length: 2600 }, (_, n) => `${n + 1} ${filler(n)}`)];
  const vectors = await (await box.open()).embed(texts, 'document');

  expect(vectors.map(([x, y]) => Math.round(x / y))).toEqual(texts.map((_, n) => n));
  expect(Math.hypot(...vectors[7])).toBeCloseTo(1);
  expect(box.requests.length).toBeLessThan(12);
  expect(box.requests[0]).toMatchObject({
    headers: { authorization: 'Bearer secret' },
    body: { model: 'team/code-3' },
  });
  expect(JSON.stringify(box.requests)).not.toContain('\ufffd');
});

test.each([
  ['voyage', ['query', 'document']],
  ['openai', [undefined, undefined]],
])('%s is told the input types %j', async (api, types) => {
  const box = await withProvider(api);
  const embedder = await box.open();
  await embedder.embed(['a'], 'query');
  await embedder.embed(['b'], 'document');
  expect(box.requests.map(({ body }) => body.input_type)).toEqual(types);
});

test('another model has another id', async () => {
  const box = await withProvider('voyage');
  const { id } = await box.open();
  box.configure({ embeddings: 'mine/code-4' });
  expect((await box.open()).id).not.toBe(id);
});

test('a rate limit is waited out', async () => {
  const limited = { status: 429, headers: { 'retry-after': '0' } };
  const box = await withProvider('voyage', (request, count) => (count < 3 ? limited : embeddingApi('voyage')(request)));
  expect(await (await box.open()).embed(['1'], 'query')).toHaveLength(1);
  expect(box.requests).toHaveLength(3);
});

test.each([
  [{ status: 401, body: { detail: 'Provided API key is invalid.' } }, /mine.*401.*Provided API key is invalid/],
  [{ status: 429, headers: { 'retry-after': '3600' } }, /429/],
  [{ body: '<html>' }, /one result for each text/],
  [{ body: { data: [{ index: 0, embedding: [1] }] } }, /one result for each text/],
  [{ body: { data: [0, 0].map((index) => ({ index, embedding: [1] })) } }, /one result for each text/],
  [{ body: { data: [{ embedding: [1] }, { embedding: [1, 2] }] } }, /different lengths/],
])('the answer %j is an error at once', async (answer, message) => {
  const box = await withProvider('voyage', () => answer);
  await expect((await box.open()).embed(['a', 'b'], 'query')).rejects.toThrow(message);
  expect(box.requests).toHaveLength(1);
});

test('without its key, nothing is sent', async () => {
  const box = await withProvider('voyage', undefined, { THE_KEY: '' });
  await expect((await box.open()).embed(['a'], 'query')).rejects.toThrow('THE_KEY');
  expect(box.requests).toEqual([]);
});

test('a provider that is unknown, or has no embeddings, is a mistake in the config', async () => {
  const box = await withProvider('anthropic');
  await expect(box.open()).rejects.toThrow(/config\.yaml:\d+: embeddings names "mine", whose API only writes text/);
  box.configure({ embeddings: 'voyge/voyage-code-3' });
  await expect(box.open()).rejects.toMatchObject({ kind: 'input', advice: 'Did you mean voyage?' });
});

test.each(['data', 'results'])(
  "reranking keeps within the limits, and reads scores from an answer's %s",
  async (key) => {
    const box = await withProvider('voyage', ({ url, body: { query, documents } }) => {
      const total = tokens(query) * documents.length + tokens(...documents);
      const fits = documents.length <= 1000 && tokens(query) <= 8000 && total <= 600_000;
      if (url !== '/v1/rerank' || !fits) return { status: 400, body: { detail: 'over the limit' } };
      const scores = documents.map((text, index) => ({ index, relevance_score: Number(text) }));
      return { body: { [key]: scores.toReversed() } };
    });
    const numbers = Array.from({ length: 1200 }, (_, n) => n);
    for (const query of ['short', 'a pasted report '.repeat(1000)]) {
      expect(await rerank(await box.context(), query, numbers.map(String), box.run.signal)).toEqual(numbers);
    }
    expect(box.requests[0].body.model).toBe('rerank-2.5');
  },
);

test('with no reranker named, there are no scores', async () => {
  const box = home({});
  expect(await rerank(await box.context(), 'query', ['text'], box.run.signal)).toBeUndefined();
});
