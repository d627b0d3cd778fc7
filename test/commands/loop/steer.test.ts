import { describe, expect, test } from 'vitest';
import { loopBox, planOf } from '../../support/loop.ts';
import { jsonLines, until } from '../../support/sandbox.ts';

const TEST = "test('adds', () => { expect(add(1, 2)).toBe(3); });\n";

/** Task a does half of its work, and asks. */
const asks = async ({ name, prompt, create, write, exists, sleep }) => {
  while (name === 'slow' && !exists(`${process.env.HOME}/go`)) await sleep(20);
  if (name !== 'a' || prompt.includes('answer: One hour')) return create();
  write('src/half.txt', 'fine');
  return 'I have begun.\nBLOCKED: How long may a link last?';
};
const plan = (box, ...words) => box.run(['polaris-plan', ...words]);
const message = (box, ref = 'HEAD~') => box.git('log', '-1', '--format=%B', ref);

test.each(['1', '2'])(
  'a question parks its task with its work, and the answer lets it finish, with --jobs %s',
  async (jobs) => {
    const box = loopBox({ plan: planOf(['a', 'b'], ['c']), worker: asks });
    box.configure({ notify: 'cat >> "$HOME/told"' });
    const { code, stdout } = await box.loop('--jobs', jobs, '--json');
    const need = { id: '1-1', task: 'Create a', reason: 'How long may a link last?' };
    expect([code, JSON.parse(stdout).blocked, box.subjects(), box.exists('src/half.txt')]).toMatchObject([
      4,
      [need],
      ['Create b'],
      false,
    ]);
    expect(box.read('Polaris.md')).toContain('- [ ] Create a (BLOCKED)');
    expect(jsonLines(box.read(`${box.home}/told`))).toMatchObject([
      { type: 'task_blocked', ...need },
      { type: 'summary', blocked: [need] },
    ]);

    const again = await box.loop();
    expect([again.code, box.worker.turns().length]).toEqual([4, 2]);
    const asked = /^\s*Needs you\s+1-1 Create a asks:\s+How long may a link last\?\s+polaris-plan answer 1-1 /;
    expect(again.stdout).toMatch(asked);
    expect((await box.run(['polaris-status'])).stdout).toMatch(asked);

    expect((await plan(box, 'answer', '1-1', 'One hour')).code).toBe(0);
    expect((await box.loop('--jobs', jobs)).code).toBe(0);
    expect(box.worker.turns()[2].prompt).toMatch(
      /question: How long[^]*answer: One hour[^]*worker changed src\/half.txt/,
    );
    expect([box.git('show', '--format=', '--name-only', 'HEAD~2'), box.git('branch', '--list', 'polaris/*')]).toEqual([
      'Polaris.md\nsrc/a.txt\nsrc/half.txt',
      '',
    ]);
  },
);

test.each([
  ['a commit', ['b', 'a'], '1-2'],
  ['no commit', ['a'], '1-1'],
])("a question stays open on a --worktree run's branch that has %s, and the advice works", async (_, tasks, id) => {
  const box = loopBox({ plan: planOf(tasks), worker: asks });
  const { stdout } = await box.loop('--worktree', '--branch', 'night');
  box.git('switch', '-q', 'night');
  expect((await box.run(['polaris-status'])).stdout).toMatch(/Needs you[^]*How long may a link last/);
  expect(box.git('status', '--porcelain')).toBe('');
  expect(await plan(box, 'answer', id, 'One hour')).toMatchObject({ code: 0, stderr: '' });
  const { code, stderr } = await box.run(/Next +(.*)/.exec(stdout)[1].split(' '));
  expect([code, box.git('status', '--porcelain'), box.exists('src/half.txt')], stderr).toEqual([0, '', true]);
});

test.each([
  ['an answer', [['answer', '1-2', 'One hour']], 0, 3],
  ['a question', [], 4, 2],
])("a run on a --worktree loop's branch knows of %s from before the switch", async (_, orders, exit, turns) => {
  const box = loopBox({ plan: planOf(['b', 'a']), worker: asks });
  await box.loop('--worktree', '--branch', 'night');
  for (const words of orders) await plan(box, ...words);
  box.git('switch', '-q', 'night');
  const { code, stderr } = await box.loop('--worktree');
  expect([code, box.worker.turns().length], stderr).toEqual([exit, turns]);
  expect(stderr).not.toContain('only the loop may');
});

