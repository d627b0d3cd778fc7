import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { followCheck } from '../../../../src/core/qa/checks/follow.ts';
import { MINUTE } from '../../../../src/core/text/units.ts';
import { sandbox } from '../../../support/sandbox.ts';

test('a check with no time limit runs for as long as its tests go on finishing, and no longer', async () => {
  const { dir } = sandbox({ git: false });
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => vi.useRealTimers());
  const counts = [];
  const child = { command: 'sleep', args: ['600'], cwd: dir, signal: new AbortController().signal };
  const ending = followCheck(child, { results: dir, onOutput() {}, onProgress: (tests) => counts.push(tests) });
  const ended = vi.fn();
  void ending.then(ended);

  for (const _ of [1, 2, 3]) {
    vi.advanceTimersByTime(9 * MINUTE);
    appendFileSync(join(dir, 'pytest-1.jsonl'), '{"name": "a", "event": "test"}\n');
  }
  await new Promise((resolve) => setTimeout(resolve, 200));
  expect(ended).not.toHaveBeenCalled();
  vi.advanceTimersByTime(11 * MINUTE);

  expect(await ending).toEqual({ code: null, timedOut: true });
  expect(counts).toEqual([1, 2, 3]);
});
