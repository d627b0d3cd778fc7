import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parentsOf } from '../git/paths.ts';
import { isFile } from '../text/files.ts';
import { isWithin } from '../text/paths.ts';
import { pipInstall } from './pip.ts';

// An editable install leaves a Python package's compiled extensions among its sources, and no test run builds them again.

const EXTENSION = /\.(?:so|pyd)$/;
const SOURCE = /\.(?:[ch](?:pp|xx)?|cc|pyx|px[di]|rs|f90)$/;

/** A digest of what each extension among the `installed` paths is compiled from, by the folder of its package. */
export function extensionSources(
  folder: string,
  paths: readonly string[],
  installed: Iterable<string>,
): Record<string, string[]> {
  const isPackage = (cwd: string) => ['setup.py', 'pyproject.toml'].some((name) => existsSync(join(folder, cwd, name)));
  const packages = [...installed].flatMap(
    (path) => (EXTENSION.test(path) ? ['.', ...parentsOf(path)].findLast(isPackage) : undefined) ?? [],
  );
  const digestOf = (cwd: string) =>
    paths
      .filter((path) => SOURCE.test(path) && isWithin(cwd, path) && isFile(join(folder, path)))
      .sort()
      .reduce((hash, path) => hash.update(path).update(readFileSync(join(folder, path))), createHash('sha256'))
      .digest('hex');
  return Object.fromEntries([...new Set(packages)].map((cwd) => [`${cwd}/`, [digestOf(cwd)]]));
}

export function compileExtensions(folder: string, cwd: string): string {
  return pipInstall(folder, cwd, ['--no-deps', '--editable', '.']);
}
