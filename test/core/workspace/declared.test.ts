import { expect, test } from 'vitest';
import { installsFor, readDeclared } from '../../../src/core/workspace/declared.ts';
import { sandbox } from '../../support/sandbox.ts';

function installsAfter(files, edits) {
  const box = sandbox({ files, git: false });
  const paths = Object.keys({ ...files, ...edits });
  const before = readDeclared(box.dir, paths);
  box.write(edits);
  return installsFor(box.dir, before, readDeclared(box.dir, paths)).map(
    ({ cwd, command }) => `${cwd}: ${command.split('\n').at(-1)}`,
  );
}

const manifest = (data) => JSON.stringify({ dependencies: { a: '1' }, ...data });
const pyproject = (list, version = 1) => `[project]\nversion = "${version}"\ndependencies = ${JSON.stringify(list)}\n`;

test.each([
  ['a script', { 'package.json': manifest() }, { 'package.json': manifest({ scripts: { a: 'b' } }) }],
  ['a version', { 'pyproject.toml': pyproject(['a']) }, { 'pyproject.toml': pyproject(['a'], 2) }],
  ['line ends and a BOM', { 'requirements.txt': 'a\nb\n' }, { 'requirements.txt': '\uFEFFa\r\n\r\nb # why\r\n' }],
  ['a fixture', {}, { 'test/fixtures/app/package.json': manifest() }],
])('%s needs no install', (_, files, edits) => expect(installsAfter(files, edits)).toEqual([]));

test.each([
  [{ 'package.json': '{}', 'package-lock.json': '{}' }, { 'package.json': manifest() }, /^\.: npm ci/],
  [
    { 'pnpm-lock.yaml': 'a', 'web/package.json': '{}' },
    { 'pnpm-lock.yaml': 'b', 'web/package.json': manifest() },
    /^\.: pnpm install --frozen/,
  ],
  [
    { 'api/uv.lock': 'a', 'api/pyproject.toml': pyproject([]) },
    { 'api/pyproject.toml': pyproject(['a']) },
    /^api: uv sync --locked/,
  ],
  [
    { 'pyproject.toml': pyproject(['a']) },
    { 'pyproject.toml': pyproject(['a', 'b>=2; $(x)']) },
    /^\.: pip install --quiet -- 'b>=2; \$\(x\)'$/,
  ],
])('a change of dependencies is installed once, by the tool of its lock file: %j', (files, edits, command) => {
  expect(installsAfter(files, edits)).toEqual([expect.stringMatching(command)]);
});
