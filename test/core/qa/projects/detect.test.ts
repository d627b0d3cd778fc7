import { expect, test } from 'vitest';
import { commandLine, dueChecks } from '../../../../src/core/qa/checks/check.ts';
import { detectChecks } from '../../../../src/core/qa/projects/detect.ts';
import { Project } from '../../../../src/core/qa/projects/project.ts';
import { sandbox } from '../../../support/sandbox.ts';

const manifest = (fields) => ({ 'package.json': JSON.stringify({ scripts: { test: 'jest' }, ...fields }) });
const venv = { '.venv/pyvenv.cfg': '', '.venv/bin/python3': '#!', '.venv/bin/mypy': '#!', '.venv/bin/ruff': '#!' };

async function checksOf(files) {
  const { dir } = sandbox({ files, git: false });
  return detectChecks(new Project(dir, Object.keys(files)));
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
  [
    'unittest, without pytest',
    { ...venv, 'tests/test_a.py': 'class A(unittest.TestCase): pass' },
    ['python3 -m unittest discover -s tests'],
  ],
  ['uv', { 'uv.lock': '', 'mypy.ini': '[mypy]\n' }, ['uv run --frozen python -m mypy .']],
  [
    "mypy's and ruff's folders, from CI",
    {
      ...venv,
      'pyproject.toml': '[tool.ruff]\n[tool.mypy]\n',
      '.github/workflows/ci.yml':
        '- run: pip install mypy tools\r\n- run: mypy --strict shop/\r\n- run: ruff check shop\r\n',
      'shop/a.py': '',
      'tools/b.py': '',
    },
    [/ruff check .* shop$/, 'python3 -m mypy shop'],
  ],
  ...[
    ['tox.ini', '[testenv]\ncommands =\n  pytest --cov shop {posargs:tests}\n'],
    ['tox.toml', '[env_run_base]\ncommands = [[\n  "pytest",\n  "tests",\n]]\n'],
    ['noxfile.py', 'def check(session):\n    session.run(\n        "pytest",\n        "tests")\n'],
  ].map(([path, text]) => [
    `pytest's folders, from ${path}`,
    { ...venv, '.venv/bin/pytest': '#!', [path]: text, 'shop/a.py': '', 'tests/test_a.py': '' },
    [/-rfE tests$/],
  ]),
  [
    'a tox environment for a small part of the suite',
    {
      ...venv,
      '.venv/bin/pytest': '#!',
      'tox.ini': '[testenv:a]\ncommands = pytest a',
      'a/test_a.py': '',
      'b/test_b.py': '',
    },
    [/-rfE$/],
  ],
  [
    "samples in pytest's testpaths and norecursedirs, beside a package",
    {
      'pytest.ini': '[pytest]\r\ntestpaths = testing\r\nnorecursedirs =\r\n  scripts\r\n  plugins\r\n',
      ...Object.fromEntries(
        [
          'testing/cases/pytest.ini',
          'x/scripts/pytest.ini',
          'plugins/a/setup.py',
          'plugins/a/test_a.py',
          'testing/test_a.py',
        ].map((path) => [path, '']),
      ),
    },
    [/pytest .*--ignore plugins\/a$/, /^cd plugins\/a /],
  ],
  [
    'Microsoft.Testing.Platform',
    { 'Shop.sln': '', 'global.json': '{ "test": { "runner": "Microsoft.Testing.Platform" } }' },
    ['dotnet test --solution Shop.sln'],
  ],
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
  [
    'the usual command, where make would start a wrapper that is not installed',
    { 'go.mod': '', Makefile: 'test:\n\t# All.\n\t@richgo test\n' },
    ['go vet ./...', 'go test ./...'],
  ],
  ['a target named like a folder', { Makefile: 'test:\n\t./run\n', 'test/a': '' }, ['make --always-make test']],
  ['a phony one', { Makefile: '.PHONY: all test\ntest:\n\t./run\n', 'test/a': '' }, ['make test']],
  ['RSpec', { Gemfile: '', 'spec/a_spec.rb': '' }, ['bundle exec rspec']],
  ['PHPUnit', { 'composer.json': '"phpunit/phpunit"', 'phpunit.xml.dist': '' }, ['vendor/bin/phpunit']],
  ['a .NET solution', { 'Shop.sln': '', 'tests/Shop.Tests/a.csproj': 'xunit' }, ['dotnet test Shop.sln']],
  [
    'CMake',
    { 'CMakeLists.txt': 'project(a)\nenable_testing()', 'lib/CMakeLists.txt': 'project(b)\nenable_testing()' },
    [/^cmake .* ctest /],
  ],
  ['Swift', { 'Package.swift': '.testTarget(' }, ['swift test']],
  ['Django', { 'manage.py': 'import django', 'shop/tests.py': '' }, ['python3 manage.py test']],
  ['tox', { 'tox.ini': '[testenv]\ncommands = python run.py' }, [/tox -e py$/]],
  [
    'go.work',
    { 'go.work': 'use ./a', 'a/go.mod': '', 'a/a_test.go': '', 'b/go.mod': '', 'b/b_test.go': '' },
    ['cd a && go vet ./...', 'cd a && go test ./...', /^cd b && GOWORK=off go vet/, /^cd b && GOWORK=off go test/],
  ],
  [
    'Go beside a web app',
    { 'go.mod': '', 'web/package.json': manifest()['package.json'] },
    [/vet/, 'go test ./...', 'cd web && npm test'],
  ],
  [
    'a back end with no manifest',
    { 'backend/app.py': '', 'backend/tests/test_a.py': '', 'frontend/package.json': manifest()['package.json'] },
    [/^cd backend && .*pytest/, 'cd frontend && npm test'],
  ],
  [
    'a Cargo workspace',
    { 'Cargo.toml': '[workspace]\nexclude = ["b"]', 'a/Cargo.toml': '', 'b/Cargo.toml': '' },
    [/^cargo/, /^cd b/],
  ],
  [
    'a uv workspace',
    { 'uv.lock': '', 'pyproject.toml': '', 'libs/a/pyproject.toml': '', 'libs/a/tests/test_a.py': '' },
    [/^cd libs\/a && uv run/],
  ],
  [
    'a script that runs every package',
    {
      ...manifest({ workspaces: ['p/*'], scripts: { test: 'turbo test' } }),
      'p/a/package.json': manifest()['package.json'],
    },
    ['npm test'],
  ],
  [
    'a pnpm workspace',
    { 'pnpm-workspace.yaml': 'packages: [p/*]', 'p/a/package.json': manifest()['package.json'] },
    ['cd p/a && pnpm test'],
  ],
  [
    'examples and vendored code',
    { 'examples/a/go.mod': '', 'vendor/b/Cargo.toml': '', 'src/__fixtures__/package.json': '{,' },
    [],
  ],
])('%s', async (_, files, expected) => {
  const checks = await checksOf(files);

  expect(checks.map(commandLine)).toEqual(
    expected.map((each) => (each instanceof RegExp ? expect.stringMatching(each) : each)),
  );
});

test('a broken package.json is named', async () => {
  await expect(checksOf({ 'package.json': '{,' })).rejects.toThrow("package.json can't be read");
});

test.each([
  ['p/core/a.js', ['p/app:test', 'p/core:test']],
  ['p/app/a.js', ['p/app:test']],
  ['tsconfig.json', ['p/app:test', 'p/core:test', 'p/other:test']],
])('a change to %s makes %j due', async (path, due) => {
  const member = (name, dependencies) => ({
    [`p/${name}/package.json`]: manifest({ name: `@shop/${name}`, dependencies })['package.json'],
  });
  const checks = await checksOf({ ...member('core'), ...member('app', { '@shop/core': '*' }), ...member('other') });
  expect(dueChecks(checks, [path]).map(({ name }) => name)).toEqual(due);
});
