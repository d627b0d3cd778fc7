import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { refreshIndex } from '../../../src/core/indexing/refresh.ts';
import { searchCode } from '../../../src/core/search/search.ts';
import { openContext } from '../../../src/core/context.ts';
import { rowsOf } from '../../support/search.ts';
import { staticModelFiles } from '../../support/static-model.ts';
import { home } from './embedding/setup.ts';

const PARTS = [
  'import tax\n',
  'def total(cart):\n    return rate(cart.price)\n',
  'def rate(price):\n    return price * 2\n',
  'class Cart:\n    def total(self):\n        return rate(1)\n',
  '# Price\n\nOf a cart.\n',
  'def broken(:\n',
  '\0',
];
const path = fc.constantFrom('cart.py', 'tax.py', 'shop/cart.py', 'shop/notes.md', 'tests/test_cart.py', '.env');
const step = fc.oneof(
  { weight: 4, arbitrary: fc.tuple(fc.constant('write'), path, fc.shuffledSubarray(PARTS, { maxLength: 4 })) },
  { weight: 2, arbitrary: fc.tuple(fc.constant('rename'), path, path) },
  { weight: 1, arbitrary: fc.tuple(fc.constant('remove'), path) },
  { weight: 1, arbitrary: fc.tuple(fc.constant('ignore'), fc.constantFrom('', 'shop/', '*.py')) },
  {
    weight: 1,
    arbitrary: fc.tuple(fc.constantFrom('commit', 'amend'), fc.constantFrom('Fix the price', 'Add a cart')),
  },
  { weight: 4, arbitrary: fc.constant(['refresh']) },
);

// Ids depend on the order of indexing, so rows are compared by what they point to.
const CHUNK = 'chunks JOIN files ON files.id = file';
const CONTENTS = [
  'SELECT path, hash, skipped, language, length, imports FROM files',
  `SELECT path, name, kind, start_line, end_line, chunks.id - parent, chunks.hash, stable_id, content, own_text
   FROM chunk_texts LEFT JOIN chunks USING (id) LEFT JOIN files ON files.id = file`,
  `SELECT path, start_line, calls.name FROM calls LEFT JOIN (${CHUNK}) ON chunks.id = chunk`,
  `SELECT path, start_line, term, col, offset FROM chunk_postings LEFT JOIN (${CHUNK}) ON chunks.id = doc`,
  'SELECT path, term, col FROM path_postings LEFT JOIN files ON id = doc',
  'SELECT hash, term FROM commit_postings LEFT JOIN commits ON id = doc',
  'SELECT path, hash, weight FROM touches LEFT JOIN commits ON id = commit_id',
  'SELECT hash, hex(vector) FROM vectors',
];

test('after any edits, renames, deletes and commits, a refreshed index holds and finds what a rebuilt one does', async () => {
  const box = home({ embeddings: '~/model' });
  const model = staticModelFiles({ cart: [1, 0, 0], price: [0, 1, 0], rate: [0, 1, 1] });
  for (const [name, content] of Object.entries(model)) box.write({ [join(box.home, 'model', name)]: content });
  const at = (file) => join(box.dir, file);

  const property = fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 30, size: 'max' }), async (steps) => {
    box.remove('.');
    mkdirSync(box.dir);
    box.git('init', '--quiet');
    box.commit();
    const context = await openContext(box.dir);
    const actions = {
      write: (file, parts) => box.write({ [file]: parts.join('\n') }),
      rename(from, to) {
        mkdirSync(dirname(at(to)), { recursive: true });
        if (box.exists(from)) renameSync(at(from), at(to));
      },
      remove: (file) => rmSync(at(file), { force: true }),
      ignore: (rule) => box.write({ '.polarisignore': rule }),
      commit: (subject) => box.commit(subject),
      amend: (subject) => box.git('commit', '--amend', '--allow-empty', '--message', subject),
      refresh: () => refreshIndex(context, box.run),
    };
    async function snapshot(rebuild) {
      await refreshIndex(context, { ...box.run, rebuild });
      const hits = await searchCode(context, { ...box.run, query: 'total price of a cart', limit: 100 });
      return {
        rows: CONTENTS.map((sql) => rowsOf(at('.polaris/index.db'), sql).map(String).sort()),
        hits: hits.map(({ stableId, score }) => [stableId, score.toFixed(6)]),
      };
    }

    for (const [action, ...args] of steps) await actions[action](...args);
    expect(await snapshot(false)).toEqual(await snapshot(true));
  });
  await fc.assert(property, { seed: 4, numRuns: 40 });
  expect(box.events).toEqual([]);
});
