import { mkdirSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { jsonLines, until } from '../../support/sandbox.ts';
import { project, SHOP } from '../../support/search.ts';

async function watching(box) {
  const watcher = box.start(['polaris-index', '--watch', '--json']);
  const reaches = (files) => until(() => jsonLines(watcher.output.stdout).at(-1)?.files === files);
  await until(() => watcher.output.stdout);
  return Object.assign(watcher, { reaches });
}

test.each([true, false])('--watch indexes each change until it is interrupted (in a checkout: %s)', async (git) => {
  const box = project(SHOP, { git });
  const watcher = await watching(box);
  box.write({ 'deep/new/coupon.py': 'def redeem(): pass\n' });
  await watcher.reaches(5);
  expect(await box.paths('--no-refresh', 'redeem')).toEqual(['deep/new/coupon.py']);

  box.write({ 'deep/new/coupon.py': 'def expire(): pass\n' });
  await until(async () => (await box.paths('--no-refresh', 'expire')).length > 0);
  box.remove('deep');
  await watcher.reaches(4);
  expect(await box.paths('--no-refresh', 'expire')).toEqual([]);

  watcher.kill('SIGINT');
  expect(await watcher.done).toMatchObject({ code: 130, stderr: '' });
});

test('a folder is watched once it is no longer ignored', async () => {
  const box = project({ '.gitignore': 'gen/\n', 'gen/one.py': 'x = 1\n' });
  const watcher = await watching(box);
  box.write({ '.gitignore': '# nothing\n' });
  await watcher.reaches(2);
  box.write({ 'gen/two.py': 'y = 2\n' });
  await watcher.reaches(3);
  expect(box.indexedPaths()).toContain('gen/two.py');
});

test.runIf(process.platform === 'linux')('thousands of ignored folders use no watches', async () => {
  const box = project({ ...SHOP, '.gitignore': 'out/\nlater/\n', '.polarisignore': 'data/\n' });
  const fill = (top) => {
    for (let n = 0; n < 1000; n++) mkdirSync(join(box.dir, top, `folder${n}`), { recursive: true });
  };
  fill('out');
  fill('data');
  const watcher = await watching(box);
  fill('later');
  box.write({ 'new.py': 'x = 1\n' });
  await watcher.reaches(7);

  const folder = `/proc/${watcher.pid}/fdinfo`;
  const isInotify = (fd) => /inotify/.test(readlinkSync(`/proc/${watcher.pid}/fd/${fd}`));
  const watches = readdirSync(folder)
    .filter(isInotify)
    .flatMap((fd) => readFileSync(join(folder, fd), 'utf8').match(/^inotify/gm) ?? []);
  expect(watches.length).toBeGreaterThan(0);
  expect(watches.length).toBeLessThan(20);
});
