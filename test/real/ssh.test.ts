import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { askBox, asking } from '../support/ask.ts';
import { isAlive, until } from '../support/sandbox.ts';

/** Starts an sshd of the test's own on loopback, and returns the arguments with which ssh reaches it. */
async function startSshd({ base }) {
  const [hostKey, key] = ['host-key', 'key'].map((name) => join(base, name));
  for (const file of [hostKey, key]) execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', file]);
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const port = String(probe.address().port);
  probe.close();

  if (process.getuid() === 0) mkdirSync('/run/sshd', { recursive: true });
  const options = (...settings) => settings.flatMap((setting) => ['-o', setting]);
  const settings = options(
    'ListenAddress=127.0.0.1',
    `AuthorizedKeysFile=${key}.pub`,
    'StrictModes=no',
    'PidFile=none',
    'PasswordAuthentication=no',
  );
  const sshd = spawn('/usr/sbin/sshd', ['-D', '-e', '-f', '/dev/null', '-h', hostKey, '-p', port, ...settings]);
  onTestFinished(() => void sshd.kill());
  await once(sshd.stderr, 'data');
  const trust = options(
    'StrictHostKeyChecking=no',
    'UserKnownHostsFile=/dev/null',
    'BatchMode=yes',
    'IdentitiesOnly=yes',
  );
  return ['-F', '/dev/null', '-i', key, '-p', port, ...trust, '127.0.0.1'];
}

test('an agent on another host works in its remote folder, under the policy, and cannot read local files', async () => {
  const turn = asking(async ({ cwd, read, permit, get, prompt }) =>
    [read('where.txt'), Boolean(process.env.SSH_CONNECTION), await permit('edit', `${cwd}/a`), await get(prompt)].join(
      ' ',
    ),
  );
  const box = askBox(turn, { tools: ['ssh'], files: { 'where.txt': 'local', '../far/where.txt': 'remote' } });
  const command = ['ssh', ...(await startSshd(box)), process.execPath, ...box.agent.args];
  await box.run(['polaris-agents', 'add', 'far', '--remote-folder', join(box.base, 'far'), '--', ...command]);

  const answer = await box.ask(['far', '--policy', 'read', join(box.dir, 'where.txt')]);
  expect(answer.stdout, answer.stderr).toBe('remote true reject refused\n');
  await until(() => !isAlive(box.agent.turns()[0].pid));
  expect((await box.ask(['far', '--bare', 'Hello'])).code).toBe(2);
});
