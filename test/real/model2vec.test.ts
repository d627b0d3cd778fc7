// Needs a python3 on PATH that has the model2vec package, and the Hugging Face hub.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { home } from '../core/indexing/embedding/setup.ts';
import { ROOT } from '../support/sandbox.ts';

const SAMPLES = join(ROOT, 'test/fixtures/languages');
const TEXTS = [
  ...readdirSync(SAMPLES).map((file) => readFileSync(join(SAMPLES, file), 'utf8')),
  readFileSync(join(ROOT, 'LICENSE'), 'utf8').repeat(5),
  'Where is the Retry-After header parsed?',
  '// 计算购物车的总价，然后返回。',
  'カートの合計を計算します 장바구니 합계',
  'Crème brûlée, naïve façade, Größe, İstanbul, ΟΔΟΣ',
  'ship it 🚀 👩‍💻 done✅',
  'zero\u200bwidth no\u00a0break “quoted” — €5 ±1',
  'the [PAD] token and[UNK]another',
  `${'x'.repeat(101)} long`,
  `${'🙂 '.repeat(100)}${'a '.repeat(400)}${'b '.repeat(200)}`,
  '🚀',
  '',
];

const dot = (a, b) => a.reduce((sum, number, index) => sum + number * b[index], 0);

test("vectors match the model2vec package's, for every layout and kind of tokenizer", async () => {
  const env = { ...process.env };
  const box = home({});
  const script = join(import.meta.dirname, 'model2vec-reference.py');
  const output = execFileSync('python3', [script, box.dir], { env, input: JSON.stringify(TEXTS), maxBuffer: 2 ** 28 });

  const references = Object.entries(JSON.parse(output));
  expect(references).toHaveLength(6);
  for (const [name, expected] of references) {
    box.configure({ embeddings: join(box.dir, name) });
    const vectors = await (await box.open()).embed(TEXTS, 'document');
    for (const [index, vector] of vectors.entries()) {
      const reference = expected[index];
      const label = `${name}: ${TEXTS[index].slice(0, 40)}`;
      if (dot(reference, reference) === 0) expect.soft(dot(vector, vector), label).toBe(0);
      else expect.soft(dot(vector, reference) / Math.hypot(...reference), label).toBeGreaterThan(0.99999);
    }
  }
});
