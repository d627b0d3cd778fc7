import { chmodSync, readFileSync, truncateSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { jsonLines, until } from '../../support/sandbox.ts';
import { embedWithServer, manyFiles, project, rowsOf, SHOP } from '../../support/search.ts';

const LARGE = manyFiles(200, 200);

/** How many files a run that is under way has stored. */
function stored(box) {
  const hasTables = box.exists(box.indexFile) && rowsOf(box.indexFile, 'PRAGMA user_version')[0][0] > 0;
  return hasTables ? box.indexedPaths().length : 0;
}

test.each([
  ['SIGKILL', 'SIGKILL'],
  ['SIGINT', 130],
])('a run that gets %s is continued by the next', async (signal, code) => {
  const box = project(LARGE);
  const first = box.start(['polaris-index']);
  await until(() => stored(box));
  first.kill(signal);
  expect((await first.done).code).toBe(code);

  const kept = stored(box);
  expect(kept).toBeLessThan(200);
  expect(await box.index()).toMatchObject({ files: 200, chunks: 40_000, added: 200 - kept });
});

test('of three searches that refresh at once, the writer is killed and the others answer rightly', async () => {
  const box = project(LARGE);
  const search = () => box.start(['polaris-search', '--json', '-n', '1', 'task_199_7']);
  const writer = search();
  await until(() => stored(box));
  writer.kill('SIGSTOP');
  const others = [search(), search()];
  writer.kill('SIGKILL');

  for (const { code, stdout, stderr } of await Promise.all(others.map(({ done }) => done))) {
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    expect(jsonLines(stdout)).toMatchObject([{ path: 'jobs/job199.py', name: 'task_199_7' }]);
  }
  expect(await box.index()).toMatchObject({ files: 200, chunks: 40_000, added: 0 });
  expect(rowsOf(box.indexFile, 'PRAGMA integrity_check')).toEqual([['ok']]);
});

test('a run that is killed while it embeds keeps the vectors that it has paid for', async () => {
  const box = project(manyFiles(6, 100));
  const server = await embedWithServer(box);
  server.intercept = () => (server.requests.length > 1 ? null : undefined);
  const first = box.start(['polaris-index']);
  await until(() => server.requests.length === 2);
  first.kill('SIGKILL');
  await first.done;

  const [paid] = server.requests.splice(0);
  server.intercept = undefined;
  expect(await box.index()).toMatchObject({ added: 0, embeddings: 'complete' });
  expect(server.takeTexts()).toHaveLength(600 - paid.body.input.length);
});

test('readers see the old index during a rebuild, and after one that is killed', async () => {
  const box = project({ 'pet.py': 'def pet_cat(): pass\n' });
  const server = await embedWithServer(box);
  await box.index();
  box.write({ 'pet.py': 'def pet_dog(): pass\n' });
  server.intercept = () => null;
  const rebuild = box.start(['polaris-index', '--rebuild']);
  await until(() => server.takeTexts().includes('def pet_dog(): pass'));

  const asItIs = () => box.names('pet', '--no-refresh', '--mode', 'keyword');
  expect(await asItIs()).toEqual(['pet_cat']);
  rebuild.kill('SIGKILL');
  await rebuild.done;
  expect(await asItIs()).toEqual(['pet_cat']);
  server.intercept = undefined;
  await box.index('--rebuild');
  expect(await asItIs()).toEqual(['pet_dog']);
});

test.each([
  ['is not a database', (box) => box.write({ [box.indexFile]: 'nonsense\n'.repeat(1000) })],
  ['is cut short', (box) => truncateSync(box.indexFile, 10_000)],
  ['has pages overwritten', (box) => box.write({ [box.indexFile]: readFileSync(box.indexFile).fill(255, 16_384) })],
  ['has lost a table', (box) => new Sqlite(box.indexFile).exec('DROP TABLE chunk_texts').close()],
])('an index that %s is built again', async (_, damage) => {
  const box = project();
  await box.index();
  damage(box);
  expect(await box.run(['polaris-search', '-l', 'back_off'])).toEqual({
    code: 0,
    stdout: 'tools/retry.py\n',
    stderr: expect.stringMatching(/^polaris-search: \S+index.db is damaged \(.*\), so it is built again\n$/),
  });
  expect(await box.index()).toMatchObject({ files: 4, added: 0 });
});

test('an index from a newer Polaris is refused and left alone', async () => {
  const box = project();
  await box.index();
  new Sqlite(box.indexFile).exec('PRAGMA user_version = 99').close();
  const before = readFileSync(box.indexFile);
  const { code, stderr } = await box.run(['polaris-search', 'total']);
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining('written by a newer Polaris') });
  expect(readFileSync(box.indexFile).equals(before)).toBe(true);
});

test("a folder that can't be written is indexed in the user's cache", async () => {
  // Root writes anywhere, unless it gives that power up.
  const asUser = process.getuid() === 0 ? ['setpriv', '--bounding-set=-dac_override,-dac_read_search'] : [];
  const box = project({ ...SHOP, 'private.py': 'x = 1\n' }, { tools: asUser.slice(0, 1) });
  await embedWithServer(box);
  chmodSync(`${box.dir}/private.py`, 0);
  chmodSync(box.dir, 0o555);
  onTestFinished(() => chmodSync(box.dir, 0o755));

  expect(await box.run([...asUser, 'polaris-search', '-l', 'pause'])).toEqual({
    code: 0,
    stdout: 'tools/retry.py\n',
    stderr: '',
  });
  const [report] = jsonLines((await box.run([...asUser, 'polaris-index', '--json'])).stdout);
  expect(report).toMatchObject({ files: 4, added: 0, skipped: [{ path: 'private.py', reason: 'unreadable' }] });
  expect(box.exists('.polaris')).toBe(false);
});
