import { describe, expect, test } from 'vitest';
import { addAgent } from '../../support/agents.ts';
import { loopBox, planOf, working } from '../../support/loop.ts';
import { DOUBLE, library, NODE_PROJECT, suite } from '../../support/node-project.ts';
import { isAlive, jsonLines, until } from '../../support/sandbox.ts';

/** Like ssh, it prints a banner and joins its arguments into a line. `filter` sees all that the far side sends. */
function launched({ before = '', filter = 'cat', ...more } = {}) {
  const box = loopBox({ plan: planOf(['a', 'b']), ...more });
  box.write({
    [`${box.path}/far`]: `#!/bin/sh\necho . >> ~/launches; printf 'Last login: today'\n${before}\nsh -c "$*" | ${filter}\n`,
  });
  box.configure({ launchers: { far: ['far'] } });
  return box;
}

describe('--on', () => {
  test('has turns and checks run on the far side, without a key, and each task committed here', async () => {
    const box = launched({ before: 'env > ~/env', files: { verify: 'test "${PWD#$TMPDIR}" != "$PWD"\n' } });
    const { code, stdout } = await box.run(['polaris-loop', '--on', 'far', '--jobs', '2', '--json'], {
      env: { SOME_API_KEY: 'secret' },
    });
    expect(JSON.parse(stdout), stdout).toMatchObject({ finished: true, commits: 2, iterations: 2 });
    expect([code, box.read('src/b.txt'), box.git('status', '--porcelain')]).toEqual([0, 'fine\n', '']);
    expect(box.worker.turns().map(({ cwd }) => cwd)).toEqual(Array(2).fill(expect.stringContaining(box.env.TMPDIR)));
    expect(box.read(`${box.home}/env`)).not.toContain('secret');
    expect(JSON.parse((await box.run(['polaris-usage', '--json'])).stdout).calls).toBe(5);
  });

  test('gives the launcher a secret that its pass_env names', async () => {
    const box = launched({ before: 'env > ~/env' });
    box.configure({ launchers: { far: { command: ['far'], pass_env: ['CLUSTER_TOKEN'] } } });
    await box.run(['polaris-agents', 'check', '--on', 'far'], { env: { CLUSTER_TOKEN: 'given', OTHER_TOKEN: 'kept' } });
    expect(box.read(`${box.home}/env`).match(/_TOKEN=.*/g)).toEqual(['_TOKEN=given']);
  });

  test('launches again after a garbled stream, at no cost', async () => {
    const box = launched({
      plan: planOf(['a']),
      filter: `if [ $(wc -l < ~/launches) = 2 ]; then sed -u 's/"base64":"..../&x/'; else cat; fi`,
    });
    const { stdout, stderr } = await box.loop('--on', 'far', '--json', '--max-iterations', '1');
    expect([JSON.parse(stdout).finished, stderr]).toEqual([true, expect.stringContaining('garbled')]);
  });

  test.each([
    ['always fails', { before: 'echo "srun: invalid partition" >&2; exit 1' }, 'invalid partition'],
    ['passes no stdin on', { before: 'exec </dev/null' }, 'did not pass its stdin on'],
    [
      'runs another version',
      {
        before: `echo; t='{"type":"hello","protocol":"9.9","host":"h"}'; echo "@polaris 0 $(printf %s "$t" | sha256sum | cut -c1-16) $t"`,
      },
      'runs Polaris 9.9, and this is',
    ],
  ])('stops early, and says why, with a launcher that %s', async (_, launcher, said) => {
    const box = launched({ ...launcher, tools: ['sha256sum'] });
    expect(await box.loop('--on', 'far')).toMatchObject({ code: 3, stderr: expect.stringContaining(said) });
    const { code, stderr } = await box.run(['polaris-agents', 'check', '--on', 'far']);
    expect([box.worker.turns(), code, stderr]).toEqual([[], 3, expect.stringContaining(said)]);
    expect(stderr).not.toContain('polaris-agents check');
  });

  test('ends the far side when it is killed', async () => {
    const box = launched({ worker: ({ sleep }) => sleep(600_000) });
    const loop = box.start(['polaris-loop', '--on', 'far']);
    const { pid } = await until(() => box.worker.turns()[0]);
    loop.kill('SIGKILL');
    expect(await until(() => !isAlive(pid))).toBe(true);
  });

  test('can be checked beforehand', async () => {
    const { code, stdout } = await launched().run(['polaris-agents', 'check', '--on', 'far']);
    expect([code, stdout]).toEqual([0, expect.stringMatching(/^far: Polaris .*\n {2}worker: starts/)]);
  });
});

