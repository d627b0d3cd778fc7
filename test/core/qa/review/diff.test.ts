import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_DIFF_SIZE, splitDiff } from '../../../../src/core/qa/review/diff.ts';

test('the parts fit, each names its file, and together they are the whole diff', () => {
  const file = fc
    .array(fc.nat(400), { maxLength: 12 })
    .map((lengths) => `diff --git a/f b/f\n${lengths.map((length) => `+${'x'.repeat(length)}\n`).join('')}`);
  const property = fc.property(fc.array(file, { minLength: 1 }), (files) => {
    const parts = splitDiff(files.join(''), 200);
    expect(parts.every((part) => part.length <= 200 && part.startsWith('diff --git '))).toBe(true);
    expect(parts.join('').replaceAll('diff --git a/f b/f (continued)\n', '')).toBe(files.join(''));
  });
  fc.assert(property, { seed: 5 });
});

test('a diff over the limit is refused, not cut', () => {
  const patch = 'diff --git a/f b/f\n'.padEnd(MAX_DIFF_SIZE, '+x\n');

  expect(splitDiff(patch).length).toBeGreaterThan(20);
  expect(() => splitDiff(`${patch}+`)).toThrow('a review takes at most 2 MB');
});
