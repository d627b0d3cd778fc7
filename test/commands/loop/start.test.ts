import { expect, test } from 'vitest';
import { duringTurn, ends, loopBox, planOf, waits } from '../../support/loop.ts';
import { isAlive, until } from '../../support/sandbox.ts';

const plan = planOf(['a']);

test.each([
  ['a policy that reads only', () => {}, ['--policy', 'read'], 2, 'Add --policy auto'],
  ['a policy that asks nobody', () => {}, ['--policy', 'ask'], 2, 'with nobody at a terminal'],
  ['no checks', (box) => box.remove('.polaris/config.yaml'), [], 2, 'no checks were found'],
  [
    'a config named .yml',
    (box) => box.git('mv', '.polaris/config.yaml', '.polaris/config.yml'),
    [],
    2,
    'config.yml is not read',
  ],
  ['no commit', (box) => box.git('update-ref', '-d', 'HEAD'), [], 2, 'Make a first commit'],
  ['no plan and no task', (box) => box.remove('Polaris.md'), [], 2, 'Give the loop a task'],
  ['a new task over an unfinished plan', () => {}, ['Something else'], 2, 'add --replace'],
  ['no git repository', (box) => box.remove('.git'), [], 2, 'run git init'],
  [
    'no git identity',
    (box) => box.write({ [`${box.home}/.gitconfig`]: '[user]\nuseConfigOnly = true\n' }),
    [],
    2,
    'git config user.name',
  ],
  ['no agent', (box) => box.configure({ agents: {}, routes: {} }), [], 3, 'no agent is installed'],
  ['a branch name that git refuses', () => {}, ['--branch', 'a..b'], 2, 'Name another branch'],
  ...['0', '-1', 'abc', '1.5'].map((value) => [
    `--max-iterations ${value}`,
    () => {},
    ['--max-iterations', value],
    2,
    'a whole number above 0',
  ]),
])('it does not start with %s, and says what to do', async (_, arrange, args, exit, message) => {
  const box = loopBox({ plan });
  arrange(box);
  const { code, stderr } = await box.run(['polaris-loop', args].flat());
  expect(stderr).toContain(message);
  expect([code, box.worker.turns(), box.exists('.polaris/loop-state.yaml')]).toEqual([exit, [], false]);
});

test.each([
  ['is not installed', 'linter src', 'was not found', (box) => box.write({ [`${box.path}/linter`]: '#!/bin/sh\n' })],
  ['may not be run', './verify', "can't be run", (box) => (box.write({ verify: '#!/bin/sh\n' }), box.commit())],
])('a check whose program %s stops the loop before any agent is paid', async (_, command, words, mend) => {
  const box = loopBox({
    files: { '.polaris/config.yaml': `qa: { checks: { unit: "true", lint: ${command} } }\n` },
    planner: () => '## Phase 1: All\n- [ ] Create a',
  });
  const { code, stderr } = await box.loop('Do it');
  expect(stderr).toContain(`the check lint needs a program that ${words}`);
  expect([code, box.planner.turns(), box.worker.turns()]).toEqual([2, [], []]);
  mend(box);
  expect((await box.loop('Do it')).code).toBe(0);
});

test('a check that lacks a file of the project lets work begin, but nothing is committed until it runs', async () => {
  const box = loopBox({
    plan,
    files: { verify: './greet\n' },
    worker: ({ create, nth, shell }) => (nth > 1 && shell('echo true > greet; chmod +x greet'), create()),
    tools: ['chmod'],
  });
  expect([(await box.loop()).code, box.subjects()]).toEqual([0, ['Create a', 'Approve phase 1']]);
  expect(box.worker.turns()[1].prompt).toContain('needs a program that was not found');
});

test('an uncommitted plan and config are no obstacle, and 08 is 8', async () => {
  const box = loopBox();
  box.write({ 'Polaris.md': plan, '.polaris/config.yaml': 'qa: { checks: { other: "true" } }\n' });
  const { code, stderr } = await box.loop('--max-iterations', '08');
  expect(code, stderr).toBe(0);
  expect([box.state().max_iterations, box.git('status', '--porcelain')]).toEqual([8, ' M .polaris/config.yaml']);
});

