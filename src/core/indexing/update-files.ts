import { type FileState, replaceFiles, restampFiles } from '../store/index/files.ts';
import { KB } from '../text/units.ts';
import { type Changes, countChange, noChanges } from './changes.ts';
import type { IndexRun } from './events.ts';
import type { OpenIndex } from './open.ts';
import { readSource, type Source } from './read-source.ts';
import type { Survey } from './survey.ts';
import { analyseAll } from './threads.ts';

// Each batch is one transaction, so a run that is killed loses no more than this.
const BATCH_SIZE = 128 * KB;

/** Reads the files that a survey suspects, and stores those whose content did change. */
export async function updateFiles(
  { index, root }: OpenIndex,
  { suspects, gone }: Survey,
  run: IndexRun,
): Promise<Changes> {
  const changes = noChanges();
  const touched: FileState[] = [];

  function* batches(): Generator<Source[]> {
    let [batch, size]: [Source[], number] = [[], 0];
    for (const [done, suspect] of suspects.entries()) {
      run.signal.throwIfAborted();
      const source = readSource(root, suspect);
      countChange(changes, suspect.known, source);
      if (source.hash === suspect.known?.hash) {
        touched.push({ ...suspect.known, stamp: source.stamp });
        continue;
      }
      batch.push(source);
      size += source.text.length;
      if (size < BATCH_SIZE) continue;
      run.onEvent?.({ type: 'progress', label: 'Indexing files', done, total: suspects.length });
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
