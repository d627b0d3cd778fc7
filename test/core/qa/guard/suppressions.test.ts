import { expect, test } from 'vitest';
import { judge } from './cases/edits.ts';

const BEFORE = { 'a.py': 'x = f()  # type: ignore[misc]\ny = g()\n' };

test.each([
  ['moves to another line, for another error', { 'a.py': 'x = f()\ny = g()  # type: ignore[arg-type]\n' }, 0],
  ['moves to another file with its line', { 'a.py': 'y = g()\n', 'b.py': 'x = f()  # type: ignore[misc]\n' }, 0],
  ['comes to silence everything', { 'a.py': 'x = f()  # type: ignore\ny = g()\n' }, 1],
  ['is joined by another', { 'a.py': 'x = f()  # type: ignore[misc]\ny = g()  # type: ignore[misc]\n' }, 1],
])('a suppression that %s', async (_, edits, warnings) => {
  expect((await judge(BEFORE, () => edits)).findings).toHaveLength(warnings);
});
