import { expect, test } from 'vitest';
import { addAgent } from '../../support/agents.ts';
import { loopBox, planOf } from '../../support/loop.ts';
import { SHOP, usingMcp } from '../../support/mcp.ts';
import { sandbox } from '../../support/sandbox.ts';

/** Asks permission for each of `options.calls`, as Claude Code does, and makes those that are allowed. */
const borrower = usingMcp(async ({ mcpServers, options, request, update, callTool, write }) => {
  const results = [];
  for (const [index, [name, input]] of options.calls.entries()) {
    const toolCall = { toolCallId: `call-${index}`, title: `mcp__polaris__${name}`, kind: 'other' };
    update({ sessionUpdate: 'tool_call', ...toolCall });
    const { outcome } = await request('session/request_permission', {
      toolCall,
      options: ['allow_once', 'reject_once'].map((kind) => ({ optionId: kind, name: kind, kind })),
    });
    results.push(
      outcome.optionId === 'allow_once' ? await callTool(mcpServers[0], name, input) : `${name} was refused`,
    );
    update({ sessionUpdate: 'tool_call_update', toolCallId: toolCall.toolCallId, status: 'completed' });
  }
  if (options.file) write(options.file, results.join('\n'));
  return `${results.join('\n')}\n<promise>TASK_COMPLETE</promise>`;
});

test('under policy read the lent tools are allowed and leave no trace, and the others are refused', async () => {
  const box = sandbox({ files: SHOP });
  const calls = [
    ['search_code', { query: 'refund' }],
    ['delegate_task', { prompt: 'Edit it for me' }],
  ];
  addAgent(box, 'reader', borrower, { policy: 'read', options: { calls } });
  const { code, stdout, stderr } = await box.run(['polaris-ask', 'Where are refunds made?']);
  expect(code).toBe(0);
  expect(stdout).toMatch(/^### web\/refund\.js:1-3[^]*delegate_task was refused/);
  expect(stderr).not.toContain('changed');
  expect(box.git('status', '--porcelain')).toBe('');
});

test.each([
  ['is told to stay offline', { embeddings: 'local' }, 'HF_HUB_OFFLINE is set'],
  [
    'is given no key',
    {
      embeddings: 'paid/model',
      providers: { paid: { api: 'openai', base_url: 'http://127.0.0.1:9', key_env: 'PAID_KEY' } },
    },
    'PAID_KEY',
  ],
])('the lent server %s, and then searches by keywords', async (_, config, reason) => {
  const box = sandbox({ files: SHOP, config });
  addAgent(box, 'reader', borrower, { policy: 'read', options: { calls: [['search_code', { query: 'refund' }]] } });
  const env = { HF_HUB_OFFLINE: '1', HF_ENDPOINT: 'http://127.0.0.1:9', PAID_KEY: 'dummy' };
  const { stdout } = await box.run(['polaris-ask', 'Where are refunds made?'], { env });
  expect(stdout).toMatch(new RegExp(`^### web/refund[^]*Warning: .*${reason}`));
});

test('a bare call is lent nothing', async () => {
  const box = sandbox();
  addAgent(box, 'agent', ({ mcpServers }) => `[${mcpServers.map(({ name }) => name).join()}]`, { policy: 'auto' });
  expect((await box.run(['polaris-ask', 'What have you got?'])).stdout).toBe('[polaris]\n');
  expect((await box.run(['polaris-ask', '--bare', 'What have you got?'])).stdout).toBe('[]\n');
});

test.each(['1', '2'])(
  "with --jobs %s the loop counts each call once, and its worker reads the project's notes",
  async (jobs) => {
    const box = loopBox({ plan: planOf(['a']), files: SHOP });
    const calls = [['search_code', { query: 'refund' }], ['search_code', { query: 'tax' }], ['read_notes']];
    addAgent(box, 'worker', borrower, { policy: 'auto', options: { calls, file: 'src/a.txt' } });
    await box.run(['polaris-plan', 'note', 'Prices are in cents']);
    const { code, stderr } = await box.loop('--jobs', jobs);
    expect(code, stderr).toBe(0);
    expect(box.state().polaris.tool_usage).toEqual({ search_code: 2, read_notes: 1 });
    expect(box.read('src/a.txt')).toMatch(/refundOrder[^]*with_tax[^]*Prices are in cents/);
  },
);
