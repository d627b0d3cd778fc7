import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect } from 'vitest';
import { serve } from '../core/indexing/embedding/setup.ts';
import { jsonLines, sandbox } from './sandbox.ts';

export const SHOP = {
  'src/cart.ts': `import { roundCents } from './money.js';

export class Cart {
  /** Adds up the price of every item. */
  total() {
    return roundCents(this.subtotal());
  }

  subtotal() {
    return this.items.reduce((sum, item) => sum + item.price, 0);
  }
}
`,
  'src/money.ts': 'export function roundCents(amount) {\n  return Math.round(amount * 100) / 100;\n}\n',
  'src/checkout.ts': `import { Cart } from './cart.js';

export function checkOut(cart: Cart, card) {
  return card.charge(cart.total());
}
`,
  'tools/retry.py': 'def back_off(attempt):\n    """Waits longer after each rate limit."""\n    sleep(2 ** attempt)\n',
};

/** A sandbox whose `index` and `search` run those commands with --json, and expect no failure. */
export function project(files = SHOP, options = {}) {
  const box = sandbox({ files, ...options });
  async function json(words) {
    const { code, stdout, stderr } = await box.run(words);
    expect({ failed: code !== 0 && code !== 1, stderr }).toEqual({ failed: false, stderr: '' });
    return jsonLines(stdout);
  }
  const search = (...args) => json(['polaris-search', '--json', ...args]);
  return Object.assign(box, {
    search,
    index: async (...args) => (await json(['polaris-index', '--json', ...args]))[0],
    paths: async (...args) => (await search(...args)).map(({ path }) => path),
    names: async (...args) => (await search(...args)).map(({ name }) => name),
    indexFile: join(box.dir, '.polaris/index.db'),
    indexedPaths: () => rowsOf(box.indexFile, 'SELECT path FROM files WHERE skipped IS NULL ORDER BY path').flat(),
  });
}

export function rowsOf(file, sql) {
  const db = new Sqlite(file, { fileMustExist: true });
  try {
    return db.prepare(sql).raw().all();
  } finally {
    db.close();
  }
}

/** `count` files of `each` functions, no two alike. */
export function manyFiles(count, each = 1) {
  const code = (file) =>
    Array.from({ length: each }, (_, n) => `def task_${file}_${n}(value):\n    return value + ${file} * ${n}\n`);
  return Object.fromEntries(Array.from({ length: count }, (_, file) => [`jobs/job${file}.py`, code(file).join('\n')]));
}

const TOPICS = [/price|cost/i, /sleep|pause/i, /charge|pay/i];

/**
 * Makes a server on loopback the project's embedder. Its vectors say which of a few topics a text has.
 * `server.intercept` may be set to answer a request in its place, or to leave it hanging by giving null.
 */
export async function embedWithServer(box, api = 'voyage') {
  const server = await serve((request) => {
    const reply = server.intercept?.(request);
    if (reply !== undefined) return reply;
    const vectorOf = (text) => {
      const topics = TOPICS.map((topic) => Number(topic.test(text)));
      return [...topics, Number(!topics.includes(1))];
    };
    const data = request.body.input.map((text, index) => ({ index, embedding: vectorOf(text) }));
    return { body: { data, usage: { total_tokens: 7 * data.length } } };
  });
  box.configure({ providers: { mine: { api, base_url: server.url } }, embeddings: 'mine/code-1' });
  /** The texts that have been sent since this was last asked. */
  const takeTexts = () => server.requests.splice(0).flatMap(({ body }) => body.input);
  return Object.assign(server, { takeTexts });
}
