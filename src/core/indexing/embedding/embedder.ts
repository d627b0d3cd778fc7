import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import { asExpected } from '../../errors.ts';
import type { Context } from '../../context.ts';
import type { IndexRun } from '../events.ts';
import { DEFAULT_MODEL, obtainModel } from './static/hub.ts';
import { openStaticModel } from './static/model.ts';
import type { Embedder } from './types.ts';

/** The embedder that the user's config names. One that can't be had gives a notice, and undefined as `none` does. */
export async function openEmbedder(context: Context, run: IndexRun): Promise<Embedder | undefined> {
  const { config } = context;
  const setting = config.user.settings.embeddings ?? 'local';
  if (setting === 'none') return undefined;
  if (/^\w.*\//.test(setting)) {
    const { providerEmbedder } = await import('./provider.ts');
    return providerEmbedder(context, setting, run.signal);
  }

  try {
    const named = resolve(dirname(config.user.path), setting.replace(/^~/, homedir));
    return await openStaticModel(setting === 'local' ? await obtainModel(DEFAULT_MODEL, run) : named);
  } catch (error) {
    run.signal.throwIfAborted();
    const reason = asExpected(error)?.message;
    if (!reason) throw error;
    run.onEvent?.({ type: 'notice', message: `using keywords only, with no embedding model: ${reason}` });
    return undefined;
  }
}
