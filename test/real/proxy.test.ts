import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { addRealAgent } from './support/agents.ts';
import { scriptedModel } from './support/model.ts';

/** A turn with a tool call, so that it takes more than one request. */
async function setUp(settings) {
  const box = sandbox({ files: { 'README.md': 'A project.\n' } });
  const model = await scriptedModel(box, ({ results }) => (results.length > 0 ? 'Finished.' : { shell: 'echo hi' }));
  const env = await addRealAgent(box, 'claude', model, { policy: 'auto', ...settings });
  const usage = async () =>
    JSON.parse((await box.run(['polaris-usage', '--json', '--by', 'agent,stage'])).stdout).groups;
  const served = () => ({
    input_tokens: model.tokens.input,
    cache_read_tokens: model.tokens.cached,
    output_tokens: model.tokens.output,
    estimated_calls: 0,
    failed_calls: 0,
  });
  return { box, model, env, usage, served };
}

test("the Claude adapter behind the proxy is recorded once, with the endpoint's own counts", async () => {
  const { box, model, usage, served } = await setUp({ proxy: true });
  const { code, stdout, stderr } = await box.run(['polaris-ask', 'claude', 'Say hi']);
  expect([code, stdout], stderr).toEqual([0, 'Finished.\n']);
  expect(model.requests).toHaveLength(2);
  const groups = await usage();
  expect(groups).toMatchObject([{ agent: 'claude', stage: 'ask', calls: 1, ...served() }]);
  expect(groups[0].request_bytes).toBeGreaterThan(0);
});

test("Claude Code itself, run through the proxy, is recorded with the endpoint's own counts", async () => {
  const { box, model, env, usage, served } = await setUp();
  const claude = ['claude-agent-acp', '--cli', '--print', 'Say hi', '--allowedTools', 'Bash'];
  const { code, stdout, stderr } = await box.run(['polaris-proxy', '--name', 'claude', '--', ...claude], { env });
  expect([code, stdout], stderr).toEqual([0, 'Finished.\n']);
  expect(model.requests).toHaveLength(2);
  expect(await usage()).toMatchObject([{ agent: 'claude', stage: 'proxy', ...served() }]);
});

test('with --cache, a second run of Claude Code reaches no model', async () => {
  const box = sandbox({ files: { 'README.md': 'A project.\n' } });
  const model = await scriptedModel(box, () => 'Four.');
  const env = await addRealAgent(box, 'claude', model);
  const ask = () =>
    box.run(['polaris-proxy', '--cache', '--', 'claude-agent-acp', '--cli', '--print', '2+2?'], { env });
  expect([await ask(), await ask()]).toMatchObject([{ stdout: 'Four.\n' }, { stdout: 'Four.\n' }]);
  expect(model.requests).toHaveLength(1);
});
