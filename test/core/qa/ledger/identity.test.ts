import { expect, test } from 'vitest';
import { identified, namedAs, sourceOf } from '../../../../src/core/qa/ledger/identity.ts';
import { Project } from '../../../../src/core/qa/projects/project.ts';

const run = (...names) => identified(names.map((name) => ({ runner: 'any', file: 'a', name, status: 'passed' })));
const renamed = (others, tests) => namedAs(others, { tests, flaws: [] }).tests.map(({ name }) => name);

test.each([
  ['a parameter', 'test_id[kqzw]', 'test_id[pmxa]'],
  ['a number in a title', 'cart > keeps 0.8127', 'cart > keeps 0.33915'],
  ['a UUID', 'finds 9b1deb4d-3b7d-4bad', 'finds 1b9d6bcd-bbfd-4b2d'],
  ["a subtest's name", 'TestPort/port_40123', 'TestPort/port_39877'],
])('a test is the same in two runs though %s is random', (_, first, second) => {
  expect(renamed(run(first), run(second))).toEqual([first]);
});

test.each([
  ['test_sha256', 'test_sha512'],
  ['adds two', 'adds three'],
  ['test_a[x]', 'test_b[x]'],
])('%s is not %s', (first, second) => {
  expect(renamed(run(first), run(second))).toEqual([second]);
});

test('a random case is known by its place among the cases of its test', () => {
  const [, wanted] = run('test_id[aa]', 'test_id[bb]');
  expect(renamed([wanted], run('test_id[cc]', 'test_id[dd]'))).toEqual(['test_id[cc]', 'test_id[bb]']);
});

const checkout = new Project('/none', [
  'a/test/x.test.ts',
  'b/test/x.test.ts',
  'src/y.test.mts',
  'z.test.js',
  'z.test.ts',
]);

test.each([
  ['b/dist/test/x.test.js', 'b/test/x.test.ts'],
  ['build/y.test.mjs', 'src/y.test.mts'],
  ['out/x.test.js', undefined],
  ['z.test.js', undefined],
])('the source of %s is %s', (file, source) => {
  expect(sourceOf(file, checkout)).toBe(source);
});
