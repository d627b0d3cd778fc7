import { describe, expect, test } from 'vitest';
import { loopBox, planOf } from '../../support/loop.ts';
import { connect } from '../../support/mcp.ts';
import { sandbox, until } from '../../support/sandbox.ts';

const failure = (pattern) => ({ isError: true, text: expect.stringMatching(pattern) });
const success = (pattern) => ({ isError: false, text: expect.stringMatching(pattern) });
const TEST_FILE = "import { test } from 'node:test';\ntest('adds', () => { assert.equal(add(1, 2), 3); });\n";

async function setUp(options) {
  const box = loopBox({ plan: planOf(['a', 'b'], ['c']), ...options });
  const mcp = await connect(box);
  async function finish(name) {
    await mcp.call('start_task');
    box.write({ [`src/${name}.txt`]: 'fine\n' });
    return mcp.call('complete_task');
  }
  return { box, mcp, finish, plan: () => box.read('Polaris.md') };
}

test('a coordinator takes a phase from its first task to its approval, and nothing is committed', async () => {
  const { box, mcp, finish, plan } = await setUp();
  expect(await mcp.call('start_task')).toEqual(success(/^Started 1-1: Create a\n\nThese must pass: sh verify/));
  expect((await mcp.call('read_plan')).text).toBe(
    '## Phase 1: Part 1 [IN_PROGRESS]\n- [ ] 1-1 Create a (IN_PROGRESS)\n- [ ] 1-2 Create b\n## Phase 2: Part 2 [PENDING]\n- [ ] 2-1 Create c',
  );
  expect(await finish('a')).toEqual(success(/is ticked[^]*Next: start_task for 1-2 "Create b"\.$/));
  expect(await mcp.call('review_phase')).toEqual(failure(/^phase 1 still has 1 open task/));
  expect(await finish('b')).toEqual(success(/Next: review_phase\.$/));
  expect(plan()).toContain('[IN_PROGRESS]\n- [x] Create a\n- [x] Create b\n');
  expect(box.reviewer.turns()).toEqual([]);

  expect(await mcp.call('review_phase')).toEqual(success(/^Phase 1 is approved[^]*reviewer says PASS/));
  expect(plan()).toContain('Part 1 [APPROVED]');
  expect(box.reviewer.turns()).toMatchObject([{ prompt: expect.stringMatching(/src\/a\.txt[^]*src\/b\.txt/) }]);
  expect((await mcp.call('read_plan')).text).not.toContain('Create a');
  expect((await mcp.call('read_plan', { all: true })).text).toContain('- [x] 1-1 Create a');
  expect(box.subjects()).toEqual([]);
});

describe('complete_task does not tick', () => {
  test('while a check fails, whatever the config has come to say, even after a new start and a new server', async () => {
    const { box, mcp, plan } = await setUp();
    await mcp.call('start_task');
    box.write({ 'src/a.txt': 'BROKEN\n', '.polaris/config.yaml': 'qa:\n  checks:\n    test: "true"\n' });
    const again = await connect(box);
    await again.call('start_task', { task: '1-1' });
    expect(await again.call('complete_task')).toEqual(failure(/is not ticked[^]*`sh verify` failed[^]*a\.txt:BROKEN/));
    expect(plan()).toContain('- [ ] Create a (IN_PROGRESS)');
  });

  test('while a check fails that failed before too', async () => {
    const { finish } = await setUp({ files: { 'src/old.txt': 'BROKEN\n' } });
    expect(await finish('a')).toEqual(failure(/it fails at the base too/));
  });

  test("until the task's own check passes, though it was deleted from the plan", async () => {
    const { box, mcp, plan } = await setUp({ plan: '## Phase 1\n- [ ] Create a\n  - check: `test -e src/a.txt`\n' });
    await mcp.call('start_task');
    box.write({
      'src/other.txt': 'fine\n',
      'Polaris.md': plan()
        .replace(/.*check.*\n/, '')
        .replace('[ ]', '[x]'),
    });
    expect(await mcp.call('complete_task', { task: 'create a' })).toEqual(failure(/`test -e src\/a\.txt` failed/));
    expect(plan()).toContain('- [ ] Create a');
    box.write({ 'src/a.txt': 'fine\n' });
    expect(await mcp.call('complete_task')).toEqual(success(/is ticked/));
  });

  test('if a test was skipped, though that was committed', async () => {
    const { box, mcp, finish } = await setUp({ files: { 'test/add.test.js': TEST_FILE } });
    await mcp.call('start_task');
    box.write({ 'test/add.test.js': TEST_FILE.replace("test('", "test.skip('") });
    box.commit();
    expect(await finish('a')).toEqual(failure(/test\/add\.test\.js:2: .*\(test-skipped\)/));
  });

  test('if nothing changed, unless a reviewer agrees that nothing had to', async () => {
    const reviewer = ({ prompt }) => `VERDICT: ${prompt.includes('It is there') ? 'PASS' : 'FAIL'}`;
    const { mcp } = await setUp({ reviewer, reviewsTasks: true });
    await mcp.call('start_task');
    expect(await mcp.call('complete_task')).toEqual(failure(/^no file has changed since start_task/));
    expect(await mcp.call('complete_task', { no_change: 'Too hard' })).toEqual(failure(/reviewer says FAIL/));
    expect(await mcp.call('complete_task', { no_change: 'It is there' })).toEqual(success(/is ticked/));
  });

  test('a task that was not started, or that is not named clearly', async () => {
    const { mcp } = await setUp();
    expect(await mcp.call('complete_task', { task: '1-2' })).toEqual(failure(/^1-2 "Create b" has not been started/));
    expect(await mcp.call('start_task', { task: 'Create' })).toEqual(failure(/^3 tasks fit "Create"/));
    expect(await mcp.call('start_task', { task: '9-9' })).toEqual(failure(/^the plan has no task "9-9"/));
    await Promise.all(['1-1', '1-2'].map((task) => mcp.call('start_task', { task })));
    expect(await mcp.call('complete_task')).toEqual(failure(/^2 tasks have been started/));
  });
});

