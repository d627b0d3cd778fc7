import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { hostname, userInfo } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import which from 'which';
import { DONE, loopBox, planOf } from '../support/loop.ts';
import { qaConfig } from '../support/qa.ts';
import { isAlive, sandbox, until } from '../support/sandbox.ts';
import { addRealAgent } from './support/agents.ts';
import { scriptedModel } from './support/model.ts';

const system = (tool) => which.sync(tool, { path: `${process.env.PATH}:/usr/sbin` });

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

function daemon(box, [command, ...args]) {
  const child = spawn(system(command), args, { env: { ...box.env, PATH: '/usr/bin:/bin' }, stdio: 'ignore' });
  box.onTestFinished(() => void child.kill('SIGKILL'));
}

/** Words that run a command with the project, and its workspaces, out of its sight. */
function blindfold(box) {
  const script = `#!/bin/sh\nexport HOME=${box.home} PATH=${box.env.PATH} TMPDIR=${box.env.TMPDIR}
exec ${system('bwrap')} --dev-bind / / --tmpfs ${box.dir} --tmpfs ${box.home}/.local --tmpfs ${box.home}/polaris-workspaces --chdir / "$@"\n`;
  box.write({ '../blind': script });
  return join(box.base, 'blind');
}

async function slurm(box) {
  const at = (name) => join(box.base, 'slurm', name);
  const nodes = [];
  for (const name of ['n1', 'n2'])
    nodes.push(`NodeName=${name} NodeHostname=${hostname()} NodeAddr=127.0.0.1 Port=${await freePort()} CPUs=2`);
  const settings = `ClusterName=test SlurmctldHost=${hostname()}(127.0.0.1) SlurmctldPort=${await freePort()} SlurmUser=${userInfo().username}
SlurmdUser=${userInfo().username} AuthInfo=socket=${at('socket')} ProctrackType=proctrack/linuxproc TaskPlugin=task/none MpiDefault=none
SelectType=select/cons_tres SlurmdParameters=config_overrides StateSaveLocation=${at('state')} SlurmdSpoolDir=${at('spool-%n')}
SlurmctldPidFile=${at('pid')} SlurmdPidFile=${at('pid-%n')} ReturnToService=2 KillWait=1 SchedulerParameters=sched_interval=1`;
  box.write({
    [at('slurm.conf')]: [...settings.split(/\s/), ...nodes, 'PartitionName=all Nodes=n1,n2 Default=YES\n'].join('\n'),
    [at('key')]: randomBytes(64),
  });
  execFileSync('chmod', ['600', at('key')]);
  box.env.SLURM_CONF = at('slurm.conf');
  daemon(box, [
    'munged',
    '-F',
    '-f',
    '--key-file',
    at('key'),
    '-S',
    at('socket'),
    '--pid-file',
    at('munge.pid'),
    '--seed-file',
    at('seed'),
  ]);
  await until(() => box.exists(at('socket')));
  for (const words of [
    ['slurmctld', '-D'],
    ['slurmd', '-D', '-N', 'n1'],
    ['slurmd', '-D', '-N', 'n2'],
  ])
    daemon(box, words);
  await until(async () => (await box.run([system('sinfo'), '-ho', '%D %t'])).stdout === '2 idle\n');
  return {
    words: [system('srun'), '--ntasks=1', blindfold(box)],
    cancel: () => box.run([system('scancel'), '--partition=all']),
  };
}

async function sshd(box) {
  const at = (name) => join(box.base, name);
  const port = await freePort();
  for (const key of ['host', 'user']) execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', at(key)]);
  box.write({
    [at('sshd.conf')]:
      `ListenAddress 127.0.0.1:${port}\nHostKey ${at('host')}\nAuthorizedKeysFile ${at('user.pub')}\nStrictModes no\nPidFile none\n`,
  });
  execFileSync('mkdir', ['-p', '/run/sshd']);
  daemon(box, ['sshd', '-D', '-f', at('sshd.conf')]);
  const options = [
    'BatchMode=yes',
    'StrictHostKeyChecking=no',
    'UserKnownHostsFile=/dev/null',
    'IdentitiesOnly=yes',
  ].flatMap((option) => ['-o', option]);
  const ssh = [system('ssh'), '-F', '/dev/null', ...options, '-i', at('user'), '-p', String(port), '127.0.0.1'];
  await until(async () => (await box.run([...ssh, 'true'])).code === 0);
  return { words: [...ssh, blindfold(box)], cancel: () => box.run([system('pkill'), '-f', `ssh .*${at('user')}`]) };
}

describe.each([slurm, sshd].map((start) => [start.name, start]))('through %s', (_, start) => {
  test('a plan is finished although a job is cancelled, and then the coordinator killed', async () => {
    const box = loopBox({
      plan: planOf(['a'], ['b', 'c', 'd']),
      worker: async ({ name, nth, create, exists, sleep, shell }) => {
        if (shell('ls -A ~/../project') !== '') return 'BLOCKED: the project is in sight';
        if (name !== 'a' || nth > 2) return create();
        // Work is sent home every ten seconds.
        if (!exists('src/a.txt')) create('draft');
        shell(`cp src/a.txt ~/seen-${nth}`);
        await sleep(600_000);
      },
    });
    const { words, cancel } = await start(box);
    box.configure({ launchers: { far: words } });
    const loop = box.start(['polaris-loop', '--on', 'far', '--jobs', '3']);
    await until(() => box.worker.turns()[0] && box.state().tasks.some(({ work }) => work.tree !== work.base));
    await cancel();
    const { pid } = await until(() => box.exists(`${box.home}/seen-2`) && box.worker.turns()[1]);
    loop.kill('SIGKILL');
    await until(() => !isAlive(pid));

    const { stdout, stderr } = await box.loop('--on', 'far', '--jobs', '3', '--json');
    expect(JSON.parse(stdout), stderr).toMatchObject({ finished: true, commits: 4, iterations: 5 });
  });
});

test('a real agent does a task through a launcher', async () => {
  const box = sandbox({
    files: { ...qaConfig({ checks: { test: 'true' } }), 'Polaris.md': planOf(['Create a\n  - check: `test -f a`']) },
  });
  const model = await scriptedModel(box, ({ prompt, results }) =>
    !prompt.includes('# Your task') ? 'VERDICT: PASS' : results.length > 0 ? DONE : { shell: 'echo made > a' },
  );
  await addRealAgent(box, 'qwen', model);
  box.configure({ launchers: { far: [blindfold(box)] } });
  const { code, stderr } = await box.run(['polaris-loop', '--policy', 'auto', '--on', 'far']);
  expect([code, box.read('a')], stderr).toEqual([0, 'made\n']);
});
