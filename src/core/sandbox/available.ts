import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import which from 'which';
import { errorCode, errorMessage, UnavailableError } from '../errors.ts';
import { runChild } from '../process/run.ts';
import { oneLine } from '../text/printable.ts';
import type { Bounds } from './bounds.ts';
import { bubblewrap } from './bubblewrap.ts';
import { privateLoopback } from './macos.ts';
import { isMac } from './platform.ts';
import { seatbelt } from './seatbelt.ts';

const INSTALLERS = {
  'apt-get': 'apt-get install',
  dnf: 'dnf install',
  pacman: 'pacman -S',
  zypper: 'zypper install',
  apk: 'apk add',
};

const APPARMOR = `Ubuntu lets only the programs that a profile names use a user namespace. Give bubblewrap one:
  echo 'abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }' | sudo tee /etc/apparmor.d/bwrap
  sudo apparmor_parser --replace /etc/apparmor.d/bwrap`;

const NAMESPACES = `bubblewrap needs user namespaces. Allow them: sudo sysctl -w user.max_user_namespaces=15000
For a container: docker run --security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined`;

/** Each attempt that succeeds leaves its file. Only a Mac is given a port, and its bash can connect to one. */
const TRIAL =
  'echo > inside/written; echo > written; [ -z "$1" ] || { (: > "/dev/tcp/127.0.0.1/$1") && echo > inside/connected; }';

const probes = new Map<boolean, Promise<UnavailableError | undefined>>();

/** Why no sandbox can be had here, if none can. One is trusted only once it has been seen to hold. */
export function sandboxObstacle({ hasNetwork = false } = {}): Promise<UnavailableError | undefined> {
  const probing = probes.get(hasNetwork) ?? probe(hasNetwork).then(() => undefined, asObstacle);
  probes.set(hasNetwork, probing);
  return probing;
}

export async function assertSandbox({ hasNetwork = true } = {}): Promise<void> {
  const obstacle = await sandboxObstacle({ hasNetwork });
  if (obstacle) throw obstacle;
}

/** It is looked for on Polaris's own PATH, since a check's starts in the project, where anything can bear its name. */
export function sandboxProgram(): string {
  const name = isMac() ? 'sandbox-exec' : 'bwrap';
  const found = which.sync(name, { nothrow: true });
  if (found) return found;
  const installer = Object.entries(INSTALLERS).find(([program]) => which.sync(program, { nothrow: true }))?.[1];
  throw new UnavailableError(
    `there is no sandbox: ${name} was not found`,
    isMac() ? 'Put /usr/bin on PATH.' : `Install it: sudo ${installer ?? INSTALLERS['apt-get']} bubblewrap`,
  );
}

function asObstacle(error: unknown): UnavailableError {
  if (error instanceof UnavailableError) return error;
  if (!errorCode(error)) throw error;
  return new UnavailableError(`the sandbox can't be tried: ${errorMessage(error)}`, 'See that TMPDIR can be written.');
}

async function probe(hasNetwork: boolean): Promise<void> {
  const command = sandboxProgram();
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'polaris-probe-')));
  // Linux gives a sandbox a loopback of its own, or fails to start it. On a Mac that rests on our rules.
  const service = isMac() && !hasNetwork ? createServer((socket) => socket.destroy()) : undefined;
  try {
    mkdirSync(join(folder, 'inside'));
    if (service) await once(service.listen(0, '127.0.0.1'), 'listening');
    const address = service?.address();
    const port = address && typeof address === 'object' ? String(address.port) : '';
    const bounds: Bounds = {
      writable: [join(folder, 'inside')],
      guarded: [],
      hidden: [],
      readable: [],
      blanks: new Map(),
    };
    const args = isMac()
      ? [...seatbelt(bounds, hasNetwork ? 'open' : await privateLoopback([])), '/bin/bash']
      : [...bubblewrap({ bounds, needed: [folder], swaps: [], hasNetwork }, folder), '/bin/sh'];
    const { stderr } = await runChild({ command, args: [...args, '-c', TRIAL, 'sh', port], cwd: folder, brief: true });

    const happened = (file: string) => existsSync(join(folder, file));
    if (!happened('inside/written')) throw cannotStart(stderr.toString());
    if (happened('written')) throw doesNotHold(command, 'a write outside its folder');
    if (happened('inside/connected')) throw doesNotHold(command, 'a connection to a service on this machine');
  } finally {
    service?.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

function cannotStart(stderr: string): UnavailableError {
  const onLinux = /uid map|RTM_NEWADDR/.test(stderr) ? APPARMOR : NAMESPACES;
  return new UnavailableError(
    `the sandbox can't start, or can't write its own folder: ${oneLine(stderr, 200)}`,
    isMac() ? "Seatbelt can't start inside another sandbox, such as an agent's. Run Polaris outside it." : onLinux,
  );
}

function doesNotHold(program: string, leak: string): UnavailableError {
  return new UnavailableError(
    `the sandbox is not used, because it let through ${leak}`,
    `Check that ${program} is the system's own. If it is, report this as a bug in Polaris.`,
  );
}
