import { posix } from 'node:path';

/** A changed source file, with the functions in which it has changed. */
export interface Touched {
  path: string;
  touched: readonly string[];
}

/**
 * Which test files are likely to reach a change, before any has been traced. A file is near by importing or naming a
 * changed module or function, or by lying beside it. The fewer files share such a sign, the more it counts.
 */
export function nearnessOf(
  files: readonly string[],
  code: readonly Touched[],
  read: (path: string) => string | undefined,
): Map<string, number> {
  const modules = new Set(code.map(({ path }) => moduleOf(path)));
  const names = new Set([...modules, ...code.flatMap(({ touched }) => touched)]);
  const folders = new Set(code.map(({ path }) => folderOf(path)));
  const signsIn = (file: string) => [
    ...new Set(
      read(file)
        ?.match(/[\w$-]+/g)
        ?.filter((word) => names.has(word)),
    ),
    ...(modules.has(moduleOf(file)) ? [`module ${moduleOf(file)}`] : []),
    ...(folders.has(folderOf(file)) ? [`folder ${folderOf(file)}`] : []),
  ];
  const signs = new Map(files.map((file) => [file, signsIn(file)]));
  const counts = new Map<string, number>();
  for (const sign of [...signs.values()].flat()) counts.set(sign, (counts.get(sign) ?? 0) + 1);
  const weightOf = (own: readonly string[]) => own.reduce((sum, sign) => sum + 1 / (counts.get(sign) ?? 1), 0);
  return new Map([...signs].map(([file, own]) => [file, weightOf(own)] as const).sort((a, b) => b[1] - a[1]));
}

function moduleOf(path: string): string {
  const stem = posix.basename(path).replace(/^test_|(?:_test)?\..*/g, '');
  return /^(?:index|__init__)$/.test(stem) ? posix.basename(posix.dirname(path)) : stem;
}

function folderOf(path: string): string {
  return posix.dirname(path).replace(/\/(?:tests?|__tests__)$/, '');
}