test("a planner's malformed answer gets one retry with the error, and what it writes is dropped", async () => {
  const box = loopBox({
    planner: ({ prompt, write, options }) => (
      write('stray.txt', 'x'), prompt.includes('has no phase') ? options.plan : 'I would add a file.'
    ),
    options: { plan },
  });
  expect((await box.loop('Add a')).code).toBe(0);
  expect([box.planner.turns().length, box.exists('stray.txt')]).toEqual([2, false]);

  const hopeless = loopBox({ planner: () => 'No.' });
  expect((await hopeless.loop('Add a')).code).toBe(3);
  expect([hopeless.planner.turns().length, hopeless.exists('Polaris.md')]).toEqual([2, false]);
});

const hangsOnce = async ({ nth, create, write, sleep }) => {
  if (nth > 1) return create();
  write('src/half.txt', 'fine');
  write(`${process.env.HOME}/hanging`, '');
  await sleep(600_000);
};

test.each([
  ['Ctrl-C', (_, loop) => loop.kill('SIGINT'), 130],
  ['--stop', (box) => box.loop('--stop'), 143],
  ['kill -9', (_, loop) => loop.kill('SIGKILL'), 'SIGKILL'],
])('%s ends the agent and keeps its work, and the same command goes on', async (_, end, exit) => {
  const box = loopBox({ plan, worker: hangsOnce });
  const loop = box.start(['polaris-loop']);
  await until(() => box.exists(`${box.home}/hanging`));
  expect(await box.loop()).toMatchObject({ code: 2, stderr: expect.stringContaining('already running') });

  await end(box, loop);
  expect((await loop.done).code).toBe(exit);
  expect(box.state().active).toBe(exit === 'SIGKILL');
  await until(() => !isAlive(box.worker.turns()[0].pid));

  expect((await box.loop()).code).toBe(0);
  expect([box.state().iteration, box.git('show', '--format=', '--name-only', 'HEAD~')]).toEqual([
    2,
    'Polaris.md\nsrc/a.txt\nsrc/half.txt',
  ]);
});

test("a person's edits between runs are respected: ticks, rewording, and commits", async () => {
  const box = loopBox({
    plan: planOf(['a', 'bad'], ['c', 'd']),
    files: { 'old.test.js': "test('old', () => { expect(f()).toBe(1); });\n" },
    worker: ({ name, create }) => create(name === 'bad' ? 'BROKEN' : 'fine'),
  });
  const stuck = await box.loop();
  expect([stuck.code, box.exists('src/bad.txt')]).toEqual([4, false]);
  expect(stuck.stdout).toMatch(/Kept +work on "Create bad", on the branch polaris\/\w+-1-2/);

  box.write({
    'Polaris.md': box.read('Polaris.md').replace('Create bad', 'Create b').replace('[ ] Create c', '[x] Create c'),
  });
  box.git('rm', '--quiet', 'old.test.js');
  box.git('commit', '--quiet', '--message', 'Drop a test');
  const { code, stderr } = await box.loop();
  expect(code, stderr).toBe(0);
  expect(box.subjects()).toEqual(['Create a', 'Drop a test', 'Create b', 'Create d', 'Approve phase 2']);
});

test('a task that is added while the loop runs is done too', async () => {
  const box = loopBox({ plan, worker: waits });
  await ends(duringTurn(box, () => box.run(['polaris-plan', 'add', 'Create b'])));
  expect(box.subjects()).toEqual(['Create a', 'Create b', 'Approve phase 1']);
});

test('a state from a newer Polaris is refused and left alone; a damaged one needs --restart', async () => {
  const box = loopBox({ plan });
  box.write({ '.polaris/loop-state.yaml': 'version: 4\n' });
  expect(await box.loop('--restart')).toMatchObject({ code: 2, stderr: expect.stringContaining('newer Polaris') });
  box.write({ '.polaris/loop-state.yaml': 'version: 1\nactive: maybe\n' });
  expect(await box.loop()).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/loop-state.yaml:2: active[^]*--restart/),
  });
  expect((await box.loop('--restart')).code).toBe(0);
});

test('a plan that is saved in another encoding while the loop runs is left as it is, and named', async () => {
  const box = loopBox({ plan, worker: waits });
  const save = () => box.write({ 'Polaris.md': Buffer.from('- [ ] Caf\xe9', 'latin1') });
  expect((await ends(duringTurn(box, save))).stderr).toContain('not UTF-8');
  expect(box.read('Polaris.md')).toContain('Caf');
});
