import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { userFolder } from '../../../config/locations.ts';
import { UnavailableError } from '../../../errors.ts';
import { withLock } from '../../../store/lock.ts';
import { readText } from '../../../text/files.ts';
import { HOUR, KB } from '../../../text/units.ts';
import type { IndexRun } from '../../events.ts';
import type { PinnedModel } from './download.ts';

export const DEFAULT_MODEL: PinnedModel = {
  repository: 'minishlab/potion-code-16M-v2',
  revision: 'e9d2a44ca6a05ac6685f3b23709ea57eb7352d5b',
  files: [
    { name: 'config.json', bytes: 59, sha256: '148e5691a6fcc553437156859701fba017a1ba5d340b170f17e0f3668fb861a7' },
    {
      name: 'tokenizer.json',
      bytes: 1_024_340,
      sha256: '107bbdcbad4bff1d299b7a4c3a2fb17c52890688b7dd0e4c9deab79d3c4f3d45',
    },
    {
      name: 'model.safetensors',
      bytes: 32_490_072,
      sha256: '75cf7a6c2171b230ad19b1e7d8e0b1aee86da5a02af8e7cacedd9921d227623c',
    },
  ],
};

const RETRY_AFTER = 1 * HOUR;

/** The folder of a model, which the first process to need it downloads. Throws UnavailableError if that fails. */
export async function obtainModel(model: PinnedModel, run: IndexRun): Promise<string> {
  const folder = join(userFolder('cache'), 'models', model.repository, model.revision);
  const isComplete = () => model.files.every(({ name }) => existsSync(join(folder, name)));
  if (isComplete()) return folder;
  if (/^(1|on|yes|true)$/i.test(process.env.HF_HUB_OFFLINE ?? '')) throw new UnavailableError('HF_HUB_OFFLINE is set');

  const endpoint = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  const failureFile = join(folder, `failed-${endpoint.replace(/\W+/g, '-').slice(0, 100)}`);
  const download = async () => {
    if (isComplete()) return;
    throwRecentFailure(failureFile);
    const { downloadModel } = await import('./download.ts');
    await downloadModel(model, { endpoint, folder, failureFile }, run);
  };
  await withLock(join(folder, 'download.lock'), download, run.signal);
  return folder;
}

function throwRecentFailure(failureFile: string): void {
  const failedAt = statSync(failureFile, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (Date.now() - failedAt > RETRY_AFTER) return;
  throw new UnavailableError(`${readText(failureFile, 64 * KB)}; the next try is within an hour`);
}
