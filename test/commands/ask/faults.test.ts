import { expect, test } from 'vitest';
import { askBox } from '../../support/ask.ts';
import { isAlive, until } from '../../support/sandbox.ts';

const never = () => new Promise(() => {});

test("log lines and unknown updates on the protocol's stdout don't disturb the turn", async () => {
  const box = askBox(({ update }) => {
    process.stdout.write('Loaded cached credentials.\n{"level":"info"}\n[1]\n');
    update({ sessionUpdate: 'something_new' });
    return 'Hello.';
  });
  expect(await box.ask(['Hi'])).toEqual({ code: 0, stdout: 'Hello.\n', stderr: '' });
});

test("text that arrives just after the turn's reply is in the answer", async () => {
  const box = askBox(({ say }) => {
    setTimeout(() => say(' late'), 20);
    return 'Early and';
  });
  expect(JSON.parse((await box.ask(['--json', 'Hi'])).stdout).text).toBe('Early and late');
});

test.each(['initialize', 'session/new'])('an agent that never answers %s is ended, with a message', async (method) => {
  const box = askBox(undefined, { methods: { [method]: never }, start_timeout: '5s' });
  const { code, stderr } = await box.ask(['Hi']);
  expect(code).toBe(3);
  expect(stderr).toContain(`mine did not answer ${method} within 5s`);
});

test('a slow start of 40 seconds still works', async () => {
  const initialize = async ({ sleep, usual }) => (await sleep(40_000), usual());
  expect((await askBox(undefined, { methods: { initialize } }).ask(['Hi'])).stdout).toBe('Hello.\n');
});

test('a cancelled turn that is reported as end_turn is not a success', async () => {
  const box = askBox(async ({ cancelled }) => (await cancelled, 'All done!'));
  expect(await box.ask(['--timeout', '5', 'Hi'])).toMatchObject({
    code: 4,
    stderr: expect.stringContaining('timed out after 5s'),
  });
  expect(box.calls()).toMatchObject([{ status: 'timeout' }]);
});

test.each([
  ['exit', 0],
  ['timeout', 4],
  ['SIGINT', 130],
  ['SIGTERM', 143],
  ['SIGKILL', 'SIGKILL'],
])('after %s, nothing is left of a wrapped agent that ignores cancel and signals', async (ending, code) => {
  const box = askBox(
    async ({ write, options }) => {
      process.on('SIGTERM', () => {});
      setInterval(() => {}, 1000);
      const { spawn } = process.getBuiltinModule('node:child_process');
      const daemon = spawn('sleep', ['600'], { detached: true, stdio: 'ignore' });
      write('../pids', JSON.stringify([process.ppid, process.pid, daemon.pid]));
      return options.ending === 'exit' ? 'Bye.' : new Promise(() => {});
    },
    { options: { ending } },
  );
  box.configure({ agents: { mine: { command: 'sh', args: ['-c', `node ${box.agent.args.join(' ')}; true`] } } });
  const child = box.start(['polaris-ask', 'Hi', ...(ending === 'timeout' ? ['--timeout', '8'] : [])]);
  const pids = JSON.parse(await until(() => box.exists('../pids') && box.read('../pids')));
  if (ending.startsWith('SIG')) child.kill(ending);
  expect((await child.done).code).toBe(code);
  if (ending === 'SIGKILL') await until(() => !pids.some(isAlive));
  expect(pids.filter(isAlive)).toEqual([]);
});

test('an agent that dies mid-turn is exit 3, with the end of its stderr', async () => {
  const box = askBox(({ say }) => {
    say('Half');
    console.error(`${'noise\n'.repeat(500)}out of memory`);
    process.exit(7);
  });
  const { code, stdout, stderr } = await box.ask(['Hi']);
  expect({ code, stdout }).toEqual({ code: 3, stdout: 'Half\n' });
  expect(stderr).toMatch(/^polaris-ask: mine exited with code 7[^]{0,200}out of memory\n$/);
});

test('an agent that speaks another version of the protocol is refused', async () => {
  const box = askBox(undefined, { methods: { initialize: () => ({ protocolVersion: 9 }) } });
  expect(await box.ask(['Hi'])).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('speaks protocol version 9'),
  });
});

test.each([
  [{ code: -32000, message: 'Authentication required' }, 'signed_out'],
  [{ code: -32603, message: 'Internal error', data: { details: '429 Too Many Requests' } }, 'rate_limit'],
  [{ code: -32603, message: 'API Error: 529 Overloaded' }, 'outage'],
  [{ code: -32603, message: 'Something broke' }, 'failed'],
])('the error %j is recorded as %s', async (error, status) => {
  const box = askBox(({ options }) => Promise.reject(options), { options: error });
  expect((await box.ask(['Hi'])).code).toBe(3);
  expect(box.calls()).toMatchObject([{ status }]);
});

test('a closed pipe ends the command quietly, and the agent with it', async () => {
  const box = askBox(async ({ say, sleep }) => {
    for (;;) await sleep(5, say('line\n'));
  });
  expect(await box.shell('polaris-ask Hi | head -1')).toEqual({ code: 0, stdout: 'line\n', stderr: '' });
  expect(isAlive(box.agent.turns()[0].pid)).toBe(false);
});

test('a reply to no request is dropped without a word', async () => {
  const initialize = ({ send, usual }) => (send({ id: '\x1b[2J', result: {} }), send({}), usual());
  const box = askBox(undefined, { methods: { initialize } });
  expect(await box.ask(['Hi'])).toEqual({ code: 0, stdout: 'Hello.\n', stderr: '' });
});
