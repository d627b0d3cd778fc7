import { createRequire } from 'node:module';
import { setImmediate as yieldToEvents } from 'node:timers/promises';
import type * as SqliteVec from 'sqlite-vec';
import { errorMessage, UnavailableError } from '../errors.ts';
import type { Database } from '../store/database.ts';
import { chunksById } from '../store/index/chunks.ts';
import {
  chunksToEmbed,
  finishVectors,
  insertVectors,
  isEmbeddedBy,
  storedDimensions,
  useModel,
} from '../store/index/vectors.ts';
import type { Context } from '../context.ts';
import type { Embedder } from './embedding/types.ts';
import type { IndexRun } from './events.ts';

// Each batch is stored as it comes, so a run that is killed or rate-limited keeps what it has paid for.
const BATCH_SIZE = 500;

const load: (name: 'sqlite-vec') => typeof SqliteVec = createRequire(import.meta.url);

/** Readies `index` for vectors and opens the user's embedder. If either can't be had, a notice says why. */
export async function enableVectors(index: Database, context: Context, run: IndexRun): Promise<Embedder | undefined> {
  if (context.config.user.settings.embeddings === 'none') return undefined;
  try {
    load('sqlite-vec').load(index);
  } catch (error) {
    const [reason] = errorMessage(error).split('\n');
    run.onEvent?.({ type: 'notice', message: `using keywords only, because sqlite-vec did not load: ${reason}` });
    return undefined;
  }
  return (await import('./embedding/embedder.ts')).openEmbedder(context, run);
}

/** Gives a vector to each chunk that has none. If the embedder's service fails, a notice says so and the rest wait. */
export async function updateVectors(index: Database, embedder: Embedder, run: IndexRun): Promise<void> {
  useModel(index, embedder.id);
  const pending = chunksToEmbed(index);
  try {
    for (let done = 0; done < pending.length; done += BATCH_SIZE) {
      run.signal.throwIfAborted();
      if (pending.length > BATCH_SIZE)
        run.onEvent?.({ type: 'progress', label: 'Embedding chunks', done, total: pending.length });
      const chunks = chunksById(index, pending.slice(done, done + BATCH_SIZE));
      const texts = chunks.map(({ ownText }) => ownText);
      const vectors = await embedder.embed(texts, 'document');
      expectDimensions(index, vectors);
      insertVectors(index, chunks, vectors);
      await yieldToEvents();
    }
    finishVectors(index);
  } catch (error) {
    reportOutage(error, run);
  }
}

/** The vectors to look near: the query's, and that of any code that a model has imagined for it. */
export async function embedQuery(
  index: Database,
  embedder: Embedder,
  { text, imagined }: { text: string; imagined: string },
  run: IndexRun,
): Promise<Float32Array[]> {
  if (!isEmbeddedBy(index, embedder.id)) return [];
  try {
    const vectors = await embedder.embed([text], 'query');
    if (imagined) vectors.push(...(await embedder.embed([imagined], 'document')));
    expectDimensions(index, vectors);
    return vectors;
  } catch (error) {
    reportOutage(error, run);
    return [];
  }
}

/** A server may put another model behind the same name. */
function expectDimensions(index: Database, [vector]: readonly Float32Array[]): void {
  const stored = storedDimensions(index);
  if (!vector || stored === undefined || stored === vector.length) return;
  throw new UnavailableError(
    `the embedder now gives ${vector.length} dimensions, and the index holds ${stored}`,
    'Run polaris-index --rebuild.',
  );
}

/** Turns the failure of an embedding service into a notice, since keywords still work. Any other error is thrown. */
function reportOutage(error: unknown, { onEvent }: IndexRun): void {
  if (!(error instanceof UnavailableError)) throw error;
  onEvent?.({
    type: 'notice',
    message: `using keywords only: ${[error.message, error.advice ?? []].flat().join('\n')}`,
  });
}
