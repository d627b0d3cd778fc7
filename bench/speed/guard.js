import { compare, time } from './timing.js';

const upTo = (count) => Array.from({ length: count }, (_, index) => index);

const typescript = (count) =>
  upTo(count).map(
    (n) =>
      `test('case ${n}', () => {\n  const cart = load(${n});\n  expect(cart.total).toBe(${n});\n  expect(cart.items).toEqual([]);\n});\n`,
  );
const python = (count) =>
  upTo(count).map(
    (n) => `def test_case_${n}():\n    cart = load(${n})\n    assert cart.total == ${n}\n    assert cart.items == []\n`,
  );

function testFiles(cases) {
  return Object.fromEntries(
    upTo(10).flatMap((n) => [
      [`test/cart${n}.test.ts`, typescript(cases).join('\n')],
      [`test/test_cart${n}.py`, python(cases).join('\n')],
    ]),
  );
}

export function guard(lab) {
  const folder = lab.project(lab.repo, testFiles(30));
  lab.write(folder, testFiles(32));
  compare(lab, 'The guard, on 20 changed files of 30 tests each', 15, {
    polaris: () => time(() => lab.run(['polaris-qa', '--only', 'guard', '--base', 'HEAD'], folder)),
  });
}
