import { createRequire } from 'node:module';
import type Sqlite from 'better-sqlite3';
import { errorCode, errorMessage, UnavailableError } from '../errors.ts';
import { installedFile } from '../installation.ts';
import { oneLine, shellWord } from '../text/printable.ts';

// The native module is loaded by the first connection, so that a command with no store doesn't wait for it.
const load: {
  (name: 'better-sqlite3'): typeof Sqlite;
  (name: 'better-sqlite3/package.json'): { version: string };
} = createRequire(import.meta.url);

/** From this version on it ships built, for every Node that has this Node-API. Any other Node it crashes. */
const PREBUILT = { version: 13, nodeApi: 10, node: '22.14' };

/** A version manager may run Polaris with another Node than the one that its SQLite was installed for. */
export function newConnection(path: string, options: Sqlite.Options): Sqlite.Database {
  if (
    Number(process.versions.napi) < PREBUILT.nodeApi &&
    Number.parseInt(load('better-sqlite3/package.json').version, 10) >= PREBUILT.version
  ) {
    throw misfit(`it needs Node ${PREBUILT.node} or later`);
  }
  try {
    return new (load('better-sqlite3'))(path, options);
  } catch (error) {
    const message = errorMessage(error);
    if (message.includes('NODE_MODULE_VERSION')) throw misfit('it was built for another version of Node');
    if (errorCode(error) === 'ERR_DLOPEN_FAILED' || message.includes('Could not locate the bindings file'))
      throw misfit(oneLine(message, 200));
    throw error;
  }
}

function misfit(reason: string): UnavailableError {
  const polaris = shellWord(installedFile('bin/polaris'));
  // Under such a Node, npm would choose the same SQLite again.
  const isTooOld = Number(process.versions.napi) < PREBUILT.nodeApi && !process.versions.node.startsWith('20.');
  return new UnavailableError(
    `the SQLite that was installed with Polaris does not load in Node ${process.versions.node}: ${reason}`,
    isTooOld
      ? `Use Node ${PREBUILT.node} or later.`
      : `Uninstall Polaris and install it again under this Node (in a clone: npm ci), or start it with the Node that installed it: /path/to/node ${polaris} COMMAND`,
  );
}
