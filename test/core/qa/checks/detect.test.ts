import { expect, test } from 'vitest';
import { detectChecks } from '../../../../src/core/qa/checks/detect.ts';
import { sandbox } from '../../../support/sandbox.ts';

const manifest = (fields) => ({ 'package.json': JSON.stringify({ scripts: { test: 'jest' }, ...fields }) });
const venv = { '.venv/pyvenv.cfg': '', '.venv/bin/python3': '#!', '.venv/bin/mypy': '#!', '.venv/bin/ruff': '#!' };

function checksOf(files) {
  const { dir } = sandbox({ files, git: false });
  return detectChecks({ root: dir, cwd: dir });
}

test.each([
  [
    'npm',
    manifest({ scripts: { test: 'a', lint: 'b', 'type-check': 'c', build: 'd' } }),
    ['npm run type-check', 'npm run lint', 'npm test'],
  ],
  ['a manifest with a BOM', { 'package.json': '\ufeff{"scripts":{"test":"a"}}\r\n' }, ['npm test']],
  ['a linter that edits', manifest({ scripts: { lint: 'eslint --fix' } }), []],
  ['pnpm', { ...manifest(), 'pnpm-lock.yaml': '' }, ['pnpm test']],
  ['yarn', { ...manifest({ packageManager: 'yarn@4.1.0' }), 'bun.lock': '' }, ['yarn test']],
  ['bun', { ...manifest(), 'bun.lock': '' }, ['bun run test']],
  [
    'a venv',
    { ...venv, 'pyproject.toml': '[tool.ruff.lint]\r\n[tool.mypy]\r\nfiles = "src"\r\n', 'tests/test_a.py': '' },
    [/^python3 -m ruff check/, 'python3 -m mypy', /^python3 -m pytest/],
  ],
  ['uv', { 'uv.lock': '', 'mypy.ini': '[mypy]\n' }, ['uv run --frozen python -m mypy .']],
  ["another language's fixtures", { 'test/fixtures/test_a.py': '' }, []],
  ['go', { 'go.mod': '' }, ['go vet ./...', 'go test ./...']],
  ['cargo', { 'Cargo.toml': '' }, [/^cargo test/]],
  ['maven', { 'pom.xml': '', mvnw: '' }, [/^\.\/mvnw .*test$/]],
  ['gradle', { 'build.gradle.kts': '' }, [/^gradle .*test$/]],
  [
    'make, in place of the usual command',
    { 'go.mod': '', Makefile: 'lint := no\nall check: x\r\n\tgo test\r\n' },
    ['make check', 'go vet ./...'],
  ],
  ['a target named like a folder', { Makefile: 'test:\n\t./run\n', 'test/a': '' }, ['make --always-make test']],
  ['a phony one', { Makefile: '.PHONY: all test\ntest:\n\t./run\n', 'test/a': '' }, ['make test']],
])('%s', async (_, files, expected) => {
  const checks = await checksOf(files);

  expect(checks.map(({ command }) => command)).toEqual(
    expected.map((each) => (each instanceof RegExp ? expect.stringMatching(each) : each)),
  );
});

test('a broken package.json is named', async () => {
  await expect(checksOf({ 'package.json': '{,' })).rejects.toThrow("package.json can't be read");
});