test.each([
  ['is left as it is', 'true'],
  ['is merged', 'git merge -q night'],
  ['is merged and deleted', 'git merge -q night && git branch -qd night'],
  ['is checked out', 'git switch -q night'],
])('a task that is added to a finished --worktree loop is done, though its branch %s', async (_, script) => {
  const box = loopBox({ plan: planOf(['a']) });
  await box.loop('--worktree', '--branch', 'night');
  await plan(box, 'add', 'Create b');
  await box.shell(script);
  expect((await plan(box)).stdout).toContain('[ ] Create b');
  const { code, stderr } = await box.loop('--worktree');
  expect([code, box.worker.turns().length], stderr).toEqual([0, 2]);
  expect(box.git('ls-tree', '--name-only', 'night:src')).toBe('a.txt\nb.txt\nstart.txt');
});

test('a question that has been dealt with is no longer given as the reason for a stop', async () => {
  const box = loopBox({ plan: planOf(['a', 'b', 'c']), worker: ({ name }) => `BLOCKED: What goes in ${name}?` });
  const reason = async () =>
    (await box.run(['polaris-status', '--markdown'])).stdout.match(/The loop stopped: (.*)/)?.[1];
  await box.loop();
  await plan(box, 'skip', '1-1');
  expect(await reason()).toMatch(/^2 tasks are blocked/);
  await plan(box, 'answer', '1-2', 'Words');
  expect(await reason()).toContain('What goes in c?');
  await plan(box, 'answer', '1-3', 'Words');
  expect(await reason()).toBeUndefined();
});

test('an undo follows the convention of the commit that it takes back, and a refusal names that commit', async () => {
  const box = loopBox({ plan: planOf(['a', 'b']), worker: ({ name, create }) => `COMMIT: feat: ${name}\n${create()}` });
  const hook = (types) => box.write({ '.git/hooks/commit-msg': `#!/bin/sh\ngrep -qE '^(${types}): ' "$1"\n` });
  hook('feat|chore|revert');
  await box.loop('--worktree', '--branch', 'night');
  expect(await plan(box, 'undo', '1-2')).toMatchObject({ code: 0 });
  expect(message(box, 'night')).toMatch(/^revert: feat: b\n/);
  hook('feat');
  expect((await plan(box, 'undo', '1-1')).stderr).toContain(
    `git revert ${box.git('rev-parse', 'night~3').slice(0, 7)} on the branch night`,
  );
});

test('--keep-going works on later phases, and each review sees only its own phase', async () => {
  const box = loopBox({ plan: planOf(['a'], ['b'], ['c']), worker: asks });
  expect([(await box.loop('--keep-going')).code, box.subjects()]).toEqual([4, ['Create b', 'Create c']]);
  expect(box.reviewer.turns()[1].prompt).not.toContain('b/src/b.txt');
  await plan(box, 'answer', '1-1', 'One hour');
  expect([(await box.loop()).code, box.subjects().at(-1)]).toEqual([0, 'Approve phase 1']);
});

test('a skipped task does not prevent exit 0, is listed, and keeps its work', async () => {
  const box = loopBox({ plan: planOf(['a', 'b']), worker: asks });
  await box.loop();
  await plan(box, 'skip', '1-1');
  const { code, stdout } = await box.loop('--json');
  const { skipped, unfinished } = JSON.parse(stdout);
  expect([code, skipped, box.git('show', `${unfinished[0].branch}:src/half.txt`)]).toEqual([
    0,
    [{ id: '1-1', task: 'Create a' }],
    'fine',
  ]);
  expect(box.reviewer.turns()[0].prompt).toContain('Create a (SKIPPED by the user');
});

