import { statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../../errors.ts';

export const MODEL_ADVICE =
  'Name a folder that holds a model2vec model: config.json, tokenizer.json and model.safetensors.';

export interface ModelFiles {
  config: string;
  tokenizer: string;
  tensors: string;
}

export function modelFiles(folder: string): ModelFiles {
  return {
    config: join(folder, 'config.json'),
    tokenizer: join(folder, 'tokenizer.json'),
    tensors: join(folder, 'model.safetensors'),
  };
}

/** A word that changes when any of the files does. */
export function stampOf({ config, tokenizer, tensors }: ModelFiles): string {
  const stamps = [config, tokenizer, tensors].flatMap((path) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) throw new InputError(`the embedding model has no ${path}`, MODEL_ADVICE);
    return [stats.ino, stats.size, Math.round(stats.mtimeMs)];
  });
  return stamps.map((number) => number.toString(36)).join('-');
}
