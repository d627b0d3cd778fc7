import { expect, test } from 'vitest';
import { messagesApi } from '../../support/messages-api.ts';
import { proxyBox } from '../../support/proxy.ts';
import { isAlive, until } from '../../support/sandbox.ts';

const newBox = async () => proxyBox(await messagesApi());
const around = (script) => ['polaris-proxy', '--', 'sh', '-c', script];

test('the command keeps its input, output, arguments and exit code', async () => {
  const box = await newBox();
  const words = [
    ...around('cat; printf "[%s]" "$@"; echo oops >&2; exit 7'),
    'sh',
    '--help',
    '007',
    'a b',
    '',
    '--',
    '--cache',
  ];
  expect(await box.run(words, { input: 'piped ' })).toEqual({
    code: 7,
    stdout: 'piped [--help][007][a b][][--][--cache]',
    stderr:
      'oops\npolaris-proxy: no request came through. sh may ignore ANTHROPIC_BASE_URL, or override it in its settings.\n',
  });
  expect(box.git('status', '--porcelain')).toBe('');
});

test('it listens on loopback only', async () => {
  expect((await (await newBox()).proxy()).url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
});

test.each([
  ['SIGINT', 130],
  ['SIGTERM', 143],
  ['SIGHUP', 129],
  ['SIGKILL', 'SIGKILL'],
])('%s ends the command and what it started', async (signal, code) => {
  const child = (await newBox()).start(around('sleep 600 & echo $$ $!; wait'));
  const pids = (await until(() => child.output.stdout)).trim().split(' ');
  child.kill(signal);
  expect((await child.done).code).toBe(code);
  await until(() => !pids.some(isAlive));
});

test('a command that handles Ctrl-C keeps its proxy, however often that comes', async () => {
  const api = await messagesApi();
  const script = `let count = 0;
    process.on('SIGINT', async () => {
      await (await fetch(process.env.ANTHROPIC_BASE_URL + '/v1/messages', { method: 'POST' })).text();
      console.log(++count);
      if (count === 3) process.exit(5);
    });
    setInterval(() => {}, 1000);
    console.log(0);`;
  const child = proxyBox(api).start(['polaris-proxy', '--', 'node', '-e', script]);
  for (const count of '012') {
    await until(() => child.output.stdout.includes(count));
    child.kill('SIGINT');
  }
  expect([(await child.done).code, api.requests.length]).toEqual([5, 3]);
});

test('what a command leaves running on purpose is left', async () => {
  const { stdout } = await (await newBox()).run(around('sleep 600 >/dev/null 2>&1 & echo $!'));
  expect(isAlive(stdout)).toBe(true);
  process.kill(Number(stdout));
});

test.each([
  [[], {}, 2, 'no command was given'],
  [['--', 'no-such-program'], {}, 3, 'no-such-program was not found'],
  [['--', 'touch', 'ran'], { ANTHROPIC_BASE_URL: 'not an address' }, 2, 'ANTHROPIC_BASE_URL is not an http or https'],
  [['touch', 'ran', '-c'], {}, 2, 'unknown flag -c'],
])('%j with %j starts nothing', async (args, env, code, message) => {
  const box = await newBox();
  const result = await box.run(['polaris-proxy', ...args], { env });
  expect([result.code, result.stderr, box.exists('ran')]).toEqual([code, expect.stringContaining(message), false]);
});
