import { renameSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { manyFiles, project } from '../../support/search.ts';

test('a refresh counts what was added, changed and removed, and not what was only touched', async () => {
  const box = project();
  await box.index();
  box.write({
    'new.py': 'x = 1\n',
    'src/money.ts': 'export const cent = 1;\n',
    'src/cart.ts': box.read('src/cart.ts'),
  });
  box.remove('tools');

  expect((await box.run(['polaris-index'])).stdout).toBe('4 files, 8 chunks: 1 added, 1 changed, 1 removed\n');
  expect((await box.run(['polaris-index'])).stdout).toBe('4 files, 8 chunks: up to date\n');
  expect(await box.index('--rebuild')).toMatchObject({ files: 4, chunks: 8, added: 4 });
});

test('there is no stale hit after checkout, stash or pull', async () => {
  const box = project({ 'pet.py': 'def pet_cat(): pass\n' });
  const upstream = project({}, { git: false });
  upstream.git('clone', '--quiet', box.dir, '.');
  upstream.write({ 'pet.py': 'def pet_owl(): pass\n' });
  upstream.commit();
  expect(await box.names('pet')).toEqual(['pet_cat']);

  box.git('checkout', '--quiet', '-b', 'other');
  box.write({ 'pet.py': 'def pet_dog(): pass\n' });
  box.commit();
  expect(await box.names('pet')).toEqual(['pet_dog']);
  box.git('checkout', '--quiet', 'main');
  expect(await box.names('pet')).toEqual(['pet_cat']);
  box.write({ 'pet.py': 'def pet_rat(): pass\n' });
  expect(await box.names('pet')).toEqual(['pet_rat']);
  box.git('stash', '--quiet');
  expect(await box.names('pet')).toEqual(['pet_cat']);
  box.git('pull', '--quiet', upstream.dir, 'main');
  expect(await box.names('pet')).toEqual(['pet_owl']);
});

test("an edit is seen though it keeps the file's size and modification time", async () => {
  const box = project({ 'pet.py': 'def pet_cat(): pass\n' });
  const file = join(box.dir, 'pet.py');
  utimesSync(file, 1000, 1000);
  // A file that has only just changed is read whatever its times say.
  await sleep(2100);
  await box.index();
  box.write({ 'pet.py': 'def pet_dog(): pass\n' });
  utimesSync(file, 1000, 1000);
  await sleep(2100);
  expect(statSync(file).mtimeMs).toBe(1_000_000);
  expect(await box.names('pet')).toEqual(['pet_dog']);
});

test("a chunk keeps its id when it moves or is edited, and its hash when it moves or its file's name changes", async () => {
  const box = project({ 'a.py': 'def brew():\n    return 1\n' });
  const [first] = await box.search('brew');
  box.write({ 'a.py': 'import os\n\n\ndef brew():\n    return 1\n' });
  expect(await box.search('brew')).toMatchObject([{ id: first.id, hash: first.hash, start_line: 4 }]);
  renameSync(join(box.dir, 'a.py'), join(box.dir, 'b.py'));
  expect(await box.search('brew')).toMatchObject([{ path: 'b.py', hash: first.hash }]);
  box.write({ 'a.py': 'def brew():\n    return 2\n' });
  const [edited] = await box.search('brew', '--path', 'a.py');
  expect(edited.id).toBe(first.id);
  expect(edited.hash).not.toBe(first.hash);
});

test('--no-refresh answers from the index as it is, but builds a first one', async () => {
  const box = project({ 'pet.py': 'def pet_cat(): pass\n' });
  expect(await box.names('pet', '--no-refresh')).toEqual(['pet_cat']);
  box.write({ 'pet.py': 'def pet_dog(): pass\n' });
  expect(await box.names('pet', '--no-refresh')).toEqual(['pet_cat']);
});

describe('--drift', () => {
  test('exits 1 only above 5%, and changes nothing', async () => {
    const box = project(manyFiles(20));
    await box.index();
    box.write({ 'jobs/job0.py': 'x = 1\n', 'jobs/job1.py': box.read('jobs/job1.py') });
    expect(await box.run(['polaris-index', '--drift'])).toMatchObject({
      code: 0,
      stdout: '5% drift (1 changed), within the threshold of 5%\n',
    });

    box.remove('jobs/job2.py');
    expect(await box.run(['polaris-index', '--drift'])).toMatchObject({
      code: 1,
      stdout: '10% drift (1 changed, 1 removed), above the threshold of 5%\n',
    });
    await box.index();
    expect(await box.index('--drift')).toMatchObject({ percent: 0, exceeded: false, files: 19 });
  });

  test("is 100% before the first index, and obeys the project's threshold", async () => {
    const box = project();
    expect(await box.index('--drift')).toMatchObject({ percent: 100, exceeded: true });
    box.write({ '.polaris/config.yaml': 'index: { drift_threshold: 100 }\n' });
    expect((await box.run(['polaris-index', '--drift'])).code).toBe(0);
  });
});

test.each([
  [['--drift', '--rebuild'], '--drift and --rebuild exclude each other'],
  [['src'], 'unexpected argument "src"'],
])('polaris-index %j is bad usage', async (args, message) => {
  const box = project();
  expect(await box.run(['polaris-index', ...args])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
  expect(box.exists('.polaris')).toBe(false);
});
