import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { askBox } from './support/ask.ts';
import { loopBox, planOf } from './support/loop.ts';
import { sandbox } from './support/sandbox.ts';

const SECONDS = Number(process.env.POLARIS_TEST_STRESS_SECONDS ?? 10);
const KB = 1024;

test('32 mixed commands at once, over files that keep changing, never fail', async () => {
  const box = askBox(undefined, {
    policy: 'auto',
    files: {
      'cart.py': 'def total():\n    return 1\n',
      'Polaris.md': planOf(['a']),
      '.polaris/config.yaml': 'qa: { checks: { test: "true" } }\n',
    },
  });
  const commands = [
    'echo "def f$RANDOM(): total()" > edited$n.py; polaris-search total',
    'polaris-search --callers total --expand || [ $? = 1 ]',
    'polaris-index --rebuild',
    'polaris-ask Hello',
    'polaris-ask --bare "Hello $RANDOM"',
    'polaris-ask --session shared --context total',
    'polaris-qa --only checks,guard',
    'polaris-plan add "Task $n $RANDOM"',
    'polaris-plan note Noted',
    'polaris-route "Fix the crash"',
    'polaris-usage --json',
    'polaris-status --html ../status$n.html',
  ];
  const jobs = Array.from({ length: 32 }, (_, n) =>
    box.shell(
      `n=${n}; while :; do (${commands[n % commands.length]}) >/dev/null || exit; echo; ((SECONDS < ${SECONDS})) || exit 0; done`,
    ),
  );
  const results = await Promise.all(jobs);
  expect(results.filter(({ code }) => code !== 0)).toEqual([]);

  const runsOf = (name) =>
    results
      .filter((_, n) => commands[n % commands.length].includes(name))
      .reduce((sum, { stdout }) => sum + stdout.length, 0);
  expect(box.calls().filter(({ stage }) => stage === 'ask')).toHaveLength(runsOf('polaris-ask'));
  expect(box.read('Polaris.md').match(/\] Task/g)).toHaveLength(runsOf('polaris-plan add'));
});

const HISTORY_USERS = [
  ['polaris-ask', 'Hello'],
  ['polaris-plan', 'note', 'Noted'],
  ['polaris-qa', '--only', 'guard'],
];

test.each(
  HISTORY_USERS.flatMap((command) => [
    [command.join(' '), 'start', 0],
    [command.join(' '), 'tables', 4096],
  ]),
)('%s sets a history aside that is damaged in its %s', async (command, _part, offset) => {
  const box = askBox();
  await box.ask(['Hello']);
  const file = join(box.dir, '.polaris/history.db');
  const damaged = readFileSync(file).fill('damage', offset);
  writeFileSync(file, damaged);

  expect(await box.shell(command)).toMatchObject({ code: 0, stderr: expect.stringContaining('is damaged') });
  const kept = readdirSync(join(box.dir, '.polaris')).find((name) => /^history\.db\.damaged-\d+$/.test(name));
  expect(readFileSync(join(box.dir, '.polaris', kept)).equals(damaged)).toBe(true);
  expect(await box.shell(command)).toMatchObject({ code: 0, stderr: expect.not.stringContaining('is damaged') });
});

test('damage in a history too large to check at every start fails one command, and is then set aside', async () => {
  const box = askBox();
  await box.ask(['--session', 'long'], { input: 'word '.repeat(600_000) });
  const file = join(box.dir, '.polaris/history.db');
  writeFileSync(file, readFileSync(file).fill('damage', 4096));
  expect(await box.ask(['Hello'])).toMatchObject({ code: 3, stderr: expect.stringContaining('It was kept as') });
  expect(await box.ask(['Hello'])).toEqual({ code: 0, stdout: 'Hello.\n', stderr: '' });
});

test.each([...HISTORY_USERS.slice(0, 2), ['polaris-usage'], ['polaris-route', 'Hello']])(
  '%s refuses a history from a newer Polaris, and leaves it alone',
  async (...command) => {
    const box = askBox();
    await box.ask(['Hello']);
    const file = join(box.dir, '.polaris/history.db');
    const history = new Sqlite(file);
    history.pragma('user_version = 99');
    history.close();
    const before = readFileSync(file);
    expect(await box.run(command)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('written by a newer Polaris'),
    });
    expect(readFileSync(file).equals(before)).toBe(true);
  },
);

