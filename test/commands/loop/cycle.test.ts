import { expect, test } from 'vitest';
import { loopBox, planOf } from '../../support/loop.ts';
import { jsonLines } from '../../support/sandbox.ts';

test('a sentence becomes a two-phase plan, one commit a task, and an approval of each phase', async () => {
  const plan = planOf(['a', 'b'], ['c']);
  const box = loopBox({
    planner: ({ options }) => `Here it is:\n\`\`\`markdown\n${options.plan}\`\`\`\nGood luck.`,
    options: { plan },
  });
  const { code, stdout, stderr } = await box.loop('Make three files');

  expect(code, stderr).toBe(0);
  expect(box.subjects()).toEqual(['Create a', 'Create b', 'Create c', 'Approve phase 2']);
  expect(box.git('log', '-1', '--format=%(trailers)', 'HEAD~')).toContain('Polaris-Approved: phase 1, by reviewer');
  expect(box.read('Polaris.md')).toBe(plan.replaceAll('[ ]', '[x]').replaceAll('PENDING', 'APPROVED'));
  expect(box.git('status', '--porcelain')).toBe('');
  expect(stdout).toContain('Finished: 2 of 2 phases approved, 3 of 3 tasks done');
  expect(stdout).toMatch(/Agents +planner \(1 turn\), worker \(3 turns\), reviewer \(5 turns\)/);
  expect(stdout).toMatch(/Next +git log --stat [0-9a-f]{7}\.\./);
  expect(box.state()).toMatchObject({
    active: false,
    iteration: 3,
    max_iterations: 50,
    task: 'Make three files',
    completion_promise: 'TASK_COMPLETE',
    polaris: {
      last_reindex_iteration: 3,
      tool_usage: {},
      delegation_history: [{ model: 'worker', task: 'Create a', iteration: 1 }, {}, {}],
    },
  });
  expect(box.read(`.polaris/transcripts/${box.state().id}/002-work.md`)).toMatch(
    /Create a[^]*Answer from worker\n\n<promise>/,
  );
  const [first, second] = box.reviewer.turns().map(({ prompt }) => prompt);
  expect(first).toMatch(/Phase 1: Part 1\n- Create a\n- Create b\n\nThis phase is one step/);
  expect(second).toMatch(
    /the plan as a whole[^]*Make three files[^]*- Create a[^]*- Create c[^]*b\/src\/a.txt[^]*b\/src\/c.txt/,
  );

  expect((await box.loop('Make three files')).code).toBe(0);
  expect([box.planner.turns().length, box.worker.turns().length]).toEqual([1, 3]);
});

test('a promise that is followed by a sign-off counts', async () => {
  const box = loopBox({ plan: planOf(['a']), worker: ({ create }) => `Done.\n\n${create()}\n\nAnything else?` });
  expect([(await box.loop()).code, box.worker.turns().length]).toEqual([0, 1]);
});

test('a false claim is caught, and mended from the feedback', async () => {
  const box = loopBox({
    plan: planOf(['a']),
    worker: ({ create, feedback }) => create(feedback.includes('src/a.txt:BROKEN') ? 'fine' : 'BROKEN'),
  });
  const { code, stderr } = await box.loop();
  expect(code, stderr).toBe(0);
  expect(stderr).toContain('✗ test failed with exit code 1');
  expect(box.git('log', '-p')).not.toContain('+BROKEN');
  expect(box.subjects()).toEqual(['Create a', 'Approve phase 1']);
  const { scores } = JSON.parse((await box.run(['polaris-route', '--json', 'Create a'])).stdout);
  expect(scores.worker).not.toBe(scores.reviewer);
});

test('a worker that only claims is never approved, though the checks pass', async () => {
  const box = loopBox({ plan: `${planOf(['a'])}  - check: \`true\`\n`, worker: ({ DONE }) => DONE });
  const { code, stderr } = await box.loop();
  expect([code, box.subjects(), box.reviewer.turns()]).toEqual([4, [], []]);
  expect(stderr).toContain('stuck on "Create a": worker made no progress');
  expect(box.worker.turns()).toHaveLength(2);
});

test('a failed review reopens the phase with its findings as tasks', async () => {
  const box = loopBox({
    plan: planOf(['a']),
    reviewer: ({ exists }) =>
      exists('src/b.txt') ? 'VERDICT: PASS' : 'FINDING: src/a.txt:1: it lacks b\nVERDICT: FAIL',
  });
  const { code, stderr } = await box.loop();
  expect(code, stderr).toBe(0);
  expect(box.subjects()).toEqual(['Create a', 'Fix src/a.txt:1: it lacks b', 'Approve phase 1']);
  expect(box.read('Polaris.md')).toContain('[APPROVED]\n- [x] Create a\n- [x] Fix src/a.txt:1: it lacks b\n');
});

