import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openHistory } from '../../src/core/store/history.ts';
import { NO_TOKENS, recordCall } from '../../src/core/store/history/calls.ts';
import { recordOutcome } from '../../src/core/store/history/outcomes.ts';
import { sandbox } from '../support/sandbox.ts';

const COMMANDS = { claude: 'claude-agent-acp', codex: 'codex-acp', gemini: 'gemini', kimi: 'kimi' };
const BUG = 'Fix the crash in src/Cart.tsx';

function routeBox({ installed = Object.keys(COMMANDS), config, project } = {}) {
  const box = sandbox({ config, files: project ? { '.polaris/config.yaml': project } : {} });
  for (const name of installed)
    box.write({ [join(box.path, COMMANDS[name])]: `#!/bin/sh\ntouch ${box.dir}/started\n` });
  return Object.assign(box, {
    route: async (prompt, options) =>
      JSON.parse((await box.run(['polaris-route', '--json', prompt].flat(), options)).stdout),
    record(write) {
      const history = openHistory(join(box.dir, '.polaris'));
      write(history);
      history.close();
    },
  });
}

test('it shows the choice, the reason and the scores, and starts and writes nothing', async () => {
  const box = routeBox({ installed: ['claude', 'kimi'] });
  expect((await box.run(['polaris-route', 'Debug', 'the', 'cart'])).stdout).toBe(`\
claude: the best score for debug
Task type: debug, from "debug"

AGENT   SCORE  STRENGTH  PASSED  EXPECTED  BONUS
claude   92.0        92       -      92.0    0.0
kimi     72.0        72       -      72.0    0.0
`);
  expect([box.exists('started'), box.exists('.polaris')]).toEqual([false, false]);
});

test.each([
  [BUG, 'debug', 'claude', { claude: 92, codex: 80, gemini: 78, kimi: 72 }],
  ['Build a responsive navbar', 'ui_frontend', 'kimi', { claude: 75, codex: 65, gemini: 70, kimi: 90 }],
  ['Research OAuth providers', 'research', 'gemini', { claude: 78, codex: 65, gemini: 95, kimi: 70 }],
  ['Implement Dijkstra', 'algorithm', 'kimi', { claude: 75, codex: 70, gemini: 78, kimi: 95 }],
])('%s goes by the published row', async (prompt, task_type, agent, scores) => {
  expect(await routeBox().route(prompt)).toMatchObject({ agent, task_type, scores });
});

test('only agents that are enabled and installed are chosen', async () => {
  const box = routeBox({
    installed: ['claude', 'gemini', 'kimi'],
    config: { agents: { kimi: {}, codex: {}, gemini: {} } },
  });
  const { agent, scores } = await box.route(BUG);
  expect([agent, scores]).toEqual(['gemini', { gemini: 78, kimi: 72 }]);
});

test('ownership comes before the route for a type, and that before the scores', async () => {
  const box = routeBox({ project: 'ownership: { "*.tsx": kimi }\nroutes: { debug: codex/big }' });
  expect(await box.route(BUG)).toMatchObject({ agent: 'kimi', reason: 'ownership of *.tsx covers src/Cart.tsx' });
  expect(await box.route('Fix the crash')).toMatchObject({
    agent: 'codex',
    model: 'big',
    reason: 'the route for debug',
  });
  expect((await box.route(['--file', 'Cart.tsx', 'Fix the crash'])).agent).toBe('kimi');
  expect((await box.route('Fix the crash', { input: 'at render (src/Cart.tsx:3:1)' })).agent).toBe('kimi');
});

test('a path counts from where the user stands', async () => {
  const box = routeBox({ project: 'ownership: { web/app: kimi }' });
  box.write({ 'web/app/cart.js': '' });
  expect((await box.route('Fix the crash in app/cart.js', { cwd: 'web' })).agent).toBe('kimi');
});

test('an owner that is absent is passed over, and the reason says so', async () => {
  const box = routeBox({ installed: ['claude', 'codex'], project: 'ownership: { "*.tsx": kimi }' });
  expect(await box.route(BUG)).toMatchObject({
    agent: 'claude',
    reason: 'the best score for debug; kimi (ownership of *.tsx covers src/Cart.tsx) is not installed',
  });
});

test("the user's strengths override the matrix, and the project's override those", async () => {
  const box = routeBox({
    config: { strengths: { debug: { kimi: 99, codex: 10 } } },
    project: 'strengths: { debug: { codex: 100 } }',
  });
  expect(await box.route(BUG)).toMatchObject({ agent: 'codex', scores: { codex: 100, kimi: 99, claude: 92 } });
});

test("ties go to the default route, and then to the config's order", async () => {
  const box = routeBox({ config: { agents: { kimi: {}, claude: {} } } });
  expect((await box.route('Hello')).agent).toBe('kimi');
  box.configure({ routes: { default: 'claude' } });
  expect((await box.route('Hello')).agent).toBe('claude');
});

test('failed work moves the choice, for that type of task alone', async () => {
  const box = routeBox();
  box.record((history) => recordOutcome(history, { agent: 'claude', taskType: 'debug', passed: false }));
  const { agent, ranking } = await box.route(BUG);
  expect([agent, ranking.at(-1)]).toMatchObject(['codex', { agent: 'claude', failed: 1, expected: 69 }]);
  expect((await box.route('Refactor the cart')).scores.claude).toBe(88);
});

test('an outage is no failure of skill', async () => {
  const box = routeBox();
  const call = { agent: 'claude', stage: 'work', taskType: 'debug', cached: false, latencyMs: 1, usage: NO_TOKENS };
  for (const status of ['outage', 'rate_limit', 'crashed'])
    box.record((history) => recordCall(history, { ...call, status }));
  expect((await box.route(BUG)).scores.claude).toBe(92);
});

test.each([
  ['no prompt', {}, ' ', 2, 'no prompt was given'],
  ['no agent', { installed: [] }, BUG, 3, 'no agent is installed'],
  ['a misspelt owner', { project: 'ownership:\n  "*.tsx": kimmi' }, BUG, 2, /config\.yaml:2: .*"kimmi".*\n.*kimi/],
  ['a strength past 100', { project: 'strengths: { debug: { kimi: 101 } }' }, BUG, 2, /config\.yaml:1: .*100/],
])('%s is a clear error', async (_, options, prompt, code, message) => {
  expect(await routeBox(options).run(['polaris-route', prompt])).toEqual({
    code,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});

test('an image is named once, and whole, in the evidence', async () => {
  const box = sandbox({ config: { agents: { mine: { command: 'node' } } } });
  const { stdout } = await box.run(['polaris-route', '--json', '--file', 'home.png', 'Build this']);
  expect(JSON.parse(stdout)).toMatchObject({ task_type: 'image_to_code', evidence: ['home.png'] });
});
