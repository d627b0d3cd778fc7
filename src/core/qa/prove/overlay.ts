import { copyFileSync, existsSync, lstatSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gitList } from '../../git/git.ts';
import { makeFolder } from '../../store/make-folder.ts';
import { isTestCode } from '../guard/paths.ts';

const TEST_FOLDER = /(?:^|\/)(?:tests?|specs?|__tests__|__snapshots__|testdata|fixtures)\//;
const RUST_TEST_MODULE = /^#\[cfg\(test\)\]\s*(?:pub )?mod /m;

/** Lays the change's tests, with their set-up and data, over a copy of the base. */
export async function overlayTests(folder: string, base: string, copy: string): Promise<void> {
  const changed = await gitList(folder, ['diff-index', '-z', '--name-only', base]);
  const added = await gitList(folder, ['ls-files', '-z', '--others', '--exclude-standard']);
  for (const path of [...changed, ...added]) {
    const [source, target] = [join(folder, path), join(copy, path)];
    if (!(TEST_FOLDER.test(path) || isTestCode(path)) || !isFile(source) || leavesCopy(dirname(target))) continue;
    if (path.endsWith('.rs') && !TEST_FOLDER.test(path) && !/(?:^|[/_])tests?\.rs$/.test(path)) {
      if (isFile(target))
        writeFileSync(target, withTestModule(readFileSync(target, 'utf8'), readFileSync(source, 'utf8')));
      continue;
    }
    rmSync(target, { recursive: true, force: true });
    makeFolder(dirname(target));
    copyFileSync(source, target);
  }
}

/** Rust keeps unit tests at the end of the file that they test: this is the old code with the new tests. */
function withTestModule(old: string, changed: string): string {
  const [oldStart, newStart] = [old.search(RUST_TEST_MODULE), changed.search(RUST_TEST_MODULE)];
  return newStart < 0 ? old : `${oldStart < 0 ? old : old.slice(0, oldStart)}\n${changed.slice(newStart)}`;
}

function isFile(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
}

/** The base may have a symlink where the change has a folder. */
function leavesCopy(folder: string): boolean {
  return existsSync(folder) ? realpathSync(folder) !== folder : leavesCopy(dirname(folder));
}
