// Experiments are confined by default, so these tests are on a machine that is not throw-away.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, test } from 'vitest';
import { library, NODE_PROJECT, suite } from '../support/node-project.ts';
import { qaConfig, runQa } from '../support/qa.ts';
import { sandbox } from '../support/sandbox.ts';

function project({ tools = ['bwrap'], before, after, tests }) {
  const files = {
    ...NODE_PROJECT,
    ...qaConfig({ checks: { test: 'set -a; . ./.env; node --test' } }),
    '.gitignore': '.env\n',
    'lib.js': library(before),
    'test/a.test.js': suite({ loads: 'ok(lib)' }),
  };
  const box = sandbox({ files, tools });
  box.env.CI = '';
  box.write({ 'lib.js': library(after), 'test/b.test.js': suite(tests).replaceAll('() =>', 'async () =>') });
  return box;
}
const prove = (box, options) => runQa(box, ['--only', 'checks', '--prove'], options);

const purging = (condition) => ({
  purge: `const fs = require('fs'), folder = process.env.UPLOADS;
  for (const name of fs.readdirSync(folder)) {
    if (${condition}) fs.rmSync(folder + '/' + name);
  }`,
});
const PURGE = {
  before: purging('name'),
  after: purging("name.endsWith('.tmp')"),
  tests: {
    purges: `const fs = require('fs'), at = (name) => process.env.UPLOADS + '/' + name;
  fs.mkdirSync(at(''), { recursive: true });
  for (const name of ['a.tmp', 'b.txt']) fs.writeFileSync(at(name), '');
  lib.purge();
  equal(fs.existsSync(at('a.tmp')), false);
  equal(fs.existsSync(at('b.txt')), true)`,
  },
};

test.each([
  ['in the project', 'project/uploads'],
  ['outside it', 'home/uploads'],
])('neither a mutant nor the old code of a clean-up deletes a file %s', async (_, folder) => {
  const box = project(PURGE);
  const photo = `${box.base}/${folder}/photo.jpg`;
  box.write({ '.env': `UPLOADS=${box.base}/${folder}\n`, '.git/info/exclude': 'uploads\n', [photo]: 'mine' });
  expect((await prove(box)).checks).toMatchObject([{ status: 'passed' }]);
  expect(box.read(photo)).toBe('mine');
});

test('without a sandbox they get no ignored files, no mutant is run, and the receipt says what to install', async () => {
  const box = project({ ...PURGE, tools: [] });
  box.write({ '.env': `UPLOADS=${box.home}/uploads\n`, [`${box.home}/uploads/photo.jpg`]: 'mine' });
  const { evidence } = await prove(box);
  expect(box.read(`${box.home}/uploads/photo.jpg`)).toBe('mine');
  expect(evidence.level).toBe('unproven');
  expect(JSON.stringify(evidence)).toContain('bubblewrap');
});

test('none reaches a service until it is granted, and the receipt names the grant', async () => {
  const requests = [];
  const server = createServer((request, response) => (requests.push(request.url), response.end()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = `127.0.0.1:${server.address().port}`;
  const dropping = (path) => ({ drop: `return fetch(process.env.SERVICE + ${path}, { method: 'DELETE' });` });
  const box = project({
    before: dropping("'/all'"),
    after: dropping("'/' + x"),
    tests: { drops: "ok((await lib.drop('one')).url.endsWith('/one'))" },
  });
  box.onTestFinished(() => server.close());
  box.write({ '.env': `SERVICE=http://${address}\n` });

  const { evidence } = await prove(box);
  expect(requests).toEqual(['/one']);
  expect(JSON.stringify(evidence)).toMatch(/sandbox\.hosts/);

  box.configure({ sandbox: { hosts: [address] } });
  expect((await prove(box)).evidence.level).toBe('proven');
});

test('none sees a secret until it is granted, and the receipt names the variable', async () => {
  const box = project({
    before: { sign: 'return x;' },
    after: { sign: 'return x + process.env.SIGNING_KEY.length;' },
    tests: { signs: 'ok(process.env.SIGNING_KEY); equal(lib.sign(1), 17)' },
  });
  box.write({ '.env': '' });
  const env = { SIGNING_KEY: 'a-secret-value-1' };
  expect(JSON.stringify((await prove(box, { env })).evidence)).toMatch(/SIGNING_KEY.*sandbox\.pass_env/);

  box.configure({ sandbox: { pass_env: ['SIGNING_KEY'] } });
  expect((await prove(box, { env })).evidence.level).toBe('proven');
});
