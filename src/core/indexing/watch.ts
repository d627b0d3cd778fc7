import { EventEmitter, once } from 'node:events';
import { existsSync, realpathSync, type Stats } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type FSWatcher, watch } from 'chokidar';
import { errorMessage, UnavailableError } from '../errors.ts';
import { listIgnored } from '../git/repository.ts';
import type { Context } from '../context.ts';
import type { IndexRun } from './events.ts';
import { ignoreRules } from './ignore-rules.ts';
import { ifGitWorks, IGNORE_FILE, listFiles, NEVER_WALKED } from './list-files.ts';
import { type IndexReport, refreshIndex, type RefreshOptions } from './refresh.ts';

// Saving or checking out comes as a burst of events, which should cost one refresh.
const SETTLING_MS = 150;

const RULE_FILES = ['.gitignore', IGNORE_FILE];

export interface WatchOptions extends RefreshOptions {
  /** Called once the index is first up to date, and after each later change to it. */
  onRefresh: (report: IndexReport) => void;
}

/** Keeps the index up to date until the signal aborts. Events only say when to look: a refresh finds what changed. */
export async function watchIndex(context: Context, { onRefresh, rebuild, ...run }: WatchOptions): Promise<never> {
  const root = realpathSync(context.root);
  const news = new EventEmitter();
  const changed = new Set<string>();
  let failure: unknown;

  async function startWatcher(): Promise<FSWatcher> {
    const ignored = await unwatched(root, run);
    const started = watch(root, { ignored, ignoreInitial: true, followSymlinks: false, ignorePermissionErrors: true });
    started.on('all', (_, path) => {
      changed.add(basename(path));
      news.emit('news');
    });
    started.on('error', (error) => {
      failure = error;
      news.emit('news');
    });
    await new Promise<void>((resolve) => started.once('ready', resolve));
    return started;
  }

  let watcher = await startWatcher();
  try {
    onRefresh(await refreshIndex(context, { ...run, rebuild }));
    for (;;) {
      if (changed.size === 0 && !failure) await once(news, 'news', { signal: run.signal });
      if (failure) throw cannotWatch(root, failure);
      await sleep(SETTLING_MS, undefined, { signal: run.signal });
      if (RULE_FILES.some((name) => changed.has(name))) {
        await watcher.close();
        watcher = await startWatcher();
      }
      changed.clear();
      const report = await refreshIndex(context, run);
      if (report.added + report.changed + report.removed > 0) onRefresh(report);
    }
  } finally {
    await watcher.close();
  }
}

/** Says which paths get no watch. Rules are consulted, not only a list, since a build may make a new ignored folder. */
async function unwatched(root: string, run: IndexRun): Promise<(file: string, stats?: Stats) => boolean> {
  const listed = new Set(['']);
  for (const file of await listFiles(root, run)) {
    if (file.stats.isDirectory()) continue;
    for (let path = file.path; path !== '.' && !listed.has(path); path = dirname(path)) listed.add(path);
  }
  // Only git knows the user's own rules.
  const ignoredByGit = new Set(await ifGitWorks(root, () => listIgnored(root, run)));
  const isIgnored = ignoreRules(root, RULE_FILES);

  return (file, stats) => {
    const path = relative(root, file);
    if (listed.has(path) || path.startsWith('../')) return false;
    if (NEVER_WALKED.has(basename(path))) return true;
    // Chokidar asks again once it knows what kind of entry this is.
    if (!stats) return false;
    if (!stats.isDirectory())
      return !RULE_FILES.includes(basename(path)) && (ignoredByGit.has(path) || isIgnored(path));
    return ignoredByGit.has(`${path}/`) || isIgnored(`${path}/`) || existsSync(join(file, '.git'));
  };
}

function cannotWatch(root: string, cause: unknown): UnavailableError {
  return new UnavailableError(
    `${root} can't be watched: ${errorMessage(cause)}`,
    `Raise the system's limit on watches, or list large folders in ${IGNORE_FILE}. A search needs no watcher.`,
    { cause },
  );
}
