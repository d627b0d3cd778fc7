import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';

/** Stands in for a SQLite that was installed under another Node. */
const installed = (version, onLoad) => `const Module = require('node:module');
const load = Module._load;
Object.defineProperty(process.versions, 'napi', { value: '9' });
Module._load = (name, ...rest) => {
  if (name === 'better-sqlite3/package.json') return { version: '${version}' };
  if (name === 'better-sqlite3') ${onLoad};
  return load(name, ...rest);
};`;

test.each([
  ['would crash this Node', installed('13.2.0', "process.kill(process.pid, 'SIGSEGV')")],
  ['was built for another', installed('12.11.1', "throw new Error('compiled using NODE_MODULE_VERSION 115')")],
])('with a SQLite that %s, a command says what to do', async (_, preload) => {
  const box = sandbox({ files: { 'preload.cjs': preload } });
  expect(await box.run(['polaris-index'], { env: { NODE_OPTIONS: '--require ./preload.cjs' } })).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('install it again under this Node'),
  });
});
