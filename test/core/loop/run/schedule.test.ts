import { setImmediate as tick } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { nextPhase, Scheduler } from '../../../../src/core/loop/run/schedule.ts';
import { parsePlan } from '../../../../src/core/plan/parse.ts';

/** A scheduler whose jobs end when the test says so. */
function scheduling(jobs, keys) {
  const ready = new Set(keys);
  const running = new Map();
  const scheduler = new Scheduler(
    jobs,
    (key, worker, signal) => new Promise((settle, fail) => running.set(key, { worker, signal, settle, fail })),
  );
  const end = (key, error) => {
    const { settle, fail } = running.get(key);
    running.delete(key);
    if (error) fail(error);
    else settle(ready.delete(key));
    return tick();
  };
  const workers = () => Object.fromEntries([...running].map(([key, { worker }]) => [key, worker]));
  return { scheduler, ready, running, end, workers, drained: scheduler.drain(() => [...ready]) };
}

test('as many tasks run as there are jobs, and the next gets the first free number', async () => {
  const { end, workers } = scheduling(2, ['a', 'b', 'c']);
  expect(workers()).toEqual({ a: 1, b: 2 });
  await end('a');
  expect(workers()).toEqual({ b: 2, c: 1 });
});

test('after an error no task is begun, and those under way are left to end', async () => {
  const { end, workers, drained } = scheduling(2, ['a', 'b', 'c']);
  const outcome = drained.catch(({ message }) => message);
  await end('a', new Error('full disk'));
  expect(workers()).toEqual({ b: 2 });
  await end('b');
  expect(await outcome).toBe('full disk');
});

test('a task that the user adds is begun without waiting for another to end', async () => {
  const { scheduler, ready, workers } = scheduling(2, ['a']);
  ready.add('b');
  scheduler.lookAgain();
  await tick();
  expect(workers()).toEqual({ a: 1, b: 2 });
});

test('a job that stands aside lets the next begin, and gets its place back before a third', async () => {
  const { scheduler, end, workers } = scheduling(1, ['a', 'b', 'c']);
  let isBack = false;
  void scheduler.standAside('a', tick('more to do')).then(() => (isBack = true));
  await tick().then(tick);
  expect([workers(), isBack]).toEqual([{ a: 1, b: 1 }, false]);
  await end('b');
  expect([workers(), isBack]).toEqual([{ a: 1 }, true]);
});

test('withdrawing a task aborts its job alone', () => {
  const { scheduler, running } = scheduling(2, ['a', 'b']);
  void scheduler.withdraw('a', new Error('skipped'));
  expect(running.get('a').signal.reason.message).toBe('skipped');
  expect(running.get('b').signal.aborted).toBe(false);
});

test.each([
  ['- [ ] A', false, '1'],
  ['- [x] A', false, '1'],
  ['- [ ] A (BLOCKED)', false, undefined],
  ['- [ ] A (BLOCKED)', true, '2'],
])('when phase 1 has %j, and keep-going is %s, the next phase is %s', (task, keepGoing, label) => {
  expect(nextPhase(parsePlan(`## Phase 1: One\n${task}\n## Phase 2: Two\n- [ ] B\n`), keepGoing)?.label).toBe(label);
});
