import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { loopBox, planOf } from '../support/loop.ts';
import { until } from '../support/sandbox.ts';
import { openTerminal, privateTmux } from './support/tmux.ts';

test('--tmux shows each worker in a pane of its own, and the panes end with the loop', async () => {
  const box = loopBox({
    plan: planOf(['a', 'b']),
    tools: ['tmux'],
    worker: async ({ name, say, create, fs, sleep }) => {
      say(`Working on ${name} #(touch x)\n`);
      while (!fs.existsSync(`${process.env.HOME}/go`)) await sleep(20);
      return create();
    },
  });
  const tmux = privateTmux(box);

  const loop = box.start(['polaris-loop', '--jobs', '2', '--tmux']);
  const [, session] = await until(() => /tmux attach -t (\S+)/.exec(loop.output.stderr));
  const screens = () =>
    tmux('list-panes', '-t', session, '-F', '#{pane_id}')
      .trim()
      .split('\n')
      .map((pane) => tmux('capture-pane', '-p', '-t', pane));
  await until(() => screens().every((screen) => screen.includes('Working on')));
  expect(
    screens()
      .flatMap((screen) => screen.match(/Working on .*/g))
      .toSorted((a, b) => a.localeCompare(b)),
  ).toEqual(['Working on a #(touch x)', 'Working on b #(touch x)']);

  box.write({ [`${box.home}/go`]: '' });
  expect((await loop.done).code).toBe(0);
  await until(() => spawnSync('tmux', ['has-session', '-t', session], { env: box.env }).status !== 0);
});

test.each([
  ['in the foreground', '', true],
  ['in the background', ' &', false],
])('a loop %s has live lines only if the terminal is its own', async (_, ending, isLive) => {
  const box = loopBox({
    plan: planOf(['a']),
    tools: ['tmux', 'bash', 'env'],
    worker: async ({ create, sleep }) => (await sleep(500), create()),
  });
  const { tmux, type, shows } = openTerminal(box);
  tmux('pipe-pane', `cat > '${box.home}/drawn'`);
  type(`polaris-loop${ending}`);
  await shows(/Finished: /);
  expect(box.read(`${box.home}/drawn`).includes('Ctrl-C stops')).toBe(isLive);
});
