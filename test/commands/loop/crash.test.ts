import { chmodSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { boxWith, ends, loopBox, planOf } from '../../support/loop.ts';
import { isAlive, until } from '../../support/sandbox.ts';

/** For each number of jobs. `npm run test:crashes` asks for 100. */
const KILLS = Number(process.env.POLARIS_TEST_KILLS ?? 8);
const SEED = Number(process.env.POLARIS_TEST_SEED ?? 1);

const PHASES = [
  ['a', 'b', 'c', 'd'],
  ['e', 'f'],
];
const NAMES = PHASES.flat();
const APPROVED = planOf(...PHASES)
  .replaceAll('[ ]', '[x]')
  .replaceAll('PENDING', 'APPROVED');

/** Every step of the cycle comes up: a false claim, a worker's own commit and ticks, and a conflict. */
function troubledLoop() {
  return loopBox({
    plan: planOf(...PHASES),
    worker: ({ name, nth, create, read, write, shell }) => {
      if (name === 'b' && nth === 1) return create('BROKEN');
      if (name === 'c') write('Polaris.md', read('Polaris.md').replaceAll('[ ]', '[x]'));
      if (name === 'e' || name === 'f') {
        const names = new Set([...read('src/start.txt').match(/^\w+$/gm), name]);
        write('src/start.next', `${[...names].sort((a, b) => a.localeCompare(b)).join('\n')}\n`);
        shell('mv src/start.next src/start.txt');
      }
      const answer = create();
      if (name === 'd') shell('git add src && git commit -qm Mine || true');
      return answer;
    },
  });
}

function expectTheRightEnd(box) {
  expect(box.git('status', '--porcelain')).toBe('');
  expect(box.git('ls-files', 'src').split('\n')).toEqual([...NAMES, 'start'].map((name) => `src/${name}.txt`));
  expect(NAMES.map((name) => box.read(`src/${name}.txt`))).toEqual(NAMES.map(() => 'fine\n'));
  expect(box.read('src/start.txt')).toBe('e\nf\nfine\n');
  expect(box.read('Polaris.md')).toBe(APPROVED);
  expect(box.subjects().sort((a, b) => a.localeCompare(b))).toEqual([
    'Approve phase 2',
    ...NAMES.map((name) => `Create ${name}`),
  ]);
  expect(box.git('worktree', 'list').split('\n')).toHaveLength(1);
  expect(box.git('branch', '--format=%(refname:short)')).toBe('main');
  expect(box.state()).toMatchObject({ active: false, finished: true, spent: { commits: NAMES.length } });
  const history = new Sqlite(`${box.dir}/.polaris/history.db`);
  expect(history.pragma('integrity_check', { simple: true })).toBe('ok');
  expect(history.prepare('SELECT count(*) FROM turns WHERE ended_at IS NULL').pluck().get()).toBe(0);
  history.close();
}

test('a kill just before the plan is replaced leaves no draft in the checkout, and its mode is kept', async () => {
  const box = loopBox({ plan: planOf(['a']) });
  box.write({
    '../kill.cjs': `const fs = require('node:fs');
      const rename = fs.renameSync;
      fs.renameSync = (from, to) => (to.endsWith('/Polaris.md') ? process.kill(process.pid, 'SIGKILL') : rename(from, to));`,
  });
  chmodSync(`${box.dir}/Polaris.md`, 0o640);
  expect((await box.shell("NODE_OPTIONS='--require ../kill.cjs' exec polaris-loop")).code).toBe('SIGKILL');
  expect(box.git('ls-files', '--others', '--exclude-standard')).toBe('');
  expect([(await box.loop()).code, statSync(`${box.dir}/Polaris.md`).mode & 0o777]).toEqual([0, 0o640]);
});

test("what a killed turn had written stays its task's, and what the user saves afterwards stays theirs", async () => {
  const box = boxWith(
    'test -e early.txt || { echo fine > early.txt; git add early.txt; kill -9 "$(cat "$HOME/pid")"; sleep 60; }',
  );
  await ends(box.shell('echo $$ > "$HOME/pid"; exec polaris-loop'), 'SIGKILL');
  await until(() => !isAlive(box.worker.turns()[0].pid));
  box.write({ 'mine.txt': 'mine' });
  await ends(box.run(['polaris-loop', '--clean']));
  await ends(box.loop());
  expect(box.git('show', '--name-only', '--format=', 'HEAD~')).toBe('Polaris.md\nearly.txt\nsrc/a.txt');
  expect(box.git('status', '--porcelain')).toBe('?? mine.txt');
});

test('killed just before it names a commit, the loop names it in the next run, once', async () => {
  const box = loopBox({ plan: planOf(['a']) });
  await ends(box.run(box.interrupted({ at: 'committed as' })), 'SIGKILL');
  const notice = `committed as ${box.git('rev-parse', '--short=7', 'HEAD')}`;
  expect((await box.run(box.interrupted({ at: 'is approved' }))).stderr).toContain(notice);
  expect((await ends(box.loop())).stderr).not.toContain('committed as');
});

test.each([1, 4])(
  'killed at random moments, a loop with --jobs %i ends with the right tree, plan and history',
  async (jobs) => {
    const start = (box) => box.start(['polaris-loop', '--jobs', String(jobs), '--max-iterations', '500']);
    const calm = troubledLoop();
    const began = performance.now();
    expect((await start(calm).done).code).toBe(0);
    const duration = performance.now() - began;
    expectTheRightEnd(calm);

    const moments = fc.sample(fc.noBias(fc.integer({ min: 0, max: 1000 })), { seed: SEED + jobs, numRuns: 20 * KILLS });
    for (let kills = 0; kills < KILLS; ) {
      const box = troubledLoop();
      for (;;) {
        const loop = start(box);
        // No moment is past half of a whole run, so most loops are killed several times, in their recovery too.
        if (kills < KILLS)
          await Promise.race([sleep((duration * moments.pop()) / 2000), loop.done]).then(() => loop.kill('SIGKILL'));
        const { code, stderr } = await loop.done;
        if (code !== 'SIGKILL') {
          expect(code, stderr).toBe(0);
          break;
        }
        kills++;
        await until(
          () =>
            !box.worker
              .turns()
              .slice(-jobs)
              .some(({ pid }) => isAlive(pid)),
        );
      }
      expectTheRightEnd(box);
    }
  },
  KILLS * 120_000,
);
