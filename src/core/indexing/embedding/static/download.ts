import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UnavailableError } from '../../../errors.ts';
import { fetchWithProxy, whyUnreached } from '../../../models/fetch.ts';
import { replaceFile } from '../../../store/replace-file.ts';
import { formatBytes, formatDuration, KB, SECOND } from '../../../text/units.ts';
import type { IndexRun } from '../../events.ts';

export interface PinnedModel {
  repository: string;
  revision: string;
  files: readonly { name: string; bytes: number; sha256: string }[];
}

/** A search is waiting, and keywords would serve it, so patience is short. */
const MAX_SILENCE = 10 * SECOND;

type PinnedFile = PinnedModel['files'][number];

/** Each file is checked before it gets its name, so a killed download leaves nothing half-made. */
export async function downloadModel(
  model: PinnedModel,
  { endpoint, folder, failureFile }: { endpoint: string; folder: string; failureFile: string },
  { signal, onEvent }: IndexRun,
): Promise<void> {
  const missing = model.files.filter(({ name }) => !existsSync(join(folder, name)));
  const total = missing.reduce((sum, file) => sum + file.bytes, 0);
  const label = `Downloading ${model.repository} (${formatBytes(total)})`;
  let done = 0;
  const onBytes = (count: number) => {
    done += count;
    onEvent?.({ type: 'progress', label, done: Math.ceil(done / KB), total: Math.ceil(total / KB) });
  };

  for (const file of missing) {
    const url = `${endpoint}/${model.repository}/resolve/${model.revision}/${file.name}`;
    const bytes = await fetchPinned(url, file, signal, onBytes).catch((error: unknown) => {
      signal.throwIfAborted();
      const reason = `download failed: ${whyUnreached(error)}`;
      replaceFile(failureFile, reason);
      throw new UnavailableError(reason, undefined, { cause: error });
    });
    replaceFile(join(folder, file.name), bytes);
  }
}

async function fetchPinned(
  url: string,
  file: PinnedFile,
  signal: AbortSignal,
  onBytes: (count: number) => void,
): Promise<Buffer> {
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(new Error(`no answer for ${formatDuration(MAX_SILENCE)}`)), MAX_SILENCE);
  try {
    const response = await fetchWithProxy(url, { signal: AbortSignal.any([signal, stop.signal]) });
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
    const body: AsyncIterable<Uint8Array> = response.body;
    const parts: Uint8Array[] = [];
    let size = 0;
    for await (const part of body) {
      timer.refresh();
      parts.push(part);
      size += part.length;
      if (size > file.bytes) break;
      onBytes(part.length);
    }
    const bytes = Buffer.concat(parts);
    if (hash('sha256', bytes) === file.sha256) return bytes;
    throw new Error(`${file.name} does not have its pinned checksum`);
  } finally {
    clearTimeout(timer);
    stop.abort();
  }
}
