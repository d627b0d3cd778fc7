import { expect, test } from 'vitest';
import { isTestPath, testFilesGiven } from '../../../src/core/change/test-files.ts';

test.each([
  'src/cart.test.ts',
  'test.js',
  'shop/tests.py',
  'tests/data/cart.json',
  'testing/python/approx.py',
  'pkg/conftest.py',
  'src/setupTests.ts',
  'cart_test.go',
  'src/cart/tests.rs',
  'src/integrationTest/java/Shop.java',
  'Shop.Tests/Cart.cs',
  'src/__snapshots__/cart.test.ts.snap',
  'src/snapshots/cart.txt',
])('%s is a test by its path', (path) => {
  expect(isTestPath(path)).toBe(true);
});

test.each([
  'src/flask/testing.py',
  'sympy/testing/runtests.py',
  'src/helper/testing/index.ts',
  'src/_pytest/pytester.py',
  'src/latest/contest.js',
  'src/latest_utils.py',
  'app/openapi_spec.py',
  'src/lib.rs',
  'src/snapshots/store.js',
  'src/main/java/org/junit/Test.java',
  'docs/tests.md',
])('%s is not', (path) => {
  expect(isTestPath(path)).toBe(false);
});

const isTest = testFilesGiven([
  { file: 'checks/cart.js', name: 'adds' },
  { file: 'tests/test_client.py', name: 'test_get' },
  { file: 'shop/test/test_cart.py', name: 'test_adds' },
  { file: 'shop/cart.py', name: 'shop.cart.total', isInline: true },
  { file: 'src/lib.rs', name: 'tests::adds' },
]);

test.each([
  ['a file of any name in which tests ran', 'checks/cart.js', true],
  ['a helper beside tests that ran', 'shop/test/factories.py', true],
  ['a test that no check runs', 'spec/cart_spec.rb', true],
  ['a package named test in which none ran', 'django/test/client.py', false],
  ['a folder named spec in which none ran', 'src/spec/parser.ts', false],
  ['a part named snapshots, far from any test', 'app/snapshots/prune.py', false],
  ['fixtures beside tests that ran', 'checks/fixtures/cart.js', true],
  ['code with a doctest', 'shop/cart.py', false],
  ["code with Rust's unit tests", 'src/lib.rs', false],
])('the ledger places %s', (_, path, expected) => {
  expect(isTest(path)).toBe(expected);
});
