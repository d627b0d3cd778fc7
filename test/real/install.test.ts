import { execFileSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, sandbox } from '../support/sandbox.ts';
import { install, installNode } from './support/agents.ts';

test('npm 12 installs the last commit from git, compiles nothing, and the result runs on Node 24 and 22', async () => {
  const [node22, node24] = [await installNode(22), await installNode(24)];
  const npm = join(await install('npm@12.2.3'), 'node_modules/.bin');
  const box = sandbox({ files: { 'a.js': 'function a() {}\n' } });
  const prefix = join(box.base, 'prefix');
  execFileSync(
    'npm',
    ['install', '--global', '--prefix', prefix, '--install-links', '--allow-git=all', `git+file://${ROOT}`],
    { cwd: box.base, env: { ...process.env, PATH: `${npm}:${dirname(node24)}:${process.env.PATH}` }, stdio: 'pipe' },
  );

  expect(box.exists(join(prefix, 'lib/node_modules/polaris-toolkit/node_modules/better-sqlite3/build'))).toBe(false);
  for (const node of [node24, node22])
    expect(await box.run([node, join(prefix, 'bin/polaris-search'), '-l', 'a'])).toMatchObject({ stdout: 'a.js\n' });
});