const padded = (text, comment, size) =>
  (text + comment.repeat(size / comment.length + 1)).slice(0, size - 1).concat('\n');

test.each([
  ['Polaris.md', '1 MB', 1024 * KB, planOf(['a']), 'Some prose.\n'],
  ['.polaris/config.yaml', '64 KB', 64 * KB, 'qa: {}\n', '# A comment.\n'],
])('%s may hold %s, and not a byte more', async (file, limit, size, text, filler) => {
  const box = sandbox({ files: { 'Polaris.md': planOf(['a']), [file]: padded(text, filler, size) } });
  expect((await box.run(['polaris-plan', 'check'])).code).toBe(0);
  box.write({ [file]: padded(text, filler, size + 1) });
  expect(await box.run(['polaris-plan', 'check'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`over the limit of ${limit}`),
  });
});

test.each([
  ['nested without end', `qa: ${'['.repeat(60_000)}`],
  ['nested deeply', `qa: ${'['.repeat(30_000)}${']'.repeat(30_000)}`],
  [
    'of aliases that multiply',
    `a0: &a0 [x]\n${Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]\n`).join('')}`,
  ],
  ['that holds itself', 'qa: &qa { checks: *qa }\n'],
  [
    'of very many keys',
    `qa:\n  checks:\n${Array.from({ length: 4000 }, (_, n) => `    k${n}: a\n`).join('')}oops: 1\n`,
  ],
])('a config %s is refused in a line or two', async (_kind, text) => {
  const box = sandbox({ files: { '.polaris/config.yaml': text } });
  const { code, stderr } = await box.run(['polaris-plan'], { env: { NODE_OPTIONS: '--max-old-space-size=512' } });
  expect(code).toBe(2);
  expect(stderr).toMatch(/^polaris-plan: \S+config\.yaml.{1,200}\n(.{1,200}\n)?$/);
});

test.each([1, 2])('the loop with --jobs %i leaves a submodule as it is', async (jobs) => {
  const library = sandbox({ files: { 'lib.txt': 'library\n' } });
  const box = loopBox({ plan: planOf(['a', 'b']) });
  box.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.dir, 'vendor/lib');
  const start = box.commit('Start');
  const { code, stderr } = await box.loop('--jobs', String(jobs));
  expect(code, stderr).toBe(0);
  expect(box.git('diff', '--name-only', start).split('\n')).toEqual(['Polaris.md', 'src/a.txt', 'src/b.txt']);
  expect(box.read('vendor/lib/lib.txt')).toBe('library\n');
});

test("a worker's edit inside a submodule is not taken for done, since no commit would hold it", async () => {
  const library = sandbox({ files: { 'lib.txt': 'library\n' } });
  const box = loopBox({
    plan: planOf(['a']),
    worker: ({ write, create, feedback, shell }) => {
      if (feedback.includes('vendor/lib')) shell('git -C vendor/lib checkout .');
      else write('vendor/lib/lib.txt', 'edited\n');
      return create();
    },
  });
  box.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.dir, 'vendor/lib');
  box.commit('Start');
  expect((await box.loop()).code).toBe(0);
  expect(box.worker.turns()).toHaveLength(2);
  expect(box.git('status', '--porcelain')).toBe('');
});

test("outside git, a project is found above the current folder, unless that is the home folder or everyone's", async () => {
  const files = { 'Polaris.md': planOf(['a']), 'sub/a.txt': '' };
  const box = sandbox({ git: false, files });
  const fromBelow = async (env) => (await box.run(['polaris-plan'], { cwd: 'sub', env })).code;
  expect(await fromBelow()).toBe(0);
  expect(await fromBelow({ HOME: box.dir })).toBe(2);
  chmodSync(box.dir, 0o1777);
  expect(await fromBelow()).toBe(2);
});