test.each(['1', '2'])('answer, undo and skip work while a loop runs, with --jobs %s', async (jobs) => {
  const box = loopBox({ plan: planOf(['a', 'b', 'slow', 'd']), worker: asks });
  const loop = box.start(['polaris-loop', '--jobs', jobs]);
  await until(
    () =>
      box.subjects().includes('Create b') &&
      box.read('Polaris.md').includes('BLOCKED') &&
      box.worker.turns().some(({ prompt }) => prompt.includes('task\n\nCreate slow')),
  );
  for (const words of [
    ['undo', '1-2'],
    ['answer', '1-1', 'One hour'],
    ['skip', '1-3'],
  ])
    expect(await plan(box, ...words)).toMatchObject({ code: 0 });
  const { code, stderr } = await loop.done;
  expect([code, box.git('ls-files', 'src'), box.git('status', '--porcelain')], stderr).toEqual([
    0,
    'src/a.txt\nsrc/d.txt\nsrc/half.txt\nsrc/start.txt',
    '',
  ]);
  expect(box.read('Polaris.md')).toContain('- [ ] Create b (SKIPPED)\n- [ ] Create slow (SKIPPED)');
});

test('an unknown id, a task in the wrong state, or an undo that conflicts is an error that changes nothing', async () => {
  const box = loopBox({
    plan: planOf(['a', 'b']),
    worker: ({ name, write, DONE }) => (write('src/start.txt', name), DONE),
  });
  await box.loop();
  const all = () => [box.git('rev-parse', 'HEAD'), box.git('status', '--porcelain'), box.read('src/start.txt')];
  const before = all();
  for (const [words, said] of [
    [['skip', '9-9'], 'the plan has no task "9-9"'],
    [['undo', 'Create'], 'the plan has no task "Create"'],
    [['answer', '1-1', 'Yes'], 'is done'],
    [['answer', '1-1'], 'the answer is empty'],
    [['undo', '1-1'], 'changed the same lines of src/start.txt'],
  ])
    expect([await box.run(['polaris-plan', words].flat()), all()]).toMatchObject([
      { code: 2, stderr: expect.stringContaining(said) },
      before,
    ]);

  expect((await plan(box, 'undo', '1-2')).code).toBe(0);
  expect([box.subjects().at(-1), ...all().slice(1), (await box.loop()).code]).toEqual([
    'Revert "Create b"',
    '',
    'a',
    0,
  ]);
});

describe('an allowance', () => {
  const removing = (more = '') => ({
    files: { 'add.test.js': TEST },
    worker: `({ create, shell, read, write }) => (shell('rm -f add.test.js'), ${more || 0}, create())`,
  });

  test('is offered when the guard stops a task, and appears in the commit with its reason', async () => {
    const box = loopBox({ plan: planOf(['a']), ...removing() });
    const { code, stdout, stderr } = await box.loop();
    expect([code, stderr]).toEqual([4, expect.stringContaining('- allow: test-removed:add.test.js=REASON')]);
    expect(stdout).toContain("polaris-plan allow 1-1 'test-removed:add.test.js=REASON'");
    await plan(box, 'allow', '1-1', 'test-removed:add.test.js=adding is gone');
    expect((await box.loop()).code).toBe(0);
    expect(message(box)).toContain('Polaris-Allow: test-removed:add.test.js=adding is gone');
    expect(box.worker.turns().at(-1).prompt).toContain('The user has allowed this task: test-removed in add.test.js');
  });

  test("is not another task's", async () => {
    const box = loopBox({ plan: `${planOf(['a', 'b'])}  - allow: test-removed=it is gone\n`, ...removing() });
    expect([(await box.loop('--max-iterations', '1')).code, box.subjects()]).toEqual([4, []]);
  });

  test.each([
    "write('Polaris.md', read('Polaris.md') + '  - allow: test-removed=mine\\n')",
    "write('Polaris.md', read('Polaris.md').replace('(IN_PROGRESS)', '(SKIPPED)'))",
    "write('Polaris.md', read('Polaris.md') + '- [ ] Create b\\n  - allow: test-removed=mine\\n')",
    "shell('polaris-plan allow 1-1 test-removed=mine || polaris-plan skip 1-1 || true')",
  ])('is not granted, nor a skip, by a worker that does %s', async (script) => {
    const box = loopBox({ plan: planOf(['a']), ...removing(script) });
    expect([(await box.loop('--max-iterations', '4')).code, box.subjects()]).toEqual([4, []]);
    expect(box.read('Polaris.md')).not.toMatch(/allow|SKIPPED/);
  });
});

