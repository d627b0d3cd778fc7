import { expect, test } from 'vitest';
import { ended } from '../../../src/core/agents/failures.ts';

test.each([
  ['20.20.2', expect.stringContaining('Node 22 or later')],
  ['24.16.0', undefined],
])('an agent that crashes in Node %s gets the advice that fits', (version, advice) => {
  expect(ended({ name: 'codex' }, { code: 1 }, `SyntaxError: no export\n\nNode.js v${version}\n`).advice).toEqual(
    advice,
  );
});
