import type { Stats } from 'node:fs';
import { basename, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { watch } from 'chokidar';
import { PLAN_FILE, STATE_FOLDER } from '../config/locations.ts';
import { errorMessage, UnavailableError } from '../errors.ts';
import { DAY, SECOND } from '../text/units.ts';
import { openWorkspace, type Workspace } from '../workspace.ts';
import { type Known, readStatus, type Status } from './status.ts';
import { TRANSCRIPTS } from './transcripts.ts';

// An agent's words come as a stream of small writes, which should not each cost a reading.
const SETTLING_MS = 100;

// No file tells that time has passed or that a loop was killed, and the project's own files are not watched for drift.
const TICK = { running: SECOND, idle: 30 * SECOND };

// Merely reading the index makes and removes its -wal file, so that one is not among these.
const STATE_FILES = ['loop-state.yaml', 'history.db', 'history.db-wal', 'index.db'];
const WATCHED = new Set(['', PLAN_FILE, STATE_FOLDER, ...STATE_FILES.map((name) => `${STATE_FOLDER}/${name}`)]);

/** Gives the status now, and again whenever it may have changed, until `signal` aborts. */
export async function* watchStatus(opened: Workspace, signal: AbortSignal): AsyncGenerator<Status> {
  const { root } = opened;
  const changed = new Set<string>();
  let workspace = opened;
  let failure: unknown;
  let wake = () => {};

  const watcher = watch(root, {
    ignored: (path, stats) => !isWatched(relative(root, path), stats),
    ignoreInitial: true,
    followSymlinks: false,
  });
  watcher.on('all', (event, path) => {
    // An open history would go on showing a file that has been deleted.
    if (event === 'unlink' && basename(path) === 'history.db') workspace.close();
    changed.add(basename(path));
    wake();
  });
  watcher.on('error', (error) => {
    failure = error;
    wake();
  });
  signal.addEventListener('abort', () => wake());

  try {
    await new Promise<void>((resolve) => watcher.once('ready', resolve));
    let known: Known = {};
    let measuredAt = 0;
    while (!signal.aborted) {
      if (failure)
        throw new UnavailableError(`${root} can't be watched: ${errorMessage(failure)}`, 'Leave out --watch.');
      changed.clear();
      const status = await readStatus(workspace, signal, known);
      if (!known.drift) measuredAt = status.at;
      yield status;

      if (changed.size === 0 && !signal.aborted) {
        const timer = setTimeout(() => wake(), status.loop?.condition === 'running' ? TICK.running : TICK.idle);
        await new Promise<void>((resolve) => (wake = resolve));
        clearTimeout(timer);
      }
      await sleep(SETTLING_MS);
      known = workspace.inProject ? stillKnown(status, changed, Date.now() - measuredAt) : {};
      if (!workspace.inProject) {
        workspace.close();
        workspace = await openWorkspace(root);
      }
    }
  } finally {
    await watcher.close();
  }
}

function isWatched(path: string, stats: Stats | undefined): boolean {
  if (!`${path}/`.startsWith(`${TRANSCRIPTS}/`)) return WATCHED.has(path);
  return !stats?.isFile() || Date.now() - stats.mtimeMs < DAY;
}

function stillKnown({ drift, usage }: Status, changed: ReadonlySet<string>, driftAge: number): Known {
  return {
    drift: changed.has('index.db') || driftAge >= TICK.idle ? undefined : drift,
    usage: changed.has('history.db') || changed.has('history.db-wal') ? undefined : usage,
  };
}
