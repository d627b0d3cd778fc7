// Seatbelt can only refuse. What bubblewrap does with mounts and namespaces is done here by other means.
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { userFolder } from '../config/locations.ts';
import { UnavailableError } from '../errors.ts';
import { installedFile } from '../installation.ts';
import { runChild } from '../process/run.ts';
import { makeFolder } from '../store/make-folder.ts';
import { oneLine } from '../text/printable.ts';
import type { Bounds } from './bounds.ts';
import { isListed } from './hosts.ts';

/** Without the network a sandbox still shares loopback, less the ports that it is kept from. */
export interface Loopback {
  closedPorts: readonly number[];
  hasProxy: boolean;
}

/** Loopback, less every port that a program outside listens on now, unless `hosts` lists it or it is the proxy's. */
export async function privateLoopback(hosts: readonly string[], proxyPort?: number): Promise<Loopback> {
  const hasProxy = proxyPort !== undefined;
  const { code, stdout, stderr } = await runChild({
    command: 'netstat',
    args: ['-an', '-p', 'tcp'],
    cwd: '/',
    env: { PATH: `/usr/sbin:${process.env.PATH}`, LC_ALL: 'C' },
    brief: true,
  });
  if (code !== 0)
    throw new UnavailableError(`the sandbox can't list the ports in use: ${oneLine(stderr.toString(), 200)}`);
  const taken = [...stdout.toString().matchAll(/\.(\d+) +\S+ +LISTEN\b/g)].map(([, port]) => Number(port));
  return {
    closedPorts: [...new Set(taken)].filter(
      (port) => port !== proxyPort && !isListed(hosts, 'localhost', String(port)),
    ),
    hasProxy,
  };
}

/** On a Mac many programs pass over `TMPDIR`. These send them to `folder` all the same. */
export function macVariables(folder: string, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  // Seatbelt does not know 127.0.0.1 in the IPv6 form that Java gives it.
  const java = [`"-Djava.io.tmpdir=${folder}"`, '-Djava.net.preferIPv4Stack=true', env.JAVA_TOOL_OPTIONS ?? ''];
  return {
    CLAUDE_CODE_TMPDIR: folder,
    TMPPREFIX: join(folder, 'zsh'),
    xcrun_db: join(folder, 'xcrun_db'),
    CLANG_MODULE_CACHE_PATH: join(folder, 'clang'),
    JAVA_TOOL_OPTIONS: java.join(' ').trim(),
    PATH: `${installedFile('reporters/seatbelt')}:${env.PATH}`,
  };
}

const innerHome = () => join(userFolder('cache'), 'sandbox', 'home');

/** Polaris's own folders are hidden, but for one in them that nothing outside reads. */
export function withInnerHome(bounds: Bounds): Bounds {
  const made = (folder: string) => {
    makeFolder(folder);
    return realpathSync.native(folder);
  };
  return {
    ...bounds,
    writable: [...bounds.writable, made(innerHome())],
    hidden: [...bounds.hidden, made(userFolder('cache')), made(userFolder('state'))],
  };
}

/** These send a Polaris command inside, such as the lent server, to that folder. */
export function innerVariables(): Record<string, string> {
  const kinds = ['cache', 'state', 'config'];
  return Object.fromEntries(kinds.map((kind) => [`XDG_${kind.toUpperCase()}_HOME`, join(innerHome(), kind)]));
}
