import { expect, test } from 'vitest';
import { LENT_TOOLS } from '../../../src/core/agents/lent-tools.ts';
import { addAgent } from '../../support/agents.ts';
import { connect, requestsFor, SHOP } from '../../support/mcp.ts';
import { isAlive, jsonLines, sandbox, until } from '../../support/sandbox.ts';

test('each domain can be served alone', async () => {
  const box = sandbox();
  const offered = async (...args) => (await connect(box, args)).toolNames();
  const search = ['search_code', 'find_callers', 'find_callees', 'file_outline', 'index_status'];
  const plan = ['read_plan', 'start_task', 'complete_task', 'review_phase', 'run_qa', 'read_notes', 'add_note'];
  const team = ['route_task', 'delegate_task'];
  expect(await offered('search', 'search')).toEqual(search);
  expect(await offered('plan')).toEqual(plan);
  expect(await offered('team')).toEqual(team);
  expect(await offered()).toEqual([...search, ...plan, ...team]);
});

test('--read-only offers the tools that agents are allowed unasked, which are those annotated so', async () => {
  const box = sandbox({ files: { 'Polaris.md': '## Phase 1\n- [ ] Do it\n' } });
  const { tools } = await (await connect(box)).listTools();
  expect(tools.filter(({ annotations }) => annotations.readOnlyHint).map(({ name }) => name)).toEqual(LENT_TOOLS);

  const lent = await connect(box, ['--read-only']);
  expect(await lent.toolNames()).toEqual(LENT_TOOLS);
  expect(lent.getInstructions()).not.toContain('start_task');
  expect(await lent.call('start_task')).toEqual({ isError: true, text: expect.stringContaining('not found') });
  expect(box.git('status', '--porcelain')).toBe('');
});

test('every tool and every argument is described', async () => {
  const { tools } = await (await connect(sandbox())).listTools();
  const described = tools.flatMap((tool) => [tool, ...Object.values(tool.inputSchema.properties)]);
  expect(described.length).toBeGreaterThan(tools.length);
  expect(described.filter(({ description }) => !description)).toEqual([]);
});

test('a wrong domain or folder is a usage error', async () => {
  const box = sandbox();
  expect(await box.run(['polaris-mcp', 'serch'])).toEqual({
    code: 2,
    stdout: '',
    stderr: 'polaris-mcp: unknown domain "serch"\nDid you mean search?\n',
  });
  expect(await box.run(['polaris-mcp', '--project', 'nowhere'])).toMatchObject({ code: 2, stdout: '' });
});

test('piped requests are answered, with nothing else on stdout, and the end of input ends the server', async () => {
  const box = sandbox({ files: SHOP });
  const input = `not json\n${requestsFor('search_code', { query: 'refund' })}`;
  const { code, stdout, stderr } = await box.run(['polaris-mcp', '--project', box.dir], { input, cwd: box.home });
  expect(code).toBe(0);
  expect(jsonLines(stdout)).toMatchObject([
    { id: 1, result: { serverInfo: { name: 'polaris' } } },
    { id: 2, result: { content: [{ text: expect.stringContaining('web/refund.js:1-3') }] } },
  ]);
  expect(stderr).toMatch(/^polaris-mcp: ignored a message from the client: .*\n$/);
});

test('a message past the limit ends the server with a usage error', async () => {
  const input = requestsFor('search_code', { query: 'x'.repeat(5_000_000) });
  const { code, stderr } = await sandbox().run(['polaris-mcp'], { input });
  expect(stderr).toContain('a message is over the limit of 4 MB');
  expect(code).toBe(2);
});

test('a bad argument or a broken config is a tool error, and the server goes on', async () => {
  const box = sandbox({ files: SHOP });
  const mcp = await connect(box);
  for (const input of [{}, { query: ' ' }, { query: 'a', limit: 0 }, { query: 'a', lang: 'go' }])
    expect(await mcp.call('search_code', input)).toEqual({
      isError: true,
      text: expect.stringMatching(/query|limit|lang/),
    });

  box.write({ '.polaris/config.yaml': 'rotes: {}\n' });
  expect(await mcp.call('read_plan')).toEqual({
    isError: true,
    text: expect.stringMatching(/config.yaml:1[^]*routes/),
  });
  box.remove('.polaris/config.yaml');
  expect((await mcp.call('search_code', { query: 'tax' })).isError).toBe(false);
});

test('a cancelled call ends its check, after reporting progress', async () => {
  const check = 'echo $$ > ../pid; sleep 600';
  const box = sandbox({ files: { '.polaris/config.yaml': `qa:\n  checks:\n    slow: ${check}\n` } });
  const mcp = await connect(box);
  const cancel = new AbortController();
  const said = [];
  const call = mcp.call('run_qa', {}, { signal: cancel.signal, onprogress: ({ message }) => said.push(message) });
  const pid = await until(() => box.exists('../pid') && box.read('../pid'));
  await until(() => said.includes('running slow'));
  cancel.abort('no longer needed');
  await expect(call).rejects.toThrow('no longer needed');
  await until(() => !isAlive(pid));
  expect((await mcp.call('read_notes')).text).toBe('There are no notes.');
});

test.each([
  ['the end of input', 0, () => undefined],
  ['SIGTERM', 143, (server) => server.kill('SIGTERM')],
])('%s ends a delegated agent with the server', async (_, code, end) => {
  const box = sandbox();
  const agent = addAgent(box, 'slow', ({ sleep }) => sleep(600_000));
  box.write({ '../requests': requestsFor('delegate_task', { prompt: 'Wait' }) });
  const wait = code === 0 ? `until test -e ${box.base}/agents/slow.mjs.turns` : 'until test -e ../done';
  const server = box.start([
    'bash',
    '-c',
    `exec polaris-mcp < <(cat ../requests; ${wait}; do sleep 0.1; done 2>&-) 2>&-`,
  ]);
  const [{ pid }] = await until(() => agent.turns().length > 0 && agent.turns());
  end(server);
  await until(() => server.exitCode !== null);
  box.write({ '../done': '' });
  expect((await server.done).code).toBe(code);
  expect(isAlive(pid)).toBe(false);
});
