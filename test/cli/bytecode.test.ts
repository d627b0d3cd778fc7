import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

const SPY = `const vm = require('node:vm');
vm.Script = class extends vm.Script {
  constructor(...args) {
    super(...args);
    console.error('rejected:', this.cachedDataRejected);
  }
};`;

test.each([
  ['starts from the bytecode that the build saved', '', false],
  [
    'compiles its source under V8 flags that the bytecode does not fit',
    '--disallow-code-generation-from-strings',
    true,
  ],
])('a command %s', async (_, flags, isRejected) => {
  const box = sandbox({ files: { 'spy.cjs': SPY, 'Polaris.md': '## Phase 1: All\n- [ ] Peel a quince\n' } });
  const { code, stdout, stderr } = await box.shell(`NODE_OPTIONS='--require ./spy.cjs ${flags}' polaris-plan`);
  expect([code, stdout]).toEqual([0, expect.stringContaining('Peel a quince')]);
  expect(new Set(stderr.trim().split('\n'))).toEqual(new Set([`rejected: ${isRejected}`]));
});
