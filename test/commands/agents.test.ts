import { statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { addAgent } from '../support/agents.ts';
import { sandbox } from '../support/sandbox.ts';

const agents = (box, ...args) => box.run(['polaris-agents', ...args]);

test('list marks what is installed, and says who answers each stage', async () => {
  const box = sandbox({ config: { routes: { review: 'qwen' } } });
  box.write({ [`${box.path}/qwen`]: '#!/bin/sh\n', [`${box.path}/gemini`]: '#!/bin/sh\n' });
  const listed = JSON.parse((await agents(box, 'list', '--json')).stdout);
  expect(listed.agents.filter(({ installed }) => installed).map(({ name }) => name)).toEqual(['gemini', 'qwen']);
  expect(listed.stages).toEqual({
    plan: 'gemini',
    exam: 'qwen',
    review: 'qwen',
    hyde: 'gemini',
    rerank: 'gemini',
    summary: 'gemini',
  });
  expect((await agents(box)).stdout).toMatch(
    /^kimi +not installed +\(npm install -g @moonshot-ai\/kimi-code@latest\)$/m,
  );
});

test('add and remove keep comments and line endings', async () => {
  const box = sandbox({ files: { 'agent.mjs': '' } });
  const before =
    '# Mine\r\nagents:\r\n  # The main one\r\n  claude: { policy: auto } # trusted\r\nembeddings: none # offline\r\n';
  box.write({ [box.configFile]: before });
  await agents(box, 'add', 'mine', '--env', 'A=b=c', '--policy', 'read', '--', 'node', 'agent.mjs', '--acp');
  expect(parse(box.read(box.configFile)).agents.mine).toEqual({
    command: 'node',
    args: [`${box.dir}/agent.mjs`, '--acp'],
    env: { A: 'b=c' },
    policy: 'read',
  });
  await agents(box, 'remove', 'mine');
  expect(box.read(box.configFile)).toBe(before);
});

test('a new config is private, and parallel edits all survive', async () => {
  const box = sandbox();
  box.remove(box.configFile);
  await box.shell('for n in {1..8}; do polaris-agents add a$n -- node & done; wait');
  expect(Object.keys(parse(box.read(box.configFile)).agents)).toHaveLength(8);
  expect(statSync(box.configFile).mode & 0o777).toBe(0o600);
});

test.each([
  [['add', 'cluade'], 'Did you mean claude?'],
  [['add', 'a b', '--', 'node'], 'not a usable name'],
  [['add', 'mine', '--env', 'A', '--', 'node'], '--env takes KEY=VALUE'],
  [['remove', 'claude'], 'does not list "claude"'],
  [['lsit'], 'Did you mean list?'],
])('%j is a usage error that changes nothing', async (args, message) => {
  const box = sandbox();
  const before = box.read(box.configFile);
  expect(await agents(box, ...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(box.read(box.configFile)).toBe(before);
});

test('check shakes hands, sends no prompt, and gives the command that mends a failure', async () => {
  const box = sandbox();
  const initialize = ({ usual }) => ({ ...usual(), agentCapabilities: { loadSession: true } });
  const good = addAgent(box, 'good', () => 'Hello', { methods: { initialize } });
  const signedOut = () => Promise.reject({ code: -32000, message: 'Authentication required' });
  addAgent(box, 'codex', () => 'Hello', { methods: { 'session/new': signedOut } });
  const { code, stdout, stderr } = await agents(box, 'check', 'good', 'codex', 'gemini');
  expect({ code, stdout }).toEqual({
    code: 3,
    stdout: 'good: scripted 1.0.0\n  resume: yes, images: no, tools: yes\n',
  });
  expect(stderr).toContain('Sign in by running: codex-acp cli login');
  expect(stderr).toContain('Install it: npm install -g @google/gemini-cli');
  expect(good.turns()).toEqual([]);
});

test('check says when an agent is older than any that was tested', async () => {
  const box = sandbox();
  const older = ({ usual }) => ({ ...usual(), agentInfo: { name: 'a', version: '0.49.0' } });
  const newer = ({ usual }) => ({ ...usual(), agentInfo: { name: 'b', version: '0.100.0' } });
  addAgent(box, 'claude', () => 'Hello', { methods: { initialize: older } });
  addAgent(box, 'qwen', () => 'Hello', { methods: { initialize: newer } });
  expect(await agents(box, 'check')).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/^polaris-agents: claude 0\.49\.0 is older than .*claude-agent-acp@latest\n$/),
  });
});

test('an argument that is too long for a path is kept as it is', async () => {
  const box = sandbox();
  const script = `console.log(${'1+'.repeat(200)}1)`;
  expect((await box.run(['polaris-agents', 'add', 'mine', '--', 'node', '-e', script])).code).toBe(0);
  expect(JSON.parse((await box.run(['polaris-agents', '--json'])).stdout).agents[0].args).toEqual(['-e', script]);
});

test('add and remove have --json, and the flags of add are refused elsewhere', async () => {
  const box = sandbox();
  const run = (...args) => box.run(['polaris-agents', '--json', ...args]);
  const path = box.configFile;
  expect(JSON.parse((await run('add', 'mine', '--', 'node')).stdout)).toEqual({ name: 'mine', action: 'add', path });
  expect(await run('check', 'mine', '--policy', 'auto')).toMatchObject({
    code: 2,
    stderr: "polaris-agents: --policy can't be used with check\nIt goes with add.\n",
  });
  expect(JSON.parse((await run('remove', 'mine')).stdout)).toEqual({ name: 'mine', action: 'remove', path });
});

test('a whole command line in quotes is refused', async () => {
  const box = sandbox();
  const before = box.read(box.configFile);
  const { code, stderr } = await box.run(['polaris-agents', 'add', 'mine', '--', 'node ./agent.mjs']);
  expect([code, stderr]).toEqual([2, expect.stringContaining('"node ./agent.mjs" is not a program')]);
  expect(box.read(box.configFile)).toBe(before);
});
