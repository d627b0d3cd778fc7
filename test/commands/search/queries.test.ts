import { describe, expect, test } from 'vitest';
import { manyFiles, project, SHOP } from '../../support/search.ts';

test('a name finds its definition first, with every field of the contract', async () => {
  const [first, second] = await project().search('roundCents');
  expect(first).toMatchObject({
    path: 'src/money.ts',
    start_line: 1,
    end_line: 3,
    name: 'roundCents',
    kind: 'function',
    language: 'typescript',
    content: SHOP['src/money.ts'].trimEnd(),
  });
  expect(first.score).toBeGreaterThan(second.score);
});

test.each([
  ['round_cents', 'roundCents'],
  ['rounding a cent', 'roundCents'],
  ['Cart.total()', 'total'],
  ['how long do we wait when we are rate limited?', 'back_off'],
  ['checkout', 'checkOut'],
])('%j finds %s', async (query, name) => {
  expect((await project().names(query))[0]).toBe(name);
});

test('nothing in a query is an operator', async () => {
  const texts = ['@scope/pkg', 'std::vector', 'a AND "b', 'foo(*args)', 'NEAR(x y)', "'; DROP TABLE files; --", '?.['];
  const box = project({
    ...Object.fromEntries(texts.map((text, n) => [`file${n}.c`, `// ${text}\n`])),
    'decoy.c': '// pkg scope, vector std, b a and, args foo, y x near, files table drop\n',
  });
  for (const [n, text] of texts.entries()) expect((await box.paths(text))[0], text).toBe(`file${n}.c`);
});

test('a query that looks like a flag goes after --', async () => {
  const box = project({ ...SHOP, 'run.sh': 'git push --force-with-lease\n' });
  expect(await box.paths('--', '--force-with-lease')).toEqual(['run.sh']);
});

test.each([
  ['购物车', 'zh.py'],
  ['总价', 'zh.py'],
  ['パスワード', 'ja.py'],
  ['検証', 'ja.py'],
  ['creme', 'fr.py'],
])('%s is found inside a sentence', async (word, path) => {
  const box = project({
    'zh.py': '# 计算购物车的总价然后返回\ndef a(): pass\n',
    'ja.py': '# ユーザーのパスワードを検証します\ndef b(): pass\n',
    'fr.py': '# Ajoute la crème\ndef c(): pass\n',
  });
  expect(await box.paths(word)).toEqual([path]);
});

test('a whole bug report may be piped in, however long', async () => {
  const box = project({ ...SHOP, ...manyFiles(20) });
  const log = Array.from({ length: 5000 }, (_, n) => `2024-01-01 worker${n} ok`).join('\r\n');
  const input = `Totals are a cent off\r\n\r\n    at roundCents (/srv/app/src/money.ts:2:10)\r\n${log}`;
  expect(await box.run(['polaris-search', '-l', '-n', '1'], { input })).toMatchObject({ stdout: 'src/money.ts\n' });
});

test('stdin is left alone when there is a query', async () => {
  const script = 'printf "back_off\\ncheckOut\\n" | while read name; do polaris-search -l -n 1 "$name"; done';
  expect((await project().shell(script)).stdout).toBe('tools/retry.py\nsrc/checkout.ts\n');
});

test.each([SHOP, {}])('no hit is exit 1, with no output', async (files) => {
  expect(await project(files).run(['polaris-search', 'zeppelin'])).toEqual({ code: 1, stdout: '', stderr: '' });
});

describe('ranking', () => {
  const code = 'def parse_coupon(text):\n    return text.strip()\n';

  test('puts tests, examples and docs lower, unless the query asks for them', async () => {
    const box = project({
      'tests/test_coupon.py': code,
      'examples/coupon.py': code,
      'docs/coupon.md': `# Parse a coupon\n\n${code}`,
      'shop/coupon.py': code,
    });
    expect((await box.paths('parse a coupon'))[0]).toBe('shop/coupon.py');
    expect((await box.paths('tests for parsing a coupon'))[0]).toBe('tests/test_coupon.py');
    expect((await box.paths('docs on parsing a coupon'))[0]).toBe('docs/coupon.md');
    expect((await box.paths('example of parsing a coupon'))[0]).toBe('examples/coupon.py');
  });

  test('puts a test first when the query is its name', async () => {
    const box = project({ 'tests/cases.py': 'def test_parse_coupon(): pass\n', 'shop/parse_coupon.py': code });
    expect(await box.names('test_parse_coupon')).toEqual(['test_parse_coupon', 'parse_coupon']);
  });

  test("counts a file's name and folder", async () => {
    const box = project({ 'a/one.py': code, 'b/voucher.py': code, 'billing/two.py': code });
    expect((await box.paths('parse voucher'))[0]).toBe('b/voucher.py');
    expect((await box.paths('parse billing'))[0]).toBe('billing/two.py');
  });

  test('counts the subjects of past commits, and --explain adds up to the score', async () => {
    const box = project({ 'a.py': code, 'b.py': code, 'c.py': code });
    await box.index();
    for (const [path, subject] of [
      ['b.py', 'Fix the crash on holiday discounts'],
      ['c.py', 'Tidy up'],
    ]) {
      box.write({ [path]: `${code}\n` });
      box.commit(subject);
    }
    const hits = await box.search('--explain', 'parse holiday discount');

    expect(hits[0].path).toBe('b.py');
    expect(hits[0].explain).toContainEqual(
      expect.objectContaining({ signal: 'history', detail: 'Fix the crash on holiday discounts' }),
    );
    for (const { score, explain } of hits)
      expect(explain.reduce((sum, { points }) => sum + points, 0)).toBeCloseTo(score);
  });

  test('lets no one file fill the page', async () => {
    const box = project({ ...manyFiles(1, 30), 'other.py': 'def task(value):\n    return value\n' });
    expect(await box.paths('task value')).toContain('other.py');
  });
});
