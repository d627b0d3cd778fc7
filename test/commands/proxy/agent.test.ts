import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { addAgent } from '../../support/agents.ts';
import { EVENTS, MODEL, messagesApi, STREAM_HEAD, sse } from '../../support/messages-api.ts';
import { proxyBox } from '../../support/proxy.ts';
import { until } from '../../support/sandbox.ts';

/** Makes two calls, and like some real agents reports only the last. */
async function twoCalls({ say }) {
  for (const _ of [1, 2]) {
    const reply = await fetch(`${process.env.ANTHROPIC_BASE_URL}/v1/messages`, { method: 'POST', body: '{}' });
    await reply.text();
  }
  say(`meter: ${process.env.POLARIS_METER}`);
  return { usage: { inputTokens: 2400, outputTokens: 50, totalTokens: 2450 } };
}

async function setUp(turn, answer) {
  const api = await messagesApi(answer);
  const box = proxyBox(api);
  const settings = { env: { ANTHROPIC_BASE_URL: api.url } };
  return { api, box, settings, agent: addAgent(box, 'mine', turn, { ...settings, proxy: true }) };
}

const ONE_TURN = { agent: 'mine', stage: 'ask', model: MODEL, calls: 1, input_tokens: 4800, output_tokens: 100 };

test("an agent with proxy: true is counted once, with the proxy's figures", async () => {
  const { box } = await setUp(twoCalls);
  const { stdout, stderr } = await box.run(['polaris-ask', '--json', 'Hello']);
  expect([JSON.parse(stdout), stderr]).toMatchObject([{ text: 'meter: undefined', usage: { input_tokens: 4800 } }, '']);
  expect((await box.usage('--by', 'agent,stage,model')).groups).toMatchObject([
    { ...ONE_TURN, cache_write_tokens: 600, request_bytes: 4, cost_usd: 0.00555 },
  ]);
  expect(readdirSync(box.env.TMPDIR)).toEqual([]);
});

test('so is an agent whose command is polaris-proxy, also in a bare call', async () => {
  const { box, settings, agent } = await setUp(twoCalls);
  box.configure({ agents: { mine: { ...settings, command: 'polaris-proxy', args: ['--', 'node', ...agent.args] } } });
  await box.run(['polaris-ask', '--bare', 'Hello']);
  expect((await box.usage('--by', 'agent,stage,model')).groups).toMatchObject([ONE_TURN]);
  expect(box.exists(`${box.home}/.local/state/polaris/history.db`)).toBe(false);
});

test('each turn of a chat is charged its own calls', async () => {
  const { box, agent } = await setUp(twoCalls);
  await box.run(['polaris-ask', '--chat'], { input: 'One\nTwo\n' });
  expect(new Set(agent.turns().map(({ pid }) => pid)).size).toBe(1);
  expect(await box.usage()).toMatchObject({ calls: 2, input_tokens: 9600, output_tokens: 200 });
});

test('a turn that is interrupted is charged the call that was cut off', async () => {
  const hangs = async ({ say, cancelled }) => {
    const reply = await fetch(`${process.env.ANTHROPIC_BASE_URL}/v1/messages`, { method: 'POST', body: '{}' });
    await reply.body.getReader().read();
    say('Started.\n');
    await cancelled;
  };
  const { box } = await setUp(hangs, (response) => response.writeHead(200, STREAM_HEAD).write(sse(EVENTS.slice(0, 3))));
  const child = box.start(['polaris-ask', 'Hello']);
  await until(() => child.output.stdout);
  child.kill('SIGINT');
  expect((await child.done).code).toBe(130);
  expect(await box.usage()).toMatchObject({ calls: 1, input_tokens: 2400, estimated_calls: 1 });
});

test('an agent that goes around the proxy keeps its own counts, with a warning', async () => {
  const { box } = await setUp(({ say }) => {
    say('Hello.');
    return { usage: { inputTokens: 9, outputTokens: 1, totalTokens: 10 } };
  });
  expect((await box.run(['polaris-ask', 'Hello'])).stderr).toContain("no call of mine's came through the proxy");
  expect(await box.usage()).toMatchObject({ calls: 1, input_tokens: 9 });
});
