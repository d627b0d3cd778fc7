import { join } from 'node:path';
import { expect, test } from 'vitest';
import { acquireLock, tryLock } from '../../../src/core/store/lock.ts';
import { sandbox } from '../../support/sandbox.ts';

test('a lock has one holder until it is released', () => {
  const path = join(sandbox({ git: false }).dir, 'locks/a');
  const first = tryLock(path);
  expect(tryLock(path)).toBeUndefined();
  first.release();
  expect(tryLock(path)).toBeDefined();
});

test('a waiter takes whichever slot comes free', async () => {
  const { dir } = sandbox({ git: false });
  const slots = [join(dir, '0'), join(dir, '1')];
  const held = [await acquireLock(slots), await acquireLock(slots)];
  await acquireLock(slots, undefined, () => held[1].release());
  expect(slots.map(tryLock)).toEqual([undefined, undefined]);
});
