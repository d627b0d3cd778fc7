import { expect, test } from 'vitest';
import { widerTests } from '../../../../src/core/qa/evidence/wider.ts';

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
const parts = { tests: ['test/changed.test.js'], code: [{ path: 'prices.js', touched: ['fee'] }] };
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
