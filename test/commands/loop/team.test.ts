import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loopBox, planOf } from '../../support/loop.ts';
import { until } from '../../support/sandbox.ts';

const leftovers = (box) => [
  box.git('worktree', 'list').split('\n').length - 1,
  box.git('branch', '--list', 'polaris/*'),
  box.git('status', '--porcelain'),
];

/** Holds each task's first turn until `options.size` of them are under way, which also shows that they overlap. */
const together = (play) => `async (turn) => {
  if (turn.nth === 1) turn.fs.appendFileSync(process.env.HOME + '/begun', '.');
  while (turn.fs.statSync(process.env.HOME + '/begun').size < turn.options.size) await turn.sleep(20);
  return (${play})(turn);
}`;

test('tasks run at once, each in a workspace that was set up, and land as one commit each', async () => {
  const box = loopBox({
    plan: planOf(['a', 'b', 'c'], ['d']),
    files: {
      '.polaris/config.yaml':
        'qa: { checks: { test: sh verify } }\nworktree: { setup: echo "$POLARIS_ROOT" > ready }\n',
    },
    worker: together(({ create, read }) => create(read('ready').trim())),
    options: { size: 3 },
  });
  const { code, stderr } = await box.loop('--jobs', '3');
  expect(code, stderr).toBe(0);
  expect(box.subjects().slice(0, 3).sort()).toEqual(['Create a', 'Create b', 'Create c']);
  expect(box.subjects().slice(3)).toEqual(['Create d', 'Approve phase 2']);
  expect(new Set(box.worker.turns().map(({ cwd }) => cwd)).size).toBe(3);
  expect([box.read('src/a.txt'), box.exists('ready'), leftovers(box)]).toEqual([`${box.dir}\n`, false, [0, '', '']]);
});

test('a conflict goes back to an agent on the new base', async () => {
  const box = loopBox({
    plan: planOf(['a', 'b']),
    worker: together(({ name, nth, write, read, DONE }) => {
      if (nth === 1) write('src/start.txt', `${name}\n`);
      if (nth === 3) write('src/start.txt', read('src/start.txt').replace(/^[<=>]{7}.*\n/gm, ''));
      return DONE;
    }),
    options: { size: 2 },
  });
  const { code, stderr } = await box.loop('--jobs', '2');
  expect(code, stderr).toBe(0);
  expect(stderr).toMatch(/it conflicts in src\/start.txt[^]*conflict markers are left/);
  expect([box.read('src/start.txt').split('\n').sort().join(''), leftovers(box)]).toEqual(['ab', [0, '', '']]);
});

test('work that passes alone but not after the merge is not success: its branch is kept and named', async () => {
  const box = loopBox({
    plan: planOf(['a', 'b']),
    files: { verify: '! test -f src/a.txt || ! test -f src/b.txt\n' },
    worker: together(({ create }) => create()),
    options: { size: 2 },
  });
  const { code, stdout, stderr } = await box.loop('--jobs', '2');
  expect([code, box.subjects().length]).toEqual([4, 1]);
  expect(stderr).toContain('after the merge, test failed');
  const [, name, branch] = /work on "Create (\w)", on the branch (\S+)/.exec(stdout);
  expect([box.git('show', `${branch}:src/${name}.txt`), box.exists(`src/${name}.txt`)]).toEqual(['fine', false]);

  box.write({ 'Polaris.md': box.read('Polaris.md').replace(/- \[ \].*\n/, '') });
  expect(await box.loop()).toMatchObject({ code: 0, stderr: expect.stringContaining(`kept on the branch ${branch}`) });
  expect([box.git('show', `${branch}:src/${name}.txt`), leftovers(box)[0]]).toEqual(['fine', 0]);
});

test('a hook that refuses a merged task leaves the checkout as it was', async () => {
  const box = loopBox({
    plan: planOf(['a']),
    worker: ({ create, feedback }) => create(feedback.includes('no TODO') ? 'fine' : 'TODO'),
  });
  box.write({ '.git/hooks/pre-commit': '#!/bin/sh\n! grep -qr TODO src || { echo "no TODO"; exit 1; }\n' });
  expect((await box.loop('--jobs', '2', '--max-iterations', '1')).code).toBe(4);
  expect(box.git('status', '--porcelain')).toBe(' M Polaris.md');
  expect((await box.loop('--jobs', '2', '--max-iterations', '2')).code).toBe(0);
});

test('the work in workspaces that a crash left goes on, even if one was lost', async () => {
  const box = loopBox({
    plan: planOf(['a', 'b']),
    worker: async ({ name, nth, write, create, sleep }) => {
      if (nth === 1) return (write(`src/${name}-early.txt`, 'fine'), 'More to do.');
      if (nth === 2) await sleep(600_000);
      return create();
    },
  });
  const loop = box.start(['polaris-loop', '--jobs', '2']);
  await until(() => box.worker.turns().length === 4);
  loop.kill('SIGKILL');
  await loop.done;
  rmSync(box.worker.turns()[0].cwd, { recursive: true });
  const { code, stderr } = await box.loop();
  expect(code, stderr).toBe(0);
  expect([box.git('ls-files', 'src').match(/early/g).length, leftovers(box)]).toEqual([2, [0, '', '']]);
});

test('worktree.setup brings what workspaces lack', async () => {
  const box = loopBox({
    plan: planOf(['a', 'b']),
    files: { '.gitignore': 'made\n', made: '', verify: 'test -f made\n' },
  });
  const { code, stderr } = await box.loop('--jobs', '2');
  expect(stderr).toContain('for want of made');
  expect([code, box.worker.turns(), leftovers(box)[0]]).toEqual([2, [], 0]);
  box.write({ '.polaris/config.yaml': `${box.read('.polaris/config.yaml')}worktree: { setup: touch made }\n` });
  expect((await box.loop('--jobs', '2')).code).toBe(0);
});