test.each([
  ['PARTIAL', 'Unsure.\n- check: `touch ran`\nVERDICT: PARTIAL', 4],
  ['no verdict', 'Looks fine to me.', 3],
  ['the same finding again', 'FINDING: src/a.txt:1: wrong\nVERDICT: FAIL', 4],
])('a review that ends with %s approves nothing, and the loop gives up early', async (_, answer, exit) => {
  const box = loopBox({
    plan: planOf(['a']),
    worker: ({ write, count, DONE }) => (write(`src/${count()}.txt`, 'fine'), DONE),
    reviewer: ({ options }) => options.answer,
    options: { answer },
  });
  expect((await box.loop()).code).toBe(exit);
  expect(box.read('Polaris.md')).not.toContain('[APPROVED]');
  expect(box.worker.turns().length).toBeLessThanOrEqual(3);
  expect(box.git('log', '--all', '--format=', '--name-only')).not.toContain('ran');
});

test("a task's own check must pass too", async () => {
  const box = loopBox({
    plan: `${planOf(['a'])}  - check: \`grep -q polished src/a.txt\`\n`,
    worker: ({ create, nth }) => create(nth > 1 ? 'polished' : 'rough'),
  });
  expect((await box.loop()).code).toBe(0);
  expect(box.worker.turns()[1].prompt).toContain('The check `grep -q polished src/a.txt` failed');
});

test('a task that needs no change is ticked only on evidence: its own check, or a reviewer', async () => {
  const box = loopBox({
    plan: `${planOf(['a', 'b'])}  - check: \`test -f src/a.txt\`\n- [ ] Create c\n`,
    worker: ({ name, create, DONE }) =>
      ({ a: () => create(), b: () => DONE, c: () => `NO_CHANGE: a covers it\n${DONE}` })[name](),
    reviewsTasks: true,
    reviewer: ({ prompt, count }) =>
      prompt.includes('says: a covers it') && count() === 1
        ? 'FINDING: src/a.txt:1: look again\nVERDICT: FAIL'
        : 'VERDICT: PASS',
  });
  expect((await box.loop()).code).toBe(0);
  expect(box.worker.turns()[3].prompt).toContain('look again');
});

test('where checks fail at the start, tasks go on, but the last phase needs them to pass', async () => {
  const box = loopBox({
    plan: planOf(['a'], ['b']),
    files: { 'src/start.txt': 'BROKEN\n' },
    worker: ({ task, create, write, DONE }) =>
      task.startsWith('Make the check') ? (write('src/start.txt', 'fine'), DONE) : create(),
  });
  const { code, stderr } = await box.loop();
  expect(code, stderr).toBe(0);
  expect(stderr).toContain('Already failing before any work: test failed with exit code 1');
  expect(box.subjects()).toEqual(['Create a', 'Create b', 'Make the check test pass', 'Approve phase 2']);
});

test.each([
  ['are not run again on the files that have just passed them', '', 3],
  ["are run again if an earlier task's own check has not seen the last task's work", '  - check: `true`\n', 4],
])("at a phase's end the checks %s", async (_, ownCheck, runs) => {
  const box = loopBox({
    plan: `${planOf(['a'])}${ownCheck}- [ ] Create b\n`,
    files: { verify: 'printf . >> "$HOME/../runs"\n' },
  });
  expect([(await box.loop()).code, box.read('../runs').length]).toEqual([0, runs]);
});

test('a run says only once that it has no embedding model', async () => {
  const box = loopBox({ plan: planOf(['a', 'b', 'c']), config: { embeddings: '/no/such/model' } });
  const { code, stderr } = await box.loop();
  expect([code, stderr.match(/keywords only/g)?.length], stderr).toEqual([0, 1]);
});

test('a prompt holds the task, the plan, the code that was found and earlier notes', async () => {
  const box = loopBox({
    plan: planOf(['a', 'Extend exportReport b']),
    files: { 'lib/report.js': 'export function exportReport() { return render(); }\nfunction render() {}\n' },
    worker: ({ create }) => `NOTE: ports are in config\n${create()}`,
  });
  await box.run(['polaris-plan', 'note', 'Keep the old client']);
  await box.loop();
  const { prompt } = box.worker.turns()[1];
  for (const part of [
    '- [x] Create a',
    '- Keep the old client',
    '- ports are in config',
    'lib/report.js:1',
    'render()',
  ])
    expect(prompt).toContain(part);
});

