import { expect, test } from 'vitest';
import { nearTests, widerTests } from '../../../../src/core/qa/evidence/selection.ts';

const FILES = {
  'test/changed.test.js': ['fee()', 100],
  'test/slow.test.js': ['tax()', 50_000],
  'test/quick.test.js': ['tax()', 100],
  'test/cart.test.js': ["require('../prices.js')", 3000],
  'test/order.test.js': ["require('../prices.js').fee()", 4000],
  'test/bill.test.js': ["require('../prices.js')", 3000],
};
const tests = Object.entries(FILES).map(([file, [, ms]]) => ({
  runner: 'node',
  file,
  name: 'it',
  status: 'passed',
  ms,
}));
const parts = { files: [], tests: ['test/changed.test.js'], code: [{ path: 'prices.js', touched: ['fee'] }] };
const widerIn = (durationMs) =>
  widerTests({ now: { durationMs, ledger: { tests } } }, parts, { read: (path) => FILES[path][0] });

test('of a long suite, the files that say most of the change are traced, and then whatever fits', () => {
  expect(widerIn(60_000).map(({ file }) => file)).toEqual([
    'test/order.test.js',
    'test/cart.test.js',
    'test/quick.test.js',
  ]);
});

test('a short suite is traced whole', () => {
  expect(widerIn(20_000)).toBeUndefined();
});

test.each([
  ['a long suite, its edited tests and the quickest others', 60_000, ['edited', 'quick']],
  ['a short suite, all', 20_000, ['slow', 'edited', 'quick']],
])('of a changed file in %s are run', (_, durationMs, names) => {
  const file = 'test/changed.test.js';
  const own = Object.entries({ slow: 5000, edited: 5000, quick: 10 }).map(([name, ms], index) => ({
    ...tests[0],
    name,
    ms,
    line: 2 * index + 1,
  }));
  const files = [{ path: file, before: 'slow\na\nedited\nb\nquick\n', after: 'slow\na\nedited\nc\nquick\n' }];
  const near = nearTests({ now: { durationMs, ledger: { tests: own } } }, { ...parts, files }, []);
  expect(near.map(({ name }) => name)).toEqual(names);
});
