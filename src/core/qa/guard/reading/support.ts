import { basename, dirname } from 'node:path';
import { KB } from '../../../text/units.ts';
import type { ChangedFile, ChangeOnDisk } from '../../../change/change.ts';
import { parseSource, type SourceFile } from '../languages/parse.ts';
import { isTestCode, stemOf, testLanguageOf } from '../paths.ts';

const MAX_FILES = 8;
const MAX_LENGTH = 30 * KB;
const SUPPORT_NAME = /help|util|support|common|assert|base/i;
const TEST_NAME = /[._](test|spec)\.|^(test|spec)_|Tests?\./;
const CHECKS = /assert|expect|\.(Fatal|Error)f?\(|must_/;

/** Unchanged files of helpers that the changed tests name or stand beside, so that a call to one is known to assert. */
export async function readSupport(
  tests: readonly ChangedFile[],
  { files, pathsAfter, read }: ChangeOnDisk,
): Promise<SourceFile[]> {
  const changed = new Set(files.map(({ path }) => path));
  const imports = tests.map(({ path, before = '' }) => {
    const lines = before.match(/^.*\b(import|require\w*|from|extends|mod)\b.*/gm) ?? [];
    return { path, words: new Set(lines.join().match(/[\w-]+/g)) };
  });
  const isUsed = (path: string) => {
    if (changed.has(path) || !/test|spec/i.test(path) || !isTestCode(path)) return false;
    const isNamedSo = SUPPORT_NAME.test(basename(path));
    if (!isNamedSo && TEST_NAME.test(basename(path))) return false;
    const [stem, language] = [stemOf(path), testLanguageOf(path)];
    return imports.some(
      (test) =>
        testLanguageOf(test.path) === language &&
        (test.words.has(stem) || (isNamedSo && dirname(test.path) === dirname(path))),
    );
  };
  const texts = (tests.length > 0 ? pathsAfter.filter(isUsed) : []).map((path) => ({ path, text: read(path) ?? '' }));
  const wanted = texts.filter(({ text }) => text.length <= MAX_LENGTH && CHECKS.test(text)).slice(0, MAX_FILES);
  const parsed = await Promise.all(wanted.map(({ path, text }) => parseSource(path, text)));
  return parsed.flatMap((file) => file ?? []);
}
