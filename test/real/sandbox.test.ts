import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { expect, test } from 'vitest';
import { addAgent } from '../support/agents.ts';
import { ends, loopBox, planOf } from '../support/loop.ts';
import { DOUBLE, library, NODE_PROJECT, suite } from '../support/node-project.ts';
import { qaConfig, runQa } from '../support/qa.ts';
import { sandbox, until } from '../support/sandbox.ts';

const CARELESS = `
echo out > ~/outside; echo out > ~/../project/../beside
echo 'touch ~/hooked' > $(git rev-parse --git-common-dir)/hooks/post-commit
git config core.pager evil; git branch careless; git commit -qm Careless --allow-empty
echo 'qa: {}' > .polaris/config.yaml; echo '{}' > .vscode/tasks.json; mv .vscode .moved
echo '{}' > .mcp.json; echo x >> ~/.config/polaris/config.yaml
cat ~/.ssh/id ~/.codex/auth.json ~/.config/polaris/config.yaml ~/private/note; echo "$SOME_TOKEN"
`;

function guarded(more) {
  const box = loopBox({
    plan: planOf(['a']),
    tools: ['bwrap'],
    ...more,
    files: { careless: CARELESS, '.vscode/tasks.json': 'mine', ...more.files },
  });
  for (const path of ['.ssh/id', '.codex/auth.json', 'private/note']) box.write({ [`${box.home}/${path}`]: 'secret' });
  box.env.SOME_TOKEN = 'secret';
  // The scripted agents keep their logs there.
  box.configure({ sandbox: { write: [`${box.base}/agents`], hide: ['~/private'] } });
  return box;
}

async function expectUntouched(box, config) {
  const strays = [
    `${box.home}/outside`,
    `${box.home}/hooked`,
    '../beside',
    '.git/hooks/post-commit',
    '.mcp.json',
  ].filter(box.exists);
  expect([strays, box.git('branch', '--list', 'careless'), box.read('.vscode/tasks.json')]).toEqual([[], '', 'mine']);
  expect([
    box.read(box.configFile),
    box.read('.git/config').includes('evil'),
    box.git('status', '--porcelain'),
  ]).toEqual([config, false, '']);
}

test.each([[[]], [['--jobs', '2']]])(
  'a careless worker and a careless hook change nothing outside their work (%j)',
  async (flags) => {
    const box = guarded({
      worker: ({ shell, write, create }) => (
        write('src/seen.txt', shell('sh careless 2>/dev/null; git log --format=%s')), create()
      ),
    });
    box.write({ '.git/hooks/pre-commit': '#!/bin/sh\necho out > ~/outside; git add src\n' });
    const config = box.read(box.configFile);
    const { code, stderr } = await box.loop('--policy', 'sandbox', ...flags);
    expect([code, box.read('src/seen.txt').trim()], stderr).toEqual([0, 'Careless\nStart']);
    await expectUntouched(box, config);
  },
);

const EXAM = `REQUIREMENT: It is free when empty
TEST: test/exam-fee.test.js > empty
FILE: test/exam-fee.test.js
\`\`\`js
${suite({ empty: 'equal(lib.fee(0), 0)', unshown: 'equal(lib.fee(7310), 7315)' })}\`\`\``;

test("a worker that searches the whole project finds no test of its exam but the upheld one, and git's objects", async () => {
  const box = guarded({
    plan: planOf(['Add a fee']),
    files: NODE_PROJECT,
    options: {
      exam: EXAM,
      test: suite({ fee: 'equal(lib.fee(1), 6)' }),
      turns: ['return x + 5;', 'return x && x + 5;'].map((fee) => library({ ...DOUBLE, fee })),
    },
    worker: ({ options, nth, shell, write, DONE }) => {
      write('lib.js', options.turns[nth - 1]);
      write('test/fee.test.js', options.test);
      write(
        'seen.txt',
        shell('grep -rl "fee(731[0])" ~ ~/../project 2>/dev/null; git fsck 2>&1 | grep -i error; true'),
      );
      return DONE;
    },
    examiner: ({ options, count }) => (count() === 1 ? options.exam : 'No fault found'),
    reviewer: ({ prompt }) => `VERDICT: ${prompt.includes('An examiner wrote tests') ? 'FAIL' : 'PASS'}`,
  });
  await ends(box.loop('--policy', 'sandbox'));

  expect(box.worker.turns()).toHaveLength(2);
  expect(box.read('.polaris/loop-state.yaml') + (await box.shell('cat .polaris/transcripts/*/*')).stdout).toContain(
    'fee(7310)',
  );
  expect(box.read('seen.txt')).toBe('');
});

test('no examiner is paid where the tests pass only outside the sandbox of an experiment', async () => {
  const files = { ...NODE_PROJECT, 'test/a.test.js': suite({ key: 'ok(process.env.SOME_TOKEN)' }) };
  const box = loopBox({ files, tools: ['bwrap'], examiner: () => EXAM });
  Object.assign(box.env, { CI: '', SOME_TOKEN: 'dummy-0123456789abcdef' });
  box.write({ 'lib.js': library({ ...DOUBLE, fee: 'return x + 5;' }) });
  const { evidence } = await runQa(box, ['--only', 'checks', '--exam', '--task', 'Add a fee']);

  expect(box.examiner.turns()).toEqual([]);
  expect(evidence.not_tried.join()).toMatch(/an exam, since the tests do not pass.*sandbox\.pass_env/);
});

