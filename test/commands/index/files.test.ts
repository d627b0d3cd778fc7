import { execFileSync } from 'node:child_process';
import { symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, SHOP } from '../../support/search.ts';

const IGNORING = {
  '.gitignore': '*.tmp\n!keep.tmp\nbuild/\n!build/wanted.js\n/top.txt\n',
  'pkg/.gitignore': '!nested.tmp\nlocal/*\n!local/shared.py\n',
  ...Object.fromEntries(
    'a.tmp keep.tmp build/wanted.js top.txt pkg/top.txt pkg/nested.tmp pkg/other.tmp pkg/local/own.py pkg/local/shared.py'
      .split(' ')
      .map((path) => [path, 'text\n']),
  ),
};

test.each([true, false])('the files are those that git would see (in a checkout: %s)', async (git) => {
  const box = project(IGNORING, { git });
  await box.index();
  box.git('init', '--quiet');
  const seen = box.git('ls-files', '--cached', '--others', '--exclude-standard').split('\n');
  expect(box.indexedPaths()).toEqual(seen.sort());
  expect(seen).toEqual(expect.arrayContaining(['keep.tmp', 'pkg/nested.tmp', 'pkg/local/shared.py']));
});

const ABSENT = { code: 1, stdout: '', stderr: expect.stringContaining('is nowhere in the indexed files') };

test('.polarisignore leaves out tracked files, even with a BOM and CRLF, and takes effect on the next search', async () => {
  const box = project();
  expect(await box.paths('back_off')).toEqual(['tools/retry.py']);
  box.write({ '.polarisignore': '\ufefftools/\r\nsrc/c*\r\n!src/cart.ts\r\n' });
  expect(await box.run(['polaris-search', 'back_off'])).toMatchObject(ABSENT);
  expect(box.indexedPaths()).toEqual(['.polarisignore', 'src/cart.ts', 'src/money.ts']);
});

test('indexing leaves git status clean, and works before the first commit', async () => {
  const box = project(SHOP, { git: false });
  box.git('init', '--quiet');
  box.git('add', '--all');
  const status = box.git('status', '--porcelain');
  expect(await box.index()).toMatchObject({ files: 4, added: 4, changed: 0, removed: 0, skipped: [] });
  expect(box.git('status', '--porcelain')).toBe(status);
});

test.each([true, false])('symlinks to the root and in a loop index nothing twice (in a checkout: %s)', async (git) => {
  const box = project({ ...SHOP, '../outside/far.py': 'def far_away(): pass\n' }, { git });
  symlinkSync(box.dir, join(box.base, 'link'));
  symlinkSync('..', join(box.dir, 'src/loop'));
  symlinkSync('../outside', join(box.dir, 'elsewhere'));
  const throughLink = await box.shell('cd ../link && polaris-search -l roundCents');

  expect(throughLink.stdout).toBe('src/money.ts\nsrc/cart.ts\n');
  expect(await box.index()).toMatchObject({ files: 4, added: 0 });
  expect(await box.run(['polaris-search', 'far_away'])).toMatchObject(ABSENT);
});

test('bundles, lock files, large data and binaries are skipped, with the reasons on request', async () => {
  const box = project();
  box.write({
    'app.min.js': 'function roundCents(a){}',
    'bundle.js': 'function roundCents(a){return a};'.repeat(500),
    'package-lock.json': '{ "roundCents": 1 }',
    'dump.sql': 'roundCents\n',
    'rows.csv': 'roundCents,1\n'.repeat(20_000),
    program: Buffer.from('roundCents\0\x01'),
  });
  truncateSync(join(box.dir, 'dump.sql'), 50 * 2 ** 20);

  expect((await box.run(['polaris-index'])).stdout).toBe('4 files, 8 chunks: 4 added; 6 skipped (see --skipped)\n');
  expect((await box.run(['polaris-index', '--skipped'])).stdout).toMatchInlineSnapshot(`
    "app.min.js: minified
    bundle.js: minified
    dump.sql: too large (over 1 MB)
    package-lock.json: lock file
    program: binary
    rows.csv: large data file (over 128 KB)
    4 files, 8 chunks: up to date; 6 skipped
    "
  `);
  expect(await box.paths('-l', 'roundCents')).toEqual(['src/money.ts', 'src/cart.ts']);
});

test('a file of exactly 1 MB is indexed, and one of a byte more is not', async () => {
  const text = 'one line of just 32 characters.\n'.repeat(2 ** 15);
  const box = project({ 'fits.txt': text, 'over.txt': `${text}.` });
  expect(await box.index()).toMatchObject({ files: 1, skipped: [{ path: 'over.txt' }] });
});

