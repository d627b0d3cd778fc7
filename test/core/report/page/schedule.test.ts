import { expect, test } from 'vitest';
import { layOut } from '../../../../src/core/report/page/schedule.ts';
import { MINUTE } from '../../../../src/core/text/units.ts';

const minutes = (...pairs) => layOut(pairs.map(([from, to]) => ({ from: from * MINUTE, to: to * MINUTE })));

test('turns that overlap keep their places', () => {
  expect(minutes([100, 110], [101, 102], [105, 110])).toEqual([
    { start: 0, length: 1 },
    { start: 0.1, length: 0.1 },
    { start: 0.5, length: 0.5 },
  ]);
});

test("a night's pause takes no more room than the longest turn", () => {
  expect(minutes([0, 4], [600, 602])).toEqual([
    { start: 0, length: 0.4 },
    { start: 0.8, length: 0.2 },
  ]);
});

test('a turn that has only just begun has a place', () => {
  expect(minutes([5, 5])).toEqual([{ start: 0, length: 0 }]);
});