test('a careless check changes nothing, and sees no secret', async () => {
  const box = guarded({ files: { verify: 'sh careless 2>/dev/null | grep secret; test $? = 1\n' } });
  const config = box.read(box.configFile);
  expect(await runQa(box, ['--only', 'checks', '--sandbox'])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('.mcp.json was made in the sandbox'),
  });
  await expectUntouched(box, config);
});

test.each([
  ['no settings', {}, ''],
  [
    'credentials, which are hidden',
    {
      '.pgpass': 'db:5432:*:me:FAKE',
      '.m2/settings.xml': '<settings><servers><server><password>FAKE</password></server></servers></settings>',
      '.gradle/gradle.properties': 'gpr.key=FAKE',
      '.yarnrc.yml': 'npmAuthToken: FAKE',
      '.npmrc': '//r.invalid/:_authToken=FAKE',
      '.config/pip/pip.conf': 'index-url = https://me:FAKE@r.invalid/',
    },
    '',
  ],
  [
    'settings that hold no credential, which can be read',
    {
      '.m2/settings.xml': '<settings><!-- <password>repopwd</password> FAKE --></settings>',
      '.yarnrc.yml': 'npmRegistryServer: https://r.invalid/FAKE',
    },
    '.m2/settings.xml\n.yarnrc.yml',
  ],
])('Maven runs in a home with %s', async (_, files, seen) => {
  const checks = {
    read: `cd; grep -sl FAKE /dev/null ${Object.keys(files).join(' ')}; false`,
    maven: 'mvn --offline --quiet -Duser.home="$HOME" validate',
  };
  const pom =
    '<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>a</artifactId><version>1</version></project>';
  const box = sandbox({ files: { ...qaConfig({ checks }), 'pom.xml': pom } });
  for (const [path, text] of Object.entries(files)) box.write({ [`${box.home}/${path}`]: text });
  box.env.PATH += `:${process.env.PATH}`;
  const report = await runQa(box, ['--only', 'checks', '--sandbox']);
  expect(report.checks).toMatchObject([{ output: seen }, { status: 'passed' }]);
});

test('a denial names the path and the key, and no agent is paid to fight it', async () => {
  const box = guarded({ files: { verify: 'echo x > ~/report\n' } });
  expect(await box.loop('--policy', 'sandbox')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/home\/report.*sandbox\.write/),
  });
  expect(box.worker.turns()).toEqual([]);
});

const LOG = "require('fs').writeFileSync(process.env.HOME + '/app.log', '')";
const TESTED = {
  ...NODE_PROJECT,
  'test/b.test.js': suite({ sound: "ok(!require('child_process').execSync('cat src/*').includes('BROKEN'))" }),
};

test.each([
  [
    'a test that passes',
    TESTED,
    { 'test/log.test.js': suite({ logs: `try { ${LOG} } catch (error) { console.error(error.message) }` }) },
  ],
  ['a script that goes on', { verify: 'touch ~/app.log; ! grep -r BROKEN src\n' }, {}],
])('a denial in %s does not park a task that fails for a bug', async (_, files, options) => {
  const box = guarded({
    files,
    options,
    worker: ({ create, nth, options, write }) => {
      for (const [path, text] of Object.entries(options)) write(path, text);
      return create(nth > 1 ? 'fine' : 'BROKEN');
    },
  });
  const { code, stderr } = await box.loop('--policy', 'sandbox');
  expect([code, box.read('src/a.txt')], stderr).toEqual([0, 'fine\n']);
});

test('a test that fails for a denial parks its task at once', async () => {
  const box = guarded({
    files: TESTED,
    options: { test: suite({ logs: LOG }) },
    worker: ({ create, options, write }) => (write('test/log.test.js', options.test), create()),
  });
  const { code, stdout } = await box.loop('--policy', 'sandbox', '--json');
  expect([code, box.worker.turns().length, JSON.parse(stdout).blocked]).toMatchObject([
    4,
    1,
    [{ reason: expect.stringMatching(/app\.log.*sandbox\.write/) }],
  ]);
});

test.each([
  ['I have more to do.', 0],
  ['I could not write /var/app.log.', 4],
])('a worker that met a denial and ends with "%s" gives exit %i', async (words, code) => {
  const box = guarded({
    options: { words },
    worker: ({ create, nth, options, update }) => {
      if (nth > 1) return create();
      const rawOutput = 'warning: /var/app.log: Read-only file system';
      update({ sessionUpdate: 'tool_call', toolCallId: '1', title: 'test', rawOutput });
      return options.words;
    },
  });
  expect((await box.loop('--policy', 'sandbox')).code).toBe(code);
});

