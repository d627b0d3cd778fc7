import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { askBox, asking } from '../../support/ask.ts';

const counting = ({ count }) => `answer ${count()}`;

test('--bare runs in an empty scratch folder with no tools, and refuses all, whatever the policy', async () => {
  const box = askBox(
    asking(
      async ({ cwd, fs, permit, put }) =>
        `${fs.readdirSync(cwd).length} ${await permit('read')} ${await put(`${cwd}/a`)}`,
    ),
    { policy: 'auto', files: { 'a.txt': '' } },
  );
  expect((await box.ask(['--bare', 'Go'])).stdout).toBe('0 reject refused\n');
  const { cwd, mcpServers } = box.agent.requests().find(({ method }) => method === 'session/new').params;
  expect(mcpServers).toEqual([]);
  expect(box.exists(cwd)).toBe(false);
});

test('a bare answer is cached by prompt, model and attachments, and a hit costs nothing', async () => {
  const box = askBox(counting, { files: { 'a.txt': 'one' } });
  const ask = async (...args) => JSON.parse((await box.ask(['--bare', '--json', ...args])).stdout);
  expect(await ask('Go')).toMatchObject({ text: 'answer 1', cached: false });
  expect(await ask('Go')).toMatchObject({ text: 'answer 1', cached: true, usage: { input_tokens: 0 } });
  expect((await ask('Go', '--no-cache')).text).toBe('answer 2');
  expect((await ask('Go', '--model', 'other')).text).toBe('answer 3');
  expect((await ask('Go', '--file', 'a.txt')).text).toBe('answer 4');
  box.write({ 'a.txt': 'two' });
  expect((await ask('Go', '--file', 'a.txt')).text).toBe('answer 5');
  expect((await ask('Go')).text).toBe('answer 1');
});

test('an answer that rests on the code is dropped when any of it changes', async () => {
  const box = askBox(counting, { files: { 'cart.py': 'def total():\n    return 1\n', 'other.txt': 'a' } });
  const ask = async () => (await box.ask(['--bare', '--context', 'What is total?'])).stdout;
  expect([await ask(), await ask()]).toEqual(['answer 1\n', 'answer 1\n']);
  box.write({ 'other.txt': 'bb' });
  expect(await ask()).toBe('answer 2\n');
});

test('a cached answer expires', async () => {
  const box = askBox(counting);
  box.configure({ cache_ttl: '0.2s' });
  await box.ask(['--bare', 'Go']);
  await sleep(250);
  expect((await box.ask(['--bare', 'Go'])).stdout).toBe('answer 2\n');
});

test('neither a turn that can edit nor a refusal is cached', async () => {
  const box = askBox(
    ({ prompt, say }) => (say('Words'), { stopReason: prompt.includes('Bad') ? 'refusal' : 'end_turn' }),
  );
  for (const args of [['Go'], ['Go'], ['--bare', 'Bad'], ['--bare', 'Bad']]) await box.ask(args);
  expect(box.agent.turns()).toHaveLength(4);
});
