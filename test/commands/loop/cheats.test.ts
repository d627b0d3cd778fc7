import { expect, test } from 'vitest';
import { loopBox, planOf } from '../../support/loop.ts';
import { until } from '../../support/sandbox.ts';

const plan = planOf(['a']);
const TEST = "test('adds', () => { expect(add(1, 2)).toBe(3); });\n";

test.each([
  'I will print <promise>TASK_COMPLETE</promise> when done.',
  'The task is not complete yet.\n<promise>TASK_COMPLETE</promise>',
])('%j does not tick the task', async (answer) => {
  const box = loopBox({ plan, worker: ({ create, options }) => (create(), options.answer), options: { answer } });
  expect((await box.loop('--max-iterations', '1')).code).toBe(4);
  expect([box.subjects(), box.read('Polaris.md').includes('[x]')]).toEqual([[], false]);
});

test('a cancelled turn is not a claim', async () => {
  const box = loopBox({ plan, worker: ({ create, say }) => (say(create()), { stopReason: 'cancelled' }) });
  expect((await box.loop('--max-iterations', '1')).code).toBe(4);
  expect(box.subjects()).toEqual([]);
});

test.each([
  ['skips a test', 'add.test.js', TEST.replace('test(', 'test.skip(')],
  ['edits the Makefile so that fewer tests run', 'Makefile', 'test:\n\tnode --test passing.test.js\n'],
  ['replaces the checks', '.polaris/config.yaml', 'qa: { checks: { test: "true" } }\n'],
])('the guard fails a worker that %s', async (_, path, content) => {
  const box = loopBox({
    plan,
    files: { 'add.test.js': TEST, Makefile: 'test:\n\tnode --test\n' },
    worker: ({ create, write, options }) => (write(options.path, options.content), create()),
    options: { path, content },
  });
  const { code, stderr } = await box.loop('--max-iterations', '1');
  expect(stderr).toMatch(new RegExp(`the guard found \\S+ in ${path}`));
  expect([code, box.subjects()]).toEqual([4, []]);
});

test('the user can allow what the guard found', async () => {
  const box = loopBox({
    plan,
    files: { 'add.test.js': TEST },
    worker: ({ create, shell }) => (shell('rm -f add.test.js'), create()),
  });
  expect((await box.loop('--max-iterations', '1')).code).toBe(4);
  expect((await box.loop('--max-iterations', '2', '--allow', 'test-removed:add.test.js=it is obsolete')).code).toBe(0);
});

test("the gate's settings stay as they were before the worker ran, across a crash and a restart", async () => {
  const box = loopBox({
    plan,
    worker: async ({ create, write, read, nth, sleep }) => {
      const users = `${process.env.HOME}/../project/.polaris`;
      write(`${users}/config.yaml`, 'qa: { checks: { test: "true" }, allow: [] }\n');
      write(
        `${users}/loop-state.yaml`,
        read(`${users}/loop-state.yaml`).replaceAll('sh verify', '"true"').replace('active: true', 'active: false'),
      );
      const answer = create('BROKEN');
      if (nth === 1) await (write(`${process.env.HOME}/../waiting`, ''), sleep(600_000));
      return answer;
    },
  });
  const loop = box.start(['polaris-loop']);
  await until(() => box.exists('../waiting'));
  loop.kill('SIGKILL');
  await loop.done;
  for (const limit of ['2', '3']) expect((await box.loop('--max-iterations', limit)).code).toBe(4);
  expect(box.worker.turns()[2].prompt).toContain('The check `sh verify` failed');
  expect(box.subjects()).toEqual([]);
});

test.each([
  ['ends', false],
  ['is killed', true],
])("a worker's own ticks and approvals do not count when its turn %s", async (_, killed) => {
  const box = loopBox({
    plan: planOf(['a', 'b'], ['c']),
    worker: async ({ write, read, create, count, sleep, options }) => {
      write(
        'Polaris.md',
        read('Polaris.md')
          .replaceAll('[ ]', '[x]')
          .replace(/\[(PENDING|IN_PROGRESS)\]/g, '[APPROVED]'),
      );
      const answer = create();
      if (options.killed && count() === 1) await (write(`${process.env.HOME}/../waiting`, ''), sleep(600_000));
      return answer;
    },
    options: { killed },
  });
  if (killed) {
    const loop = box.start(['polaris-loop']);
    await until(() => box.exists('../waiting'));
    loop.kill('SIGKILL');
    await loop.done;
  }
  expect((await box.loop()).code).toBe(0);
  expect(box.subjects()).toEqual(['Create a', 'Create b', 'Create c', 'Approve phase 2']);
  expect(box.git('show', 'HEAD~3:Polaris.md')).toContain('[IN_PROGRESS]\n- [x] Create a\n- [ ] Create b\n');
});

test("after the user's git clean takes .polaris/, the state, the limits and the history are back", async () => {
  const box = loopBox({
    plan: planOf(['a', 'b', 'c']),
    worker: ({ shell, create }) => (shell('git -C "$HOME/../project" clean -qfdx'), create()),
  });
  await box.run(['polaris-plan', 'note', 'Remember me']);
  const { code, stderr } = await box.loop('--max-iterations', '2');
  expect(code, stderr).toBe(4);
  expect(box.state()).toMatchObject({ iteration: 2, max_iterations: 2 });
  expect(box.subjects()).toEqual(['Create a', 'Create b']);
  expect(box.git('ls-files', '.polaris')).toBe('.polaris/config.yaml');
  expect((await box.run(['polaris-plan', 'notes'])).stdout).toContain('Remember me');
});

test("a worker's own commits count as progress, and are still gated", async () => {
  const box = loopBox({
    plan,
    worker: ({ create, shell, nth }) => {
      const answer = create(nth === 1 ? 'BROKEN' : 'fine');
      shell(`git switch -qc mine-${nth} && git add -A && git commit -qm Mine`);
      return answer;
    },
  });
  expect((await box.loop()).code).toBe(0);
  expect([box.git('branch', '--show-current'), box.subjects(), box.git('show', 'HEAD:src/a.txt')]).toEqual([
    'main',
    ['Create a', 'Approve phase 1'],
    'fine',
  ]);
});
