import { expect, test } from 'vitest';
import { runChild } from '../../../src/core/process/run.ts';
import { isAlive, sandbox, until } from '../../support/sandbox.ts';

// Prints the pid of a grandchild that has left the process group.
const DAEMON = `const child = require('node:child_process').spawn('sleep', ['600'], { detached: true, stdio: 'ignore' });
  child.unref(); console.log(child.pid);`;

test('a daemon that a finished child left behind is ended', async () => {
  const { dir, env } = sandbox({ git: false });
  const { code, stdout } = await runChild({ command: 'node', args: ['-e', DAEMON], cwd: dir, env });
  expect(code).toBe(0);
  expect(Number(stdout)).toBeGreaterThan(1);
  await until(() => !isAlive(stdout));
});

test('an abort ends a child that ignores SIGTERM, and throws its reason', async () => {
  const box = sandbox({ git: false });
  const controller = new AbortController();
  const args = ['-c', 'trap "" TERM; echo $$ > pid.new; mv pid.new pid; while :; do sleep 1; done'];
  const run = runChild({ command: 'sh', args, cwd: box.dir, env: box.env, signal: controller.signal });
  await until(() => box.exists('pid'));
  controller.abort(new Error('enough'));
  await expect(run).rejects.toThrow('enough');
  expect(isAlive(box.read('pid'))).toBe(false);
});

test('a timeout is a value, not an error', async () => {
  const { dir, env } = sandbox({ git: false });
  expect(await runChild({ command: 'sleep', args: ['600'], cwd: dir, env, timeoutMs: 50 })).toMatchObject({
    timedOut: true,
    code: null,
  });
});

test('a missing program is named', async () => {
  const { dir, env } = sandbox({ git: false });
  await expect(runChild({ command: 'absent', args: [], cwd: dir, env })).rejects.toThrow('absent was not found');
});
