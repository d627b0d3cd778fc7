import { once } from 'node:events';
import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startFailure } from './child.ts';
import { startWatchdog } from './reaper.ts';

// It waits for its input to close, which the kernel does even after `kill -9`. The second try is for read-only
// folders, and for what a dying child still wrote.
const JANITOR = 'read -r _; rm -rf "$1" || { sleep 1; chmod -R u+w "$1"; rm -rf "$1"; }';

export interface TemporaryFolder {
  readonly path: string;
  remove(): Promise<void>;
}

/** A folder that does not outlast this process, however that ends. One that is never removed does not hold it up. */
export async function openTemporaryFolder(purpose: string): Promise<TemporaryFolder> {
  const path = realpathSync.native(mkdtempSync(join(tmpdir(), `polaris-${purpose}-`)));
  const janitor = startWatchdog(JANITOR, 'polaris-janitor', path);
  await once(janitor, 'spawn').catch((error: unknown) => {
    throw startFailure('/bin/sh', error);
  });
  const done = once(janitor, 'exit');
  janitor.unref();
  return {
    path,
    async remove() {
      janitor.ref();
      janitor.stdin.destroy();
      await done;
    },
  };
}
