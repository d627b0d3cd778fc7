// formats/1/project.tar.gz is a checkout that Polaris 0.1 worked in. It holds a conversation, a cached answer, a note,
// a task begun over MCP, an index with vectors, and a loop that stopped with one task committed and one failed.
// formats/1/killed.tar.gz is of a loop that it ran. That was killed in a turn, which had written src/draft-b.txt.
// formats/2 has checkouts of three loops at version 2, each of which had committed task a. `stopped` and `night`, which had
// --worktree, reached their limit after b had failed. `killed` was killed in b's turn, which had staged src/draft-b.txt and removed .env.
// A fixture is never made again: every later Polaris must open it as it is.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addAgent } from './support/agents.ts';
import { working } from './support/loop.ts';
import { connect } from './support/mcp.ts';
import { jsonLines, ROOT, sandbox } from './support/sandbox.ts';
import { staticModelFiles } from './support/static-model.ts';

const FIXTURES = join(ROOT, 'test/fixtures/formats/1');

function storedProject(name = 'project', version = 1) {
  const box = sandbox({ git: false });
  execFileSync('tar', ['-xzf', join(FIXTURES, `../${version}/${name}.tar.gz`), '--no-same-owner', '-C', box.dir]);
  return Object.assign(box, { json: async (...words) => jsonLines((await box.run([...words, '--json'])).stdout)[0] });
}

test("the user's config of version 1 is read", async () => {
  const box = sandbox();
  const { stdout } = await box.run(['polaris-agents', '--json'], {
    env: { POLARIS_CONFIG: join(FIXTURES, 'config.yaml') },
  });
  const { agents, stages } = JSON.parse(stdout);
  expect(agents.filter(({ enabled }) => enabled).map(({ name }) => name)).toEqual(['claude', 'second', 'mine', 'far']);
  expect(stages).toMatchObject({ plan: 'mine', hyde: 'local/qwen3' });
});

test('a history of version 1 keeps its calls, outcomes, notes, conversations, turns and QA runs', async () => {
  const box = storedProject();
  expect(await box.json('polaris-usage')).toMatchObject({ calls: 4, qa_judged: 2, qa_passed: 1 });
  expect((await box.json('polaris-plan', 'notes')).notes).toMatchObject([{ author: 'user', text: 'Mind the cents' }]);
  await box.run(['polaris-status', '--html', '../page.html']);
  expect(box.read('../page.html')).toMatch(/committed as[^]*The last run of the gate[^]*FAIL/);

  const talker = addAgent(box, 'talker', () => 'Quince.');
  await box.run(['polaris-ask', '--session', 'fruit', 'Which word?']);
  expect(talker.turns()[0].prompt).toContain('The word is quince');
});

test('an index of version 1 answers as it is, by keywords and by vectors', async () => {
  const box = storedProject();
  const model = staticModelFiles({ total: [1, 0], sum: [1, 0], fine: [0, 1] });
  box.write(Object.fromEntries(Object.entries(model).map(([name, content]) => [`../model/${name}`, content])));
  box.configure({ embeddings: join(box.base, 'model') });
  box.remove('cart.py');
  expect(await box.json('polaris-search', '--no-refresh', 'total')).toMatchObject({ path: 'cart.py', name: 'total' });
  expect(await box.json('polaris-search', '--no-refresh', '--mode', 'vector', 'sum')).toMatchObject({ name: 'total' });
});

test('a loop that stopped at version 1 goes on, with its counters, its feedback and its unfinished work', async () => {
  const box = storedProject();
  const worker = addAgent(
    box,
    'worker',
    working(({ create }) => create()),
    { policy: 'auto' },
  );
  addAgent(box, 'reviewer', () => 'VERDICT: PASS', { policy: 'read' });
  expect((await box.run(['polaris-loop'])).code).toBe(4);
  expect(await box.json('polaris-loop', '--max-iterations', '3')).toMatchObject({
    finished: true,
    iterations: 3,
    commits: 2,
  });
  expect(worker.turns()).toMatchObject([{ prompt: expect.stringContaining('src/b.txt:BROKEN') }]);
});

test('a loop that was killed in a turn at version 1 goes on, and what that turn wrote stays its task', async () => {
  const box = storedProject('killed');
  addAgent(
    box,
    'worker',
    working(({ create }) => create()),
    { policy: 'auto' },
  );
  addAgent(box, 'reviewer', () => 'VERDICT: PASS', { policy: 'read' });
  expect(await box.json('polaris-loop')).toMatchObject({ finished: true, iterations: 4, commits: 3 });
  expect(box.git('log', '--format=%s', '--', 'src/draft-b.txt')).toBe('Create b');
  expect(box.read('.env')).toBe('secret\n');
  expect(box.git('status', '--porcelain')).toBe('');
});

function atVersion2(name) {
  const box = storedProject(name, 2);
  return Object.assign(box, {
    reviewer: addAgent(box, 'reviewer', () => 'VERDICT: PASS', { policy: 'read' }),
    worker: addAgent(
      box,
      'worker',
      working(({ create }) => create()),
      { policy: 'auto' },
    ),
  });
}

test.each([
  ['stopped', 'main'],
  ['night', 'night'],
])('the loop that %s at version 2 goes on, with its counters, notes, feedback and work', async (name, branch) => {
  const box = atVersion2(name);
  const { calls } = await box.json('polaris-usage');
  expect(calls).toBeGreaterThan(2);
  expect(await box.json('polaris-loop', '--max-iterations', '4')).toMatchObject({ finished: true, commits: 3, branch });
  expect(box.worker.turns()[0].prompt).toMatch(/src.b.txt:BROKEN[^]*Mind the cents/);
  expect(box.git('status', '--porcelain')).toBe('');
  expect(await box.json('polaris-usage')).toMatchObject({
    calls: calls + box.worker.turns().length + box.reviewer.turns().length,
  });
});

test("a loop that was killed in the checkout at version 2 takes that turn's work, and not what the user has saved since", async () => {
  const box = atVersion2('killed');
  box.write({ 'mine.txt': 'mine\n' });
  expect(await box.json('polaris-loop')).toMatchObject({ finished: true, iterations: 4, commits: 3 });
  expect(box.git('log', '--format=%s', '--', 'src/draft-b.txt')).toBe('Create b');
  expect(box.read('.env')).toBe('secret\n');
  expect(box.git('status', '--porcelain')).toBe('?? mine.txt');
});

test('an index of version 2 answers as it is', async () => {
  const box = atVersion2('stopped');
  box.remove('cart.py');
  expect(await box.json('polaris-search', '--no-refresh', 'total')).toMatchObject({ path: 'cart.py' });
});

test('a task that was begun over MCP at version 1 can be completed', async () => {
  const box = storedProject();
  const mcp = await connect(box);
  expect((await mcp.call('complete_task')).text).toContain('no file has changed since start_task');
  box.write({ 'src/b.txt': 'fine\n' });
  expect((await mcp.call('complete_task')).text).toContain('is ticked');
});
