import { copyFileSync, existsSync, mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { type GitOptions, git } from '../../git/git.ts';
import { startChild } from '../../process/child.ts';
import { MINUTE } from '../../text/units.ts';

// It waits for its input to close, which the kernel does even after `kill -9`. The second try is for read-only
// folders, and for what a dying child still wrote.
const JANITOR = 'read -r _; rm -rf "$1" || { sleep 1; chmod -R u+w "$1"; rm -rf "$1"; }';

/** A throw-away repository that can read a checkout's objects. */
export interface Scratch {
  readonly path: string;
  /** For git in the user's checkout: its settings and filters apply, but the objects and index written are these. */
  readonly borrowing: GitOptions & { env: NodeJS.ProcessEnv };
}

export async function withScratch<T>(
  folder: string,
  signal: AbortSignal,
  work: (scratch: Scratch) => Promise<T>,
): Promise<T> {
  const parent = realpathSync(mkdtempSync(join(tmpdir(), 'polaris-copy-')));
  const janitor = await startChild({
    command: '/bin/sh',
    args: ['-c', `exec 2>/dev/null; ${JANITOR}`, 'polaris-janitor', parent],
    cwd: '/',
    env: { PATH: `/usr/bin:/bin:${process.env.PATH}` },
    brief: true,
  });
  try {
    const path = join(parent, basename(folder));
    await createRepository(path, folder);
    const env = { GIT_OBJECT_DIRECTORY: join(path, '.git/objects'), GIT_INDEX_FILE: join(path, '.git/index') };
    return await work({ path, borrowing: { env, signal } });
  } finally {
    await janitor.stop(5 * MINUTE);
  }
}

async function createRepository(path: string, source: string): Promise<void> {
  const facts = await git(source, ['rev-parse', '--show-object-format', '--git-common-dir']);
  const [format, commonFolder = ''] = facts.split('\n');
  mkdirSync(path);
  await git(path, ['init', '--quiet', '--template=', `--object-format=${format}`]);
  writeFileSync(join(path, '.git/objects/info/alternates'), `${resolve(source, commonFolder, 'objects')}\n`);
  const shallow = resolve(source, commonFolder, 'shallow');
  if (existsSync(shallow)) copyFileSync(shallow, join(path, '.git/shallow'));
}
