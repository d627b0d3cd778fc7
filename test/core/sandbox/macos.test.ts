// What Polaris asks of Seatbelt. Whether Seatbelt obeys shows only on a Mac, in test/real/sandbox.test.ts.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { lentServer } from '../../../src/core/agents/lent-server.ts';
import { denialIn } from '../../../src/core/sandbox/denial.ts';
import { Sandbox } from '../../../src/core/sandbox/sandbox.ts';
import { ROOT, sandbox } from '../../support/sandbox.ts';

vi.mock('../../../src/core/sandbox/platform.ts', () => ({ isMac: () => true }));
vi.mock('../../../src/core/sandbox/available.ts', () => ({
  assertSandbox: async () => {},
  sandboxProgram: () => 'sandbox-exec',
}));
vi.mock('../../../src/core/process/run.ts', async (original) => {
  const real = await original();
  const listing = `Proto Recv-Q Send-Q  Local Address    Foreign Address  (state)
tcp4       0      0  127.0.0.1.5432   *.*              LISTEN
tcp46      0      0  *.6379           *.*              LISTEN
tcp6       0      0  ::1.5432         *.*              LISTEN
tcp4       0      0  10.0.0.2.50123   10.0.0.9.443     ESTABLISHED`;
  return {
    ...real,
    runChild: (run) => (run.command === 'netstat' ? { code: 0, stdout: listing } : real.runChild(run)),
  };
});

function mac({ settings = {}, strictness, env = {} } = {}) {
  const box = sandbox({ files: { 'tools/hooks/pre-commit': '' } });
  box.git('config', 'core.hooksPath', 'tools/hooks');
  for (const name of ['pnpm', 'yarn', 'python3']) box.write({ [join(box.path, name)]: '#!/bin/sh\n' });
  for (const path of ['Keychains', 'Application Support/Google/Chrome'])
    mkdirSync(join(box.home, 'Library', path), { recursive: true });
  const unset = Object.keys(process.env).filter((name) => /^(XDG_|CLAUDE_|POLARIS_)|CACHE/.test(name));
  for (const name of unset) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries({ ...box.env, ...env })) vi.stubEnv(name, value);
  box.onTestFinished(() => vi.unstubAllEnvs());
  const confined = new Sandbox({ user: { settings: { sandbox: settings } } }, () => {}, strictness);
  const start = async (preset) => {
    const program = { command: 'true', args: [], cwd: box.dir, env: process.env };
    const enclosed = await confined.enclosure({ folder: box.dir, preset })(program);
    box.onTestFinished(() => enclosed.release());
    const { args, env: given } = enclosed;
    return {
      rules: args[1].replaceAll(box.home, '~').replaceAll(box.dir, '.').split('\n'),
      words: args.slice(2),
      env: given,
    };
  };
  return { box, start };
}

const opens = (path) => `(allow file-read* file-write* (subpath "${path}"))`;
const hides = (path) => `(deny file-read* file-write* (subpath "${path}"))`;

test("the profile starts from nothing, opens the Mac's caches and hides its browsers", async () => {
  const { rules } = await mac().start();
  expect(rules[1]).toBe('(deny default)');
  for (const cache of ['Caches/pip', 'Caches/Yarn', 'pnpm/store']) expect(rules).toContain(opens(`~/Library/${cache}`));
  expect(rules).toContain(hides('~/Library/Application Support/Google/Chrome'));
});

test('what is guarded is denied after its folder is allowed, and the folders above it stay in place', async () => {
  const { rules } = await mac().start();
  expect(rules.indexOf('(deny file-write* (subpath "./tools/hooks"))')).toBeGreaterThan(rules.indexOf(opens('.')));
  expect(rules).toContain('(deny file-write-unlink (literal ".") (literal "./tools"))');
});

test.each([
  ['Claude Code', 'claude', {}, opens],
  ['Claude Code with a token', 'claude', { CLAUDE_CODE_OAUTH_TOKEN: 'dummy' }, hides],
  ['another agent', 'gemini', {}, hides],
  ['a check', undefined, {}, hides],
])('only an agent that signs in through the Keychain gets it: %s', async (_, preset, env, rule) => {
  const { rules } = await mac({ env }).start(preset);
  expect(rules.filter((each) => /file-read.*Keychains/.test(each))).toEqual([rule('~/Library/Keychains')]);
});

test("Claude Code, zsh and Java are sent to the sandbox's temporary folder", async () => {
  const { env } = await mac().start('claude');
  for (const name of ['CLAUDE_CODE_TMPDIR', 'TMPPREFIX', 'JAVA_TOOL_OPTIONS']) expect(env[name]).toContain(env.TMPDIR);
});

test("the lent server has a cache that it may write, and Polaris's own is hidden", async () => {
  const { box, start } = mac();
  const { rules } = await start('claude');
  const home = '.cache/polaris/sandbox/home';
  expect(lentServer(true).env).toContainEqual({ name: 'XDG_CACHE_HOME', value: join(box.home, home, 'cache') });
  expect(rules).toContain(hides('~/.cache/polaris'));
  expect(rules.indexOf(opens(`~/${home}`))).toBeGreaterThan(rules.indexOf(hides('~/.cache/polaris')));
});

const outbound = (rules) => rules.filter((rule) => /network-outbound \(remote ip/.test(rule));

test('an experiment is kept from the network, and from every service on loopback', async () => {
  const { rules } = await mac({ strictness: { isOffline: true } }).start();
  expect(outbound(rules)).toEqual([
    '(allow network-outbound (remote ip "localhost:*"))',
    '(deny network-outbound (remote ip "localhost:5432") (remote ip "localhost:6379"))',
  ]);
});

test('with hosts, a listed service is reached as it is, and each sandbox has its own proxy', async () => {
  const { start } = mac({ settings: { hosts: ['localhost:5432'] } });
  const [one, other] = [await start(), await start()];
  expect(one.words).toEqual(['true']);
  expect(outbound(one.rules).at(-1)).toBe('(deny network-outbound (remote ip "localhost:6379"))');
  expect(one.env.HTTPS_PROXY).not.toBe(other.env.HTTPS_PROXY);
});

test.each([
  ["Error: EPERM: operation not permitted, open '/Users/a/out.txt'", 'a write to /Users/a/out.txt.'],
  ['touch: /tmp/a: Operation not permitted', 'a write to /tmp/a.'],
  ['Error: connect EPERM 127.0.0.1:5432 - Local (0.0.0.0:0)', 'a connection to 127.0.0.1:5432.'],
])('%j is a denial', (output, words) => {
  expect(denialIn(output)).toContain(words);
});

test('an EPERM with no path or address is no denial', () => {
  expect(denialIn('Error: kill EPERM')).toBeUndefined();
});

test.each([
  ['mktemp -d', /^TMP\/tmp\.\w{10}\n$/],
  ['mktemp -t build', /^TMP\/build\.\w{10}\n$/],
  ['mktemp -u own.XXXXXX', /^own\.\w{6}\n$/],
  ['swift test --filter "a b"', /^test,--disable-sandbox,--filter,a b,$/],
  ['swift --version', /^--version,$/],
])('the stand-in for `%s` does what Seatbelt allows', async (command, output) => {
  const box = sandbox({ git: false });
  box.write({ [join(box.path, 'swift')]: '#!/bin/sh\nprintf %s, "$@"\n' });
  const { stdout } = await box.shell(command, { env: { PATH: `${join(ROOT, 'reporters/seatbelt')}:${box.path}` } });
  expect(stdout.replace(box.env.TMPDIR, 'TMP')).toMatch(output);
});