test('files that usually hold secrets never reach the index, even if git tracks them', async () => {
  const key = `-----BEGIN OPENSSH PRIVATE KEY-----\n${'hunter2/'.repeat(8)}\n-----END OPENSSH PRIVATE KEY-----\n`;
  const secrets = {
    '.env': 'TOKEN=hunter2',
    'api/.env.production': 'TOKEN=hunter2',
    '.npmrc': '_authToken=hunter2',
    'config/secrets.yml': 'token: hunter2',
    'certs/server.pem': key,
    id_ed25519: key,
    deploy: key,
    'old key.txt': key,
    'account.json': JSON.stringify({ private_key: key }),
  };
  const harmless = {
    '.env.example': 'TOKEN=',
    'keys.md': 'A key starts with `-----BEGIN PRIVATE KEY-----`.',
    'keys.py': 'HEADER = "-----BEGIN PRIVATE KEY-----"',
  };
  const box = project({ ...secrets, ...harmless });

  const { skipped } = await box.index();
  expect(skipped).toEqual(
    Object.keys(secrets)
      .sort()
      .map((path) => ({ path, reason: 'may hold secrets' })),
  );
  expect(box.indexedPaths()).toEqual(Object.keys(harmless));
  expect((await box.shell('grep -rc hunter .polaris/index.db')).stdout).toBe('0\n');
});

test('a named pipe is skipped, not waited on', async () => {
  const box = project(SHOP, { git: false });
  execFileSync('mkfifo', [join(box.dir, 'queue.py')]);
  expect((await box.index()).skipped).toEqual([{ path: 'queue.py', reason: 'not a regular file' }]);
});

test('a file that stalls its parser is cut by lines, and the others by syntax', async () => {
  const box = project({ ...SHOP, 'broken.rb': `def needle_in_wreck\nend\n${'=begin\n'.repeat(20_000)}` });
  expect(await box.search('needleInWreck')).toMatchObject([{ path: 'broken.rb', kind: 'block', start_line: 1 }]);
  expect((await box.search('roundCents'))[0]).toMatchObject({ kind: 'function' });
});

test.each([
  ['a Latin-1 byte', Buffer.from('# caf\xe9\n\ndef brew():\n    return 1\n', 'latin1')],
  ['a BOM', '\ufeff# tea\n\ndef brew():\n    return 1\n'],
  ['CRLF', '# tea\r\n\r\ndef brew():\r\n    return 1\r\n'],
])('code in a file with %s is found on the right lines', async (_, text) => {
  expect(await project({ 'pot.py': text }).search('brew')).toMatchObject([
    { name: 'brew', start_line: 3, end_line: 4, content: 'def brew():\n    return 1' },
  ]);
});

test('a worktree inside the checkout has its own index', async () => {
  const box = project();
  box.git('worktree', 'add', '--quiet', 'trees/next');
  box.write({ 'trees/next/src/coupon.ts': 'export function redeem() {}\n' });
  const inside = await box.run(['polaris-search', '-l', 'redeem'], { cwd: 'trees/next' });

  expect(inside.stdout).toBe('src/coupon.ts\n');
  expect(box.exists('trees/next/.polaris/index.db')).toBe(true);
  expect(await box.index()).toMatchObject({ files: 4 });
});

test("a submodule's files are indexed under its folder", async () => {
  const library = project({ 'slug.go': 'package slug\n\nfunc Slugify() {}\n' });
  const box = project();
  box.git('-c', 'protocol.file.allow=always', 'submodule', '--quiet', 'add', library.dir, 'lib');
  expect(await box.paths('Slugify')).toEqual(['lib/slug.go']);
});

test("a notebook's cells are searched at their lines in the file, and its outputs are not", async () => {
  const outputs = [{ data: { 'image/png': 'iVBOR'.repeat(400_000), 'text/plain': ['printed_figure'] } }];
  const cells = [
    { cell_type: 'markdown', source: ['# Churn by cohort\n', `![](data:image/png;base64,${'iVBOR'.repeat(12_000)})`] },
    { cell_type: 'code', outputs, source: ['%matplotlib inline\n', 'def plot_churn():\n', '    draw("it")'] },
    { cell_type: 'code', outputs: [], source: ['plot_churn()'] },
  ];
  const notebook = JSON.stringify({ cells, nbformat: 4 }, null, 1);
  const lineOf = (text) => notebook.split('\n').findIndex((line) => line.includes(text)) + 1;
  const box = project({ 'churn.ipynb': notebook });
  const search = async (...words) => (await box.run(['polaris-search', ...words])).stdout;

  expect(await search('-n', '1', '--lang', 'python', 'plot_churn')).toBe(
    `churn.ipynb:${lineOf('def plot_churn')}: def plot_churn():\n`,
  );
  expect(await search('--callers', 'plot_churn')).toContain(`churn.ipynb:${lineOf('"plot_churn()"')}:`);
  expect(await search('printed_figure')).toBe('');
});