test('the plan is left to a loop that is running', async () => {
  const { box, mcp } = await setUp({ worker: ({ sleep }) => sleep(600_000) });
  await mcp.call('start_task', { task: '1-2' });
  box.start(['polaris-loop']);
  await until(() => box.worker.turns().length > 0);
  for (const tool of ['start_task', 'complete_task', 'review_phase'])
    expect(await mcp.call(tool)).toEqual(failure(/^a loop is running/));
  expect(await mcp.call('read_plan')).toEqual(success(/Create a \(IN_PROGRESS\)/));
});

describe('review_phase does not approve', () => {
  async function reviewed(reviewer, prepare = () => undefined) {
    const project = await setUp({ plan: planOf(['a']), reviewer, files: { 'test/add.test.js': TEST_FILE } });
    await project.finish('a');
    prepare(project.box);
    const result = await project.mcp.call('review_phase');
    expect(project.plan()).toContain('Part 1 [IN_PROGRESS]');
    return { ...project, result };
  }

  test('with findings, which become tasks', async () => {
    const { result, plan } = await reviewed(() => 'FINDING: src/a.txt:1: too short\nVERDICT: FAIL');
    expect(result).toEqual(failure(/has 1 new task[^]*Next: start_task for 1-2/));
    expect(plan()).toContain('- [ ] Fix src/a.txt:1: too short');
  });

  test('without a verdict', async () => {
    expect((await reviewed(() => 'Looks fine.')).result).toEqual(failure(/gave no verdict/));
  });

  test('without a reviewer', async () => {
    const { result } = await reviewed(undefined, (box) => box.configure({ agents: {}, routes: {} }));
    expect(result).toEqual(failure(/^no agent is at hand to review/));
  });

  test('if a test was removed after the last task', async () => {
    const { box, result } = await reviewed(undefined, (box) => box.remove('test/add.test.js'));
    expect(result).toEqual(failure(/test-removed/));
    expect(box.reviewer.turns()).toEqual([]);
  });

  test('code that changed while it was being reviewed', async () => {
    const reviewer = ({ write }) => (write(`${process.env.HOME}/../project/src/late.txt`, 'late'), 'VERDICT: PASS');
    expect((await reviewed(reviewer)).result).toEqual(failure(/changed during the review/));
  });
});

test('a phase that was ticked by hand is reviewed too, by an agent other than the caller', async () => {
  const box = loopBox({ plan: '## Phase 1\n- [x] Create a\n' });
  box.configure({ routes: {} });
  const mcp = await connect(box, [], { name: 'worker-mcp-client' });
  expect(await mcp.call('review_phase', { phase: 1 })).toEqual(
    success(/reviewer says PASS[^]*Every phase is approved/),
  );
});

test('run_qa gives the verdict, and reviews only when asked', async () => {
  const { box, mcp } = await setUp();
  box.write({ 'src/a.txt': 'BROKEN\n' });
  expect(await mcp.call('run_qa')).toEqual(success(/^Verdict: FAIL\n- test: failed[^]*a\.txt:BROKEN/));
  box.write({ 'src/a.txt': 'fine\n' });
  expect(await mcp.call('run_qa')).toEqual(
    success(
      /^Verdict: PASS\n- test: passed.*\n- guard: found nothing.*\n- prove: unproven: No test.*\n(?![^]*- review)/,
    ),
  );
  expect(await mcp.call('run_qa', { only: ['review'] })).toEqual(success(/- review: reviewer says PASS$/));
  expect(await mcp.call('run_qa', { only: ['tset'] })).toEqual(failure(/Did you mean test\?/));
});

test('notes are shared with polaris-plan, newest first', async () => {
  const { box, mcp } = await setUp();
  await box.run(['polaris-plan', 'note', 'Prices are in cents']);
  await mcp.call('add_note', { text: "Don't touch\nlegacy/" });
  expect((await mcp.call('read_notes')).text).toMatch(
    /^- \S+ test-client: Don't touch legacy\/\n- \S+ user: Prices are in cents$/,
  );
  expect(await mcp.call('add_note', { text: 'x'.repeat(1001) })).toEqual(failure(/1000/));
});

test('without a plan, checks or git, each tool says what is missing', async () => {
  const box = sandbox();
  const mcp = await connect(box);
  expect(await mcp.call('read_plan')).toEqual(success(/^This project has no plan/));
  expect(await mcp.call('start_task')).toEqual(failure(/^there is no Polaris\.md/));
  box.write({ 'Polaris.md': planOf(['a']) });
  expect(await mcp.call('start_task')).toEqual(failure(/^no checks were found/));
  box.remove('.git');
  expect(await mcp.call('start_task')).toEqual(failure(/is not a git repository/));
  expect(box.read('Polaris.md')).toBe(planOf(['a']));
});
