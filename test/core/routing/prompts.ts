import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { TASK_TYPES } from '../../../src/core/config/vocabulary.ts';
import { jsonLines, ROOT } from '../../support/sandbox.ts';

const read = (name) => readFileSync(join(ROOT, 'test/fixtures/routing', name), 'utf8');

export const heldOut = () => jsonLines(read('held-out.jsonl'));

/** All that the cues and the weights may be fitted to. */
export const examples = () => [
  ...jsonLines(read('tuning.jsonl')),
  ...TASK_TYPES.flatMap((type) =>
    read(`examples/${type}.txt`)
      .trim()
      .split('\n')
      .map((prompt) => ({ type, prompt })),
  ),
];