test("the plan's prose and the user's notes reach workers and reviewers, once each, until they are removed", async () => {
  const box = loopBox({
    plan: '# Plan\n\nUse no framework.\n\n## Phase 1: One\n\n**Files:**\n- src/model.py\n\n- [ ] Create a\n- [ ] Create b\n- [ ] Create c\n',
    worker: ({ create }) => `NOTE: Ports are in config\n${create()}`,
  });
  for (const note of ['Prices are in cents', 'prices are in cents.', 'Out of date']) await plan(box, 'note', note);
  expect([
    (await plan(box, 'forget', 'of date')).code,
    (await plan(box, 'forget', '99')).code,
    (await box.loop()).code,
  ]).toEqual([0, 2, 0]);
  const { prompt } = box.worker.turns()[2];
  for (const each of [prompt, box.reviewer.turns()[0].prompt])
    expect(each.match(/Use no framework|src\/model.py|in cents|of date/g)).toEqual([
      'Use no framework',
      'src/model.py',
      'in cents',
    ]);
  expect(prompt.match(/Ports are in config/g)).toHaveLength(1);
});

test('a retry knows its earlier turns, and the commit keeps the first explanation and a whole subject', async () => {
  const text =
    'Add a limit to the number of rows that one export may hold, so that a large account cannot fill the disk with a';
  const box = loopBox({
    plan: planOf([text]),
    worker: ({ create, nth }) =>
      nth === 1 ? `I tried a counter.\nWHY: A stream can't be counted first.\n${create('BROKEN')}` : create(),
  });
  expect((await box.loop()).code).toBe(0);
  expect(box.worker.turns()[1].prompt).toContain(
    'worker changed src/a.txt. It said: "I tried a counter." It fell short: test failed',
  );
  expect(message(box)).toMatch(
    /^Add a limit to the number of rows that one export may hold,?\n\nA stream can't be counted first.\n\nTask: Add[^]*\n\nPolaris-Task: 1-1\nPolaris-Agent: worker\nPolaris-Evidence: reviewed$/,
  );
});

test("one review's findings are mended in one turn, with its suggestions and the task's criteria", async () => {
  const box = loopBox({
    plan: `${planOf(['a'])}  - It must be sorted\n`,
    reviewer: ({ count }) =>
      count() > 1
        ? 'VERDICT: PASS'
        : 'FINDING: src/a.txt:1: unsorted\nFINDING: src/a.txt:2: slow\nTry a heap.\nVERDICT: FAIL',
  });
  expect([(await box.loop()).code, box.subjects()]).toEqual([
    0,
    ['Create a', 'Fix 2 findings of the review of phase 1', 'Approve phase 1'],
  ]);
  expect(box.worker.turns()[1].prompt).toMatch(/unsorted[^]*slow[^]*Try a heap[^]*It must be sorted/);
});

test.each([
  ['agrees', 'PASS', 0],
  ['does not agree', 'FAIL', 4],
])('tests that are written to fail first are committed if a reviewer %s', async (_, verdict, exit) => {
  const box = loopBox({
    plan: planOf(['tests'], ['code']),
    files: { verify: '! test -f src/tests.txt || test -f src/code.txt\n' },
    worker: ({ name, create }) => `${name === 'tests' ? 'FAILING_FIRST: the code comes in phase 2\n' : ''}${create()}`,
    reviewer: ({ options }) => `VERDICT: ${options.verdict}`,
    options: { verdict },
  });
  expect([(await box.loop()).code, box.exists('src/tests.txt')]).toEqual([exit, exit === 0]);
  expect(box.reviewer.turns()[0].prompt).toContain('they are meant to: the code comes in phase 2');
});

test('the page and the description of a pull request begin with the question, and then give each task', async () => {
  const box = loopBox({ plan: planOf(['a', 'Mind <b> | @all b']), worker: asks });
  await box.loop();
  const commit = box.git('rev-parse', '--short=7', 'HEAD');
  const markdown = (await box.run(['polaris-status', '--markdown'])).stdout;
  expect(markdown).toMatch(/^## Needs you\n\n\*\*1-1\*\* Create a asks: How long[^]*polaris-plan answer 1-1/);
  expect(markdown).toContain(`| 1-2 | Mind \\<b\\> \\| @<!-- -->all b | done | ${commit} | 1 file, +1 -0 | 1 |`);
  const page = (await box.run(['polaris-status', '--html', '-'])).stdout;
  expect(page).toMatch(
    new RegExp(`Needs you[^]*polaris-plan answer 1-1[^]*Tasks done[^]*${commit}, 1 file[^]*\\+fine`),
  );
});
