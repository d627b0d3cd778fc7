import { constants, existsSync, readdirSync, rmSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';

/** Folders whose tools can tell what is out of date in them, and a file that must be beside each, or in it. */
const BUILD_CACHES: [name: RegExp, signs: string[]][] = [
  [/^target$/, ['../Cargo.toml', '../pom.xml']],
  [/^(?:build|\.gradle)$/, ['../build.gradle', '../build.gradle.kts']],
  [/^\.build$/, ['../Package.swift']],
  [/^\.(?:mypy_cache|ruff_cache|tox|nox)$/, ['.']],
  [/^__pycache__$/, ['.']],
  [/./, ['CMakeCache.txt']],
];

/** These are kept from task to task, so that builds stay warm. */
export function isBuildCache(folder: string, path: string): boolean {
  return BUILD_CACHES.some(
    ([name, signs]) => name.test(basename(path)) && signs.some((sign) => existsSync(join(folder, path, sign))),
  );
}

/** Maven copies resources among its classes, and leaves there one that has since been deleted. */
export function dropCopiedResources(cache: string): void {
  if (!existsSync(join(dirname(cache), 'pom.xml'))) return;
  for (const classes of ['classes', 'test-classes'].map((name) => join(cache, name)).filter((path) => existsSync(path)))
    for (const entry of readdirSync(classes, { recursive: true, withFileTypes: true }))
      if (entry.isFile() && !entry.name.endsWith('.class')) rmSync(join(entry.parentPath, entry.name));
}

/**
 * Without these, Cargo would compile every dependency again. They keep their times, so the project's own crates, whose
 * files in a new workspace are newer, are compiled afresh.
 */
export async function bringCompiledCrates(root: string, folder: string): Promise<void> {
  const [from, to] = [join(root, 'target/debug'), join(folder, 'target/debug')];
  if (!existsSync(join(from, '.fingerprint')) || existsSync(dirname(to))) return;
  const filter = (path: string) =>
    /^(?:|\/deps(?:\/lib.*)?|\/(?:\.fingerprint|build)(?:\/.*)?)$/.test(path.slice(from.length));
  await cp(from, to, { recursive: true, preserveTimestamps: true, mode: constants.COPYFILE_FICLONE, filter });
}
