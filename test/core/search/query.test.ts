import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_QUERY_LENGTH, parseQuery } from '../../../src/core/search/query/query.ts';
import { searchCode } from '../../../src/core/search/search.ts';
import { openContext } from '../../../src/core/context.ts';
import { SHOP } from '../../support/search.ts';
import { home } from '../indexing/embedding/setup.ts';

const PIECES = [
  ...'"\'`*^:()[]{}-+.,;%_\\/$#@ \n\t\0\ud800\u0301\u200d'.split(''),
  ...'AND OR NOT NEAR body: name: :: -> cart roundCents HTTPServer2 __proto__ constructor the 购物车 カ 한 é ß İ ﷺ 🚀'.split(
    ' ',
  ),
];
const anyQuery = fc.oneof(
  fc.array(fc.constantFrom(...PIECES), { maxLength: 12 }).map((pieces) => pieces.join('')),
  fc.string({ unit: 'binary' }),
);

test.each([
  ['parse', 'parse'],
  ['Cart.total()', 'total'],
  ['std::vector', 'vector'],
  ['valid?', 'valid?'],
  ['parse config', undefined],
])('%j asks for the name %j', (text, name) => {
  expect(parseQuery(text).name).toBe(name);
});

test('stop words are dropped, unless there is nothing else', () => {
  expect([...parseQuery('where is the cart').terms.keys()]).toEqual(['cart']);
  expect([...parseQuery('not in').terms.keys()]).toEqual(['not', 'in']);
});

test.each(['a', 'a.', 'aB', '`', 'a::', '车'])('a megabyte of %j is cut to the limit', (piece) => {
  expect(parseQuery(piece.repeat(2 ** 20)).text).toHaveLength(MAX_QUERY_LENGTH);
});

test('any text parses to terms that FTS5 takes as single words', () => {
  const property = fc.property(anyQuery, (text) => {
    const { terms, phrases } = parseQuery(text);
    expect([...terms].filter(([term, weight]) => !/^[a-z\d\x80-\uffff]+$/.test(term) || !(weight > 0))).toEqual([]);
    expect(phrases.flat().filter((term) => !terms.has(term))).toEqual([]);
  });
  fc.assert(property, { seed: 4, numRuns: 3000 });
});

test('any text is searched without an error, and the hits are in order', async () => {
  const box = home({});
  box.write(SHOP);
  box.git('init', '--quiet');
  const context = await openContext(box.dir);
  const property = fc.asyncProperty(anyQuery, async (query) => {
    const scores = (await searchCode(context, { ...box.run, query, refresh: false })).map(({ score }) => score);
    expect(scores.every(Number.isFinite)).toBe(true);
    expect(scores).toEqual(scores.toSorted((a, b) => b - a));
  });
  await fc.assert(property, { seed: 4, numRuns: 400 });
  expect(box.events).toEqual([]);
});
