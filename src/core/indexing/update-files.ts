import { type FileState, replaceFiles, restampFiles } from '../store/index/files.ts';
import { KB } from '../text/units.ts';
import { type Changes, countChange, noChanges } from './changes.ts';
import type { IndexRun } from './events.ts';
import type { OpenIndex } from './open.ts';
import { readSource, type Source } from './read-source.ts';
import type { Scan } from './scan.ts';
import { analyseAll } from './threads.ts';

// Each batch is one transaction, so a run that is killed loses no more than this.
const BATCH_SIZE = 128 * KB;

/** Reads the files that a scan found dirty, and stores those whose content did change. */
export async function updateFiles({ index, root }: OpenIndex, { dirty, gone }: Scan, run: IndexRun): Promise<Changes> {
  const changes = noChanges();
  const touched: FileState[] = [];

  function* batches(): Generator<Source[]> {
    let [batch, size]: [Source[], number] = [[], 0];
    for (const [done, file] of dirty.entries()) {
      run.signal.throwIfAborted();
      const source = readSource(root, file);
      countChange(changes, file.known, source);
      if (source.hash === file.known?.hash) {
        touched.push({ ...file.known, stamp: source.stamp });
        continue;
      }
      batch.push(source);
      size += source.text.length;
      if (size < BATCH_SIZE) continue;
      run.onEvent?.({ type: 'progress', label: 'Indexing files', done, total: dirty.length });
      yield batch;
      [batch, size] = [[], 0];
    }
    if (batch.length > 0) yield batch;
  }

  for (const file of gone) countChange(changes, file, undefined);
  if (gone.length > 0) replaceFiles(index, [], gone);
  await analyseAll(batches(), (files) => replaceFiles(index, files));
  restampFiles(index, touched);
  return changes;
}
