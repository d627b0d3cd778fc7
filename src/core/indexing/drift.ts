import { realpathSync } from 'node:fs';
import { openIndex } from '../store/index.ts';
import type { Context } from '../context.ts';
import { type Changes, countChange, noChanges } from './changes.ts';
import type { IndexRun } from './events.ts';
import { findIndex, type OpenIndex, withIndex } from './open.ts';
import { readSource } from './read-source.ts';
import { scan } from './scan.ts';

const USUAL_THRESHOLD = 5;

export interface Drift extends Changes {
  /** The files added, changed or removed, out of those in the index or the project. From 0 to 100. */
  percent: number;
  threshold: number;
  exceeded: boolean;
  /** How many files the index has. */
  files: number;
}

/** How far the project has moved from its index, which is left as it is. A file that was only touched doesn't count. */
export function measureDrift(context: Context, run: IndexRun): Promise<Drift> {
  return withIndex(context.root, run, (site) => compare(context, site, run));
}

/** The drift of an index that is already there. None is made, and a damaged one is an error. */
export async function peekDrift(context: Context, run: IndexRun): Promise<Drift | undefined> {
  const root = realpathSync(context.root);
  const file = await findIndex(root);
  if (!file) return undefined;
  const index = openIndex(file);
  try {
    return await compare(context, { index, root }, run);
  } finally {
    index.close();
  }
}

async function compare(context: Context, { index, root }: Omit<OpenIndex, 'lockFile'>, run: IndexRun): Promise<Drift> {
  const { dirty, gone, indexed } = await scan(index, root, run);
  const changes = noChanges();
  for (const file of dirty) countChange(changes, file.known, readSource(root, file));
  for (const file of gone) countChange(changes, file, undefined);

  const { added, changed, removed } = changes;
  const percent = (100 * (added + changed + removed)) / Math.max(indexed + added, 1);
  const threshold = context.config.project.settings.index?.drift_threshold ?? USUAL_THRESHOLD;
  return {
    percent: Math.ceil(percent * 100) / 100,
    threshold,
    exceeded: percent > threshold,
    files: indexed,
    ...changes,
  };
}
