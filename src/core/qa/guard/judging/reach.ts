import { basename, dirname, join } from 'node:path';
import type { Finding } from '../../finding.ts';
import type { ChangedFile, ChangeOnDisk } from '../../../change/change.ts';
import { finding } from '../rules.ts';

const HAS_RUST_TESTS = /^\s*#\[(\w+::)?test\b/m;
const CRATE_ROOT = /(^|\/)(lib|main|build|(tests|bin|examples|benches)\/[^/]+)\.rs$/;
const PYTEST_SETTINGS = ['pytest.ini', 'pyproject.toml', 'tox.ini', 'setup.cfg'];

/** Finds test files that have a usual name, but that the project's own layout leaves out. */
export function findStrandedTests(change: ChangeOnDisk): Finding[] {
  const stranded = (path: string, why: string) =>
    finding('test-undiscovered', { path, line: 1 }, `No runner finds this file: ${why}.`);
  return [
    ...strandedRustFiles(change).map((path) => stranded(path, 'no module declares it, or only on a new condition')),
    ...outsideTestpaths(change).map((path) => stranded(path, "it is outside pytest's testpaths")),
  ];
}

/** The modules that a file declares without a body, each with the conditions on it but `cfg(test)`. */
function modulesIn(text = ''): Map<string, string> {
  const declarations = text
    .replace(/\/\/.*|\/\*[^]*?\*\//g, '')
    .matchAll(/((?:#\[[^\]]*\]\s*)*)(?:pub\S*\s+)?\bmod (\w+);/g);
  return new Map(
    [...declarations].map(([, marks = '', name = '']) => [name, /cfg\((?!test\)).*/.exec(marks)?.[0] ?? '']),
  );
}

const moduleOf = (path: string) => (basename(path) === 'mod.rs' ? basename(dirname(path)) : basename(path, '.rs'));

function strandedRustFiles({ files, pathsAfter, read }: ChangeOnDisk): string[] {
  const changed = files.filter(({ path }) => path.endsWith('.rs'));
  const isNew = ({ path, before }: ChangedFile) => before === undefined && !CRATE_ROOT.test(path);
  const isDeclared = (path: string) => {
    const folder = dirname(basename(path) === 'mod.rs' ? dirname(path) : path);
    const parents = pathsAfter.filter(
      (each) => each.endsWith('.rs') && [folder, dirname(folder)].includes(dirname(each)),
    );
    return parents
      .map(read)
      .some(
        (text = '') =>
          modulesIn(text).has(moduleOf(path)) || text.includes(`${basename(path)}"`) || text.includes('automod::dir!'),
      );
  };
  const undeclared = changed
    .filter(isNew)
    .map(({ path }) => path)
    .filter((path) => !isDeclared(path));

  const cutOff = changed.flatMap(({ path, before, after }) => {
    const now = modulesIn(after);
    return [...modulesIn(before)].flatMap(([name, condition]) => {
      const homes = [dirname(path), path.slice(0, -3)].flatMap((folder) => [
        join(folder, `${name}.rs`),
        join(folder, name, 'mod.rs'),
      ]);
      const isNarrowed = !condition && Boolean(now.get(name)) && /test/.test(name);
      return homes.filter((home) => pathsAfter.includes(home) && (isNarrowed || (!now.has(name) && !isDeclared(home))));
    });
  });
  return [...undeclared, ...cutOff].filter((path) => HAS_RUST_TESTS.test(read(path) ?? ''));
}

function outsideTestpaths({ files, read }: ChangeOnDisk): string[] {
  const tests = files.filter(({ path }) => /(^|\/)test_[^/]*\.py$|_test\.py$/.test(path));
  const added = tests.filter(({ before }) => before === undefined).map(({ path }) => path);
  if (added.length === 0) return [];
  const setting = PYTEST_SETTINGS.map(
    (name) => /^testpaths *=\s*(\[[^\]]*|.*(\n[ \t].*)*)/m.exec(read(name) ?? '')?.[1],
  ).find(Boolean);
  const folders = setting?.match(/[\w./*-]+/g)?.map((folder) => folder.replace(/^\.\/?|\*.*/g, '')) ?? [''];
  const isInside = (path: string) => folders.some((folder) => path.startsWith(folder));
  const hasLeft = tests.some(({ path, after }) => after === undefined && isInside(path));
  return hasLeft ? added.filter((path) => !isInside(path)) : [];
}
