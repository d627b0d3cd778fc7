import { type Stats, statSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type FSWatcher, watch } from 'chokidar';
import { PLAN_FILE, STATE_FOLDER } from '../config/locations.ts';
import { errorMessage, UnavailableError } from '../errors.ts';
import { isWithin } from '../text/paths.ts';
import { DAY, SECOND } from '../text/units.ts';
import { openContext, type Context } from '../context.ts';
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
export async function* watchStatus(opened: Context, signal: AbortSignal): AsyncGenerator<Status> {
  let context = opened;
  while (!signal.aborted) {
    yield* watchWhileSame(context, signal);
    context.close();
    context = await openContext(opened.root);
  }
}

/**
 * A watcher follows a folder and an open history a file, not their names, and no event tells for sure that one has been
 * removed and made again. So this ends when either is another, for the caller to begin anew.
 */
async function* watchWhileSame(context: Context, signal: AbortSignal): AsyncGenerator<Status> {
  const { root } = context;
  const identity = identityOf(root);
  const changed = new Set<string>();
  let failure: unknown;
  let wake = () => {};
  const awaken = () => wake();

  const watcher = watchFiles(root);
  watcher.on('all', (_, path) => {
    changed.add(basename(path));
    wake();
  });
  watcher.on('error', (error) => {
    failure = error;
    wake();
  });
  const lookout = setInterval(() => identityOf(root) !== identity && wake(), SECOND / 2);
  signal.addEventListener('abort', awaken);

  try {
    await new Promise<void>((resolve) => watcher.once('ready', resolve));
    let known: Known = {};
    let measuredAt = 0;
    while (!signal.aborted && identityOf(root) === identity) {
      if (failure)
        throw new UnavailableError(`${root} can't be watched: ${errorMessage(failure)}`, 'Leave out --watch.');
      changed.clear();
      const status = await readStatus(context, signal, known);
      if (!known.drift) measuredAt = status.at;
      yield status;

      if (changed.size === 0 && !signal.aborted) {
        const timer = setTimeout(awaken, status.loop?.condition === 'running' ? TICK.running : TICK.idle);
        await new Promise<void>((resolve) => (wake = resolve));
        clearTimeout(timer);
      }
      await sleep(SETTLING_MS);
      // Outside a project, any change may have made one.
      if (!context.inProject) return;
      known = stillKnown(status, changed, Date.now() - measuredAt);
    }
  } finally {
    clearInterval(lookout);
    signal.removeEventListener('abort', awaken);
    await watcher.close();
  }
}

/** A new file can get the inode of one that was just removed, but not its time of birth. */
function identityOf(root: string): string {
  return [STATE_FOLDER, `${STATE_FOLDER}/history.db`]
    .map((path) => statSync(join(root, path), { throwIfNoEntry: false }))
    .map((stats) => `${stats?.ino} ${stats?.birthtimeMs}`)
    .join();
}

function watchFiles(root: string): FSWatcher {
  const ignored = (path: string, stats?: Stats) => !isWatched(relative(root, path), stats);
  return watch(root, { ignored, ignoreInitial: true, followSymlinks: false });
}

function isWatched(path: string, stats: Stats | undefined): boolean {
  if (!isWithin(TRANSCRIPTS, path)) return WATCHED.has(path);
  return !stats?.isFile() || Date.now() - stats.mtimeMs < DAY;
}

function stillKnown({ drift, usage }: Status, changed: ReadonlySet<string>, driftAge: number): Known {
  return {
    drift: changed.has('index.db') || driftAge >= TICK.idle ? undefined : drift,
    usage: changed.has('history.db') || changed.has('history.db-wal') ? undefined : usage,
  };
}
