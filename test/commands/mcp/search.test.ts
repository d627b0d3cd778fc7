import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connect, SHOP } from '../../support/mcp.ts';
import { sandbox } from '../../support/sandbox.ts';

test('search_code returns source, keeps to its filters, and sees an edit at once', async () => {
  const box = sandbox({ files: SHOP });
  const mcp = await connect(box, ['search']);
  const search = async (input) => (await mcp.call('search_code', input)).text;
  expect(await search({ query: 'with_tax', limit: 1, expand: true })).toBe(
    '### src/tax.py:1-2 (function with_tax)\n```python\ndef with_tax(amount):\n    return amount * 1.2\n```\n- caller: src/cart.py:4-6 (method total)',
  );
  expect(await search({ query: 'refund', paths: ['src'] })).toMatch(/^Nothing was found/);
  expect(await search({ query: 'refund', language: 'python' })).toMatch(/^Nothing was found/);

  box.write({ 'src/coupon.py': 'def redeem_coupon(code):\n    pass\n' });
  expect(await search({ query: 'redeem a coupon' })).toMatch(/^### src\/coupon.py:1-2/);
  expect(box.git('status', '--porcelain')).toBe('?? src/coupon.py');
});

test('callers, callees and outlines give paths from the working folder', async () => {
  const box = sandbox({ files: SHOP });
  const mcp = await connect(box, [], { cwd: 'web' });
  const text = async (tool, input) => (await mcp.call(tool, input)).text;
  expect(await text('find_callers', { name: 'with_tax()' })).toBe(
    '../src/cart.py:6 (method total) return with_tax(net)',
  );
  expect(await text('find_callees', { name: 'Cart.total' })).toBe(
    '../src/tax.py:1 (function with_tax) def with_tax(amount):',
  );
  expect(await text('find_callers', { name: 'refundOrder' })).toBe('Nothing calls refundOrder.');
  for (const path of ['../src/cart.py', 'src/cart.py', join(box.dir, 'src/cart.py')])
    expect(await text('file_outline', { path })).toBe(
      '3-6 (class Cart) class Cart:\n  4-6 (method total) def total(self):',
    );
});

test('file_outline refuses what is not a file of the project', async () => {
  const box = sandbox({ files: { ...SHOP, '../outside.py': 'def hidden(): pass\n' } });
  const mcp = await connect(box);
  for (const path of ['../outside.py', 'src', 'missing.py', 'src/cart.py/below', 'a\0b'])
    expect(await mcp.call('file_outline', { path })).toEqual({
      isError: true,
      text: expect.stringContaining('is not a file in'),
    });
});

test('results fit their budget, and lists say how much was left out', async () => {
  const callers = Array.from({ length: 400 }, (_, n) => `def invoice_${n}():\n    return with_tax(${n})\n`).join('\n');
  const mcp = await connect(sandbox({ files: { ...SHOP, 'src/invoices.py': callers } }));
  const asked = {
    search_code: { query: 'invoice', limit: 50 },
    find_callers: { name: 'with_tax' },
    file_outline: { path: 'src/invoices.py' },
  };
  for (const [tool, input] of Object.entries(asked)) {
    const { text } = await mcp.call(tool, { ...input, max_tokens: 200 });
    expect(text.length).toBeGreaterThan(600);
    expect(text.length).toBeLessThanOrEqual(800);
    expect((await mcp.call(tool, input)).text.length).toBeLessThanOrEqual(16_000);
  }
  const lines = (await mcp.call('find_callers', { name: 'with_tax', max_tokens: 200 })).text.split('\n');
  expect(lines.at(-1)).toBe(`[${401 - (lines.length - 1)} more lines: ask for less, or raise max_tokens]`);
});

test('index_status says what is indexed and what was skipped', async () => {
  const mcp = await connect(sandbox({ files: { ...SHOP, 'src/blob.py': Buffer.from([0, 1, 2, 0]) } }));
  const { text } = await mcp.call('index_status');
  expect(text).toMatch(/^3 files and \d+ chunks/);
  expect(text).toContain('Skipped src/blob.py: binary');
});
