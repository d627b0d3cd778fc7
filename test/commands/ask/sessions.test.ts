import { expect, test, vi } from 'vitest';
import { Conversation } from '../../../src/core/models/conversation.ts';
import { openContext } from '../../../src/core/context.ts';
import { askBox } from '../../support/ask.ts';
import { isAlive, until } from '../../support/sandbox.ts';

const LOADS = {
  initialize: () => ({ protocolVersion: 1, agentCapabilities: { loadSession: true } }),
  'session/load': ({ params: { sessionId, cwd }, send, fs }) => {
    if (fs.existsSync(`${cwd}/../lost`)) throw { code: -32002, message: 'No such session' };
    const update = { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: 'Replayed.' } };
    send({ method: 'session/update', params: { sessionId, update } });
    return {};
  },
};

const sessionIds = ({ agent }) =>
  agent.requests().flatMap(({ method, params }) => (method === 'session/prompt' ? [params.sessionId] : []));

test("--session continues the agent's own conversation, without its replay", async () => {
  const box = askBox(undefined, { methods: LOADS });
  await box.ask(['--session', 'auth', 'One']);
  expect((await box.ask(['--session', 'auth', 'Two'])).stdout).toBe('Hello.\n');
  await box.ask(['--session', 'other', 'Three']);
  const [first, second, third] = sessionIds(box);
  expect([second === first, third === first]).toEqual([true, false]);
  expect(box.agent.turns()[1].prompt).toBe('Two');
});

test('a conversation that cannot be loaded starts anew, with what was said', async () => {
  const box = askBox(undefined, { methods: LOADS });
  await box.ask(['--session', 'auth', 'The word is quince']);
  box.write({ '../lost': '' });
  expect((await box.ask(['--session', 'auth', 'Which word?'])).code).toBe(0);
  expect(box.agent.turns()[1].prompt).toMatch(/User: The word is quince\n\nAssistant: Hello\.[^]*Which word\?$/);
});

test('a long one is summarised by a bare call, even with one slot', async () => {
  const box = askBox(({ prompt }) => (prompt.includes('Summarise') ? 'About quince.' : 'Noted.'));
  const env = { POLARIS_ACP_LLM_CONCURRENCY: '1' };
  await box.ask(['--session', 's', 'quince '.repeat(2000)], { env });
  await box.ask(['--session', 's', 'Go on'], { env });
  const [, summary, last] = box.agent.turns();
  expect(summary.cwd).not.toBe(box.dir);
  expect(last.prompt).toContain('<earlier_conversation>\nAbout quince.\n');
});

test('the columns of a table line up under wide characters', async () => {
  const box = askBox();
  for (const name of ['設計メモ', 'notes']) await box.ask(['--session', name, 'Go']);
  expect((await box.ask(['--list-sessions'])).stdout).toMatch(/^NAME {6}AGENT.*\nnotes {5}mine.*\n設計メモ {2}mine/);
});

test('conversations can be listed and removed', async () => {
  const box = askBox();
  for (const name of ['a', "b'; --", 'a']) await box.ask([`--session=${name}`, 'Go']);
  const listed = async () => JSON.parse((await box.ask(['--list-sessions', '--json'])).stdout).sessions;
  expect(await listed()).toMatchObject([
    { name: 'a', agent: 'mine', turns: 2 },
    { name: "b'; --", turns: 1 },
  ]);
  expect((await box.ask(['--remove-session', 'a'])).code).toBe(0);
  expect((await box.ask(['--remove-session', 'a'])).code).toBe(2);
  expect(await listed()).toHaveLength(1);
});

test('--chat takes a turn for each line in one process, and shows thinking', async () => {
  const box = askBox(({ prompt, update }) => {
    update({ sessionUpdate: 'agent_thought_chunk', content: { type: 'text', text: 'Hm.' } });
    return `Got ${prompt}`;
  });
  const { stdout, stderr } = await box.ask(['--chat'], { input: 'one\r\n\ntwo\n/exit\nthree\n' });
  expect({ stdout, stderr }).toEqual({ stdout: 'Got one\nGot two\n', stderr: 'Hm.\nHm.\n' });
  expect(new Set(box.agent.turns().map(({ pid }) => pid)).size).toBe(1);
});

test("an idle chat's agent is closed, and the next message resumes it", async ({ onTestFinished }) => {
  const box = askBox(undefined, { methods: LOADS });
  for (const [name, value] of Object.entries({ ...box.env, POLARIS_CONFIG: box.configFile, XDG_STATE_HOME: box.home }))
    vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { signal } = new AbortController();
  const chat = await Conversation.open(await openContext(box.dir), { signal, idleMs: 10 });
  const say = (prompt) =>
    chat.ask({ route: { name: 'mine' }, prompt, stage: 'ask', folder: box.dir, keepOpen: true, signal });

  await say('One');
  await until(() => !isAlive(box.agent.turns()[0].pid));
  await say('Two');
  await chat.close();
  expect(new Set(box.agent.turns().map(({ pid }) => pid)).size).toBe(2);
  expect(new Set(sessionIds(box)).size).toBe(1);
});

test('a chat reads a file with a BOM and CRLF as it does a clean one', async () => {
  const box = askBox();
  await box.ask(['--chat'], { input: '\ufeffOne\r\n\r\nTwo\r\n' });
  expect(box.agent.turns().map(({ prompt }) => prompt)).toEqual(['One', 'Two']);
});