test("the user's hooks run, and a rejection is feedback", async () => {
  const box = loopBox({
    plan: planOf(['a']),
    worker: ({ create, feedback }) => `${feedback.includes('use feat:') ? 'COMMIT: feat: add a\n' : ''}${create()}`,
  });
  box.write({
    '.git/hooks/commit-msg': '#!/bin/sh\ngrep -qE "^(feat|chore): " "$1" || { echo "use feat:"; exit 7; }\n',
  });
  expect((await box.loop()).code).toBe(0);
  expect(box.subjects()).toEqual(['feat: add a', 'chore: approve phase 1']);
});

test('what the checks leave behind is not work, even when a worker runs them', async () => {
  const box = loopBox({
    plan: planOf(['a', 'b']),
    files: { verify: 'echo ran >> coverage.out\n' },
    worker: ({ create, shell, nth, DONE }) => (shell('sh verify'), nth === 1 ? DONE : create()),
  });
  const { code, stderr } = await box.loop();
  expect([code, box.git('status', '--short'), box.git('ls-files', 'coverage.out')]).toEqual([0, '', '']);
  expect(stderr).toContain('changed nothing');
});

test("a worker's caches and dependencies stay out of its commit, but files that only look like them do not", async () => {
  const litter = ['src/__pycache__/a.pyc', 'node_modules/a/i.js', 'coverage/lcov.info', 'env/pyvenv.cfg', 'env/lib/a'];
  const work = ['src/coverage/plan.js', 'src/target/aim.js', 'test/fixtures/__pycache__/a.pyc'];
  const box = loopBox({
    plan: planOf(['a']),
    files: { 'package.json': '{}' },
    worker: ({ write, options, DONE }) => (options.paths.forEach((path) => write(path, 'x')), DONE),
    options: { paths: [...litter, ...work] },
  });
  expect((await box.loop()).code).toBe(0);
  expect(box.git('show', '--format=', '--name-only', 'HEAD~').split('\n')).toEqual(['Polaris.md', ...work]);
  expect([box.git('status', '--short'), litter.some((path) => box.exists(path))]).toEqual(['', false]);
});

test('the promise, the branch and the agent can be chosen, and --events tells all as JSON', async () => {
  const box = loopBox({
    plan: planOf(['Create "$(touch x)" \x1b[2J a']),
    worker: ({ create }) => (create(), '<promise>ALL GOOD</promise>'),
  });
  const { code, stdout } = await box.loop(
    '--promise',
    'ALL GOOD',
    '--branch',
    'night',
    '--agent',
    'worker',
    '--events',
  );
  const events = jsonLines(stdout);
  expect([code, box.git('branch', '--show-current'), box.git('rev-list', '--count', 'main')]).toEqual([
    0,
    'night',
    '1',
  ]);
  expect(box.subjects()[0]).toBe('Create "$(touch x)" a');
  expect(events.map(({ type }) => type)).toEqual(
    expect.arrayContaining(['started', 'turn_started', 'activity', 'task_done', 'phase_approved']),
  );
  expect(events.at(-1)).toMatchObject({
    type: 'summary',
    finished: true,
    commits: 1,
    tokens_estimated: true,
    cost_usd: null,
  });
});

test('--dry-run shows prompts and routes, and calls and changes nothing', async () => {
  const box = loopBox({ plan: planOf(['a']), files: { verify: 'touch ran\n' } });
  const calls = jsonLines((await box.loop('--dry-run', '--json')).stdout);
  expect(calls).toMatchObject([
    { stage: 'work', agent: 'worker', prompt: expect.stringContaining('Create a') },
    { stage: 'review', agent: 'reviewer' },
  ]);
  expect((await box.loop('--dry-run', '--replace', 'Something new')).stdout).toMatch(
    /── plan: Something new\n── goes to worker/,
  );
  expect([box.worker.turns(), box.git('status', '--porcelain'), box.exists('.polaris/loop-state.yaml')]).toEqual([
    [],
    '',
    false,
  ]);
});

test('a repository with no commits gets its first', async () => {
  const box = loopBox({
    git: false,
    plan: planOf(['a']),
    files: { '.polaris/config.yaml': 'qa: { checks: { test: "true" } }\n' },
  });
  box.remove('src');
  box.remove('verify');
  box.git('init', '--quiet');
  expect((await box.loop()).code).toBe(0);
  expect(box.subjects()).toEqual(['Create a', 'Approve phase 1']);
});