test('merges are gated as a batch, which is split to find the one that fails', async () => {
  // The first merge is held up until all have passed. Then c and d each pass alone, but not together.
  const verify = `if [ -f src/c.txt ] && [ -f src/d.txt ] && grep -q fine src/c.txt && grep -q fine src/d.txt; then exit 1; fi\n`;
  const box = loopBox({
    plan: planOf(['a', 'b', 'c', 'd']),
    files: { verify },
    worker: ({ create, nth }) => create(nth > 1 ? 'mended' : 'fine'),
  });
  box.write({
    '.git/hooks/commit-msg': `#!/bin/sh\nuntil [ $(grep -c 'whereabouts: merging' ~/../project/.polaris/loop-state.yaml) = 4 ] || [ -f ~/went ]; do sleep 0.1; done; touch ~/went\n`,
  });
  const { code, stdout } = await box.loop('--jobs', '4', '--events');
  const events = jsonLines(stdout);
  expect([code, box.subjects().length]).toEqual([0, 5]);
  expect(events).toContainEqual(expect.objectContaining({ step: 'merging 3 tasks' }));
  expect(events.filter(({ type }) => type === 'task_failed')).toMatchObject([
    { reason: expect.stringContaining('after the merge') },
  ]);
});

describe('--race', () => {
  const fee = (body) => ({ 'lib.js': library({ ...DOUBLE, fee: body }) });
  const tested = (name, body) => ({ [`test/${name}.test.js`]: suite({ [name]: body }) });

  /** The agent `slow` begins only once `quick` has passed. */
  async function raced(quick, slow) {
    const box = loopBox({ plan: planOf(['Refactor in a fee']), files: NODE_PROJECT });
    const play = working(async ({ options, write, sleep, DONE }) => {
      await sleep(options.files ? options.delay : 600_000);
      for (const [path, text] of Object.entries(options.files)) write(path, text);
      return DONE;
    });
    addAgent(box, 'quick', play, { policy: 'auto', options: { files: quick, delay: 0 } });
    addAgent(box, 'slow', play, { policy: 'auto', options: { files: slow, delay: 300 } });
    const { code, stdout, stderr } = await box.loop('--race', 'quick,slow', '--json');
    expect(code, stderr).toBe(0);
    const kept = box.git('for-each-ref', '--format=%(subject)', 'refs/heads/polaris');
    return { ...JSON.parse(stdout), kept, message: box.git('log', '--grep=Polaris-Task', '--format=%B') };
  }

  test('is won by a proven attempt over a reviewed one, whose work is kept', async () => {
    expect(
      await raced(fee('return x + 5;'), { ...fee('return 5 + x;'), ...tested('fees', 'equal(lib.fee(1), 6)') }),
    ).toMatchObject({
      iterations: 2,
      kept: 'Unfinished: Refactor in a fee (quick)',
      message: expect.stringMatching(/Agent: slow[^]*Race: slow won: no other attempt was proven/),
    });
  });

  test("is won by the attempt that passes the other's tests too", async () => {
    const quick = { ...fee('return x + 5;'), ...tested('fees', 'equal(lib.fee(1), 6)') };
    const slow = { ...fee('return x && x + 5;'), ...tested('free', 'equal(lib.fee(0), 0); equal(lib.fee(1), 6)') };
    expect((await raced(quick, slow)).message).toMatch(/slow won: its code passes more/);
  });

  test('shows the question of each agent that asks one', async () => {
    const box = loopBox({ plan: planOf(['a']), worker: () => 'BLOCKED: Which colour?' });
    addAgent(box, 'rival', () => 'BLOCKED: Which size?', { policy: 'auto' });
    const { code, stdout } = await box.loop('--race', 'worker,rival', '--json');
    expect([code, JSON.parse(stdout).blocked]).toMatchObject([
      4,
      [{ reason: '(rival) Which size? (worker) Which colour?' }],
    ]);
  });

  test('ends an attempt that can no longer win', async () => {
    expect((await raced({ ...fee('return x + 5;'), ...tested('fees', 'equal(lib.fee(1), 6)') })).message).toContain(
      'quick won',
    );
  });
});
