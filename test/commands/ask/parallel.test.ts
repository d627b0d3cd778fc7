import { expect, test } from 'vitest';
import { askBox } from '../../support/ask.ts';
import { until } from '../../support/sandbox.ts';

test('64 parallel jobs lose no answer and no record, and at most four run at once', async () => {
  const box = askBox(async ({ prompt, fs, sleep }) => {
    fs.appendFileSync('../running', '+');
    await sleep(200);
    fs.appendFileSync('../running', '-');
    return `Answer to ${prompt}`;
  });
  await box.shell('for n in {1..64}; do polaris-ask mine "job $n" > ../out-$n & done; wait');

  const jobs = Array.from({ length: 64 }, (_, index) => index + 1);
  expect(jobs.map((n) => box.read(`../out-${n}`))).toEqual(jobs.map((n) => `Answer to job ${n}\n`));
  expect(box.calls().map(({ status }) => status)).toEqual(jobs.map(() => 'end_turn'));
  let running = 0;
  const levels = box
    .read('../running')
    .split('')
    .map((mark) => (running += mark === '+' ? 1 : -1));
  expect(Math.max(...levels)).toBeLessThanOrEqual(4);
});

test('a turn waits for a slot, and gets the one whose holder is killed', async () => {
  const box = askBox(({ prompt }) => (prompt === 'Hold' ? new Promise(() => {}) : 'My turn.'));
  const env = { POLARIS_ACP_LLM_CONCURRENCY: '1' };
  const holder = box.start(['polaris-ask', 'Hold'], { env });
  await until(() => box.agent.turns().length === 1);
  const waiter = box.start(['polaris-ask', 'Wait'], { env, cwd: box.home });
  await until(() => waiter.output.stderr.includes('mine is busy with 1 turn; waiting'));
  expect(box.agent.turns()).toHaveLength(1);
  holder.kill('SIGKILL');
  expect(await waiter.done).toMatchObject({ code: 0, stdout: 'My turn.\n' });
});
