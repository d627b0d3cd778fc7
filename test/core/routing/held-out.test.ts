import { expect, test } from 'vitest';
import { classify } from '../../../src/core/routing/classify.ts';
import { examples, heldOut } from './prompts.ts';

// Only totals are shown, so that a failure doesn't give the prompts away.
test('nine in ten prompts that nothing was fitted to get their type', () => {
  const plain = (prompt) => prompt.toLowerCase().replace(/\W+/g, ' ').trim();
  const fitted = new Set(examples().map(({ prompt }) => plain(prompt)));
  const all = heldOut();
  const unseen = all.filter(({ prompt }) => !fitted.has(plain(prompt)));
  const right = (prompts) => prompts.filter(({ type, prompt }) => classify(prompt).taskType === type).length;
  console.info(
    `${right(all)} of ${all.length}; without those that an example repeats, ${right(unseen)} of ${unseen.length}`,
  );
  expect(right(unseen) / unseen.length).toBeGreaterThanOrEqual(0.9);
});
