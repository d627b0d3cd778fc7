import { expect, test } from 'vitest';
import { train } from '../../../src/core/routing/train.ts';
import { examples } from './prompts.ts';

test('the weights are those that the cues and examples give (npm run train writes them)', async () => {
  const rows = [...train(examples())].map(([feature, row]) => `  ${JSON.stringify(feature)}: "${row.join(' ')}"`);
  await expect(`{\n${rows.join(',\n')}\n}\n`).toMatchFileSnapshot('../../../src/core/routing/weights.json');
});