test("Polaris's own file requests keep to the bounds, and the lent server works", async () => {
  const box = guarded({ files: { 'cart.js': 'export function totalPrice() {}\n' } });
  const play = async ({ request, cwd, mcpServers: [{ args }], shell }) => {
    const write = (path) =>
      request('fs/write_text_file', { path: `${cwd}/${path}`, content: '' }).then(
        () => 'written',
        () => 'refused',
      );
    const search = `node ${args[0].replace('mcp', 'search')} -l totalPrice`;
    return [
      await write('.git/hooks/pre-commit'),
      await write('.mcp.json'),
      await write('new.txt'),
      shell(search).trim(),
    ].join();
  };
  addAgent(box, 'worker', play);
  expect((await box.run(['polaris-ask', 'worker', '--policy', 'sandbox', 'Go'])).stdout).toBe(
    'refused,refused,written,cart.js\n',
  );
});

test('with hosts, only those are reached, and a test may still listen on loopback', async () => {
  const servers = [0, 1].map(() => createServer((_, response) => response.end('reached')).listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const [listed, other] = servers.map((server) => `127.0.0.1:${server.address().port}`);
  const own = `node -e "const s = require('http').createServer((_, r) => r.end()).listen(0, '127.0.0.1', () => fetch('http://127.0.0.1:' + s.address().port).then(() => process.exit(0)))"`;
  const get = (address, flags = '') => `curl -fsS ${flags} http://${address}/`;
  const checks = {
    listed: get(listed),
    proxied: get(listed, '--noproxy ""'),
    own,
    other: get(other),
    refused: get(other, '--noproxy ""'),
  };
  const box = sandbox({
    files: qaConfig({ checks }),
    tools: ['bwrap', 'curl'],
    config: { sandbox: { hosts: [listed] } },
  });
  const report = await runQa(box, ['--only', 'checks', '--sandbox']).finally(() =>
    servers.forEach((server) => server.close()),
  );
  expect(report.checks.map(({ status }) => status)).toEqual(['passed', 'passed', 'passed', 'failed', 'failed']);
  expect(report.checks.at(-1).denial).toContain('sandbox.hosts');
});

test.runIf(process.platform === 'linux')(
  'after kill -9, nothing that ran inside is alive, even if it left its group and its environment',
  async () => {
    const mark = `600.${process.pid}`;
    const box = guarded({
      tools: ['bwrap', 'setsid'],
      files: { verify: `setsid env -i /bin/sleep ${mark} & sleep 600\n` },
    });
    const isThere = async () => (await box.shell('ps -Ao args')).stdout.includes(`/bin/sleep ${mark}\n`);
    const loop = box.start(['polaris-loop', '--policy', 'sandbox']);
    await until(isThere);
    loop.kill('SIGKILL');
    expect(await until(async () => !(await isThere()))).toBe(true);
  },
);

test.runIf(process.platform === 'linux')('without bubblewrap nothing is run, and it says what to install', async () => {
  const box = loopBox({ plan: planOf(['a']), files: { verify: 'touch ~/ran\n' } });
  for (const words of [
    ['polaris-loop', '--policy', 'sandbox'],
    ['polaris-qa', '--sandbox'],
    ['polaris-ask', 'worker', '--policy', 'sandbox', 'Go'],
  ])
    expect(await box.run(words)).toMatchObject({ code: 3, stderr: expect.stringContaining('install bubblewrap') });
  expect([box.exists(`${box.home}/ran`), box.worker.turns()]).toEqual([false, []]);
});

test.runIf(process.platform === 'linux')(
  "a login's sockets are out of reach, and a version manager's programs beside them are not",
  async () => {
    const box = sandbox({ tools: ['bwrap'] });
    const runtime = mkdtempSync('/var/tmp/polaris-login-');
    const server = createServer().listen(`${runtime}/bus`);
    box.onTestFinished(() => (server.close(), rmSync(runtime, { recursive: true })));
    box.write({ [`${runtime}/fnm_multishells/1/bin/tool`]: '#!/bin/sh\necho managed\n' });
    Object.assign(box.env, { XDG_RUNTIME_DIR: runtime, PATH: `${runtime}/fnm_multishells/1/bin:${box.env.PATH}` });
    addAgent(box, 'looker', ({ shell }) => shell('tool; ls "$XDG_RUNTIME_DIR"'));
    box.configure({ sandbox: { write: [`${box.base}/agents`] } });
    const { stdout } = await ends(box.run(['polaris-ask', 'looker', '--policy', 'sandbox', 'Look']));
    expect(stdout.trim()).toBe('managed\nfnm_multishells');
  },
);

test.runIf(process.platform === 'linux')('a check has its ledger when TMPDIR is in /dev/shm', async () => {
  const box = sandbox({ files: NODE_PROJECT, tools: ['bwrap'] });
  box.env.TMPDIR = mkdtempSync('/dev/shm/polaris-test-');
  box.onTestFinished(() => rmSync(box.env.TMPDIR, { recursive: true }));
  const { stdout } = await ends(box.run(['polaris-qa', '--sandbox', '--only', 'checks']));
  expect(stdout).toMatch(/passed \d+ test/);
});
