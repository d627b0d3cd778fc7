// A project that is installed in the usual way needs no config, and its workspaces test the worker's code.
import { execSync } from 'node:child_process';
import { homedir } from 'node:os';
import { expect, test } from 'vitest';
import { ends, loopBox, planOf } from '../support/loop.ts';
import { install, installConda } from './support/agents.ts';

/** The worker's first turn breaks `source`, and its second only adds a comment to it. */
function project({ files, source, setUp, path = [], ...more }) {
  const box = loopBox({
    plan: planOf(['Tidy it up']),
    files,
    options: { source, text: files[source], comment: source.endsWith('.py') ? '# Tidy.\n' : '// Tidy.\n' },
    worker: ({ nth, write, options: { source, text, comment }, DONE }) => {
      write(source, nth === 1 ? text.replace('2', '3') : comment + text);
      return DONE;
    },
    ...more,
  });
  if (!files['.polaris/config.yaml']) box.remove('.polaris');
  const PATH = [...path, process.env.PATH].join(':');
  box.env.PATH += `:${PATH}`;
  if (setUp) execSync(setUp, { cwd: box.dir, env: { ...process.env, PATH }, stdio: 'pipe' });
  box.commit('Start');
  return box;
}

async function expectOwnCodeTested(box, ...flags) {
  const { stderr } = await ends(box.loop(...flags));
  expect(stderr).not.toContain('Already failing');
  expect(stderr).toMatch(/turn 1[^]*✗ .*failed[^]*turn 2/);
  expect(box.git('status', '--porcelain')).toBe('');
}

const PYTHON = {
  'pyproject.toml': `[project]\nname = "shop"\nversion = "1"\ndescription = ""\n[dependency-groups]\ndev = ["pytest"]\n[build-system]\nrequires = ["flit_core"]\nbuild-backend = "flit_core.buildapi"\n`,
  'src/shop/__init__.py': 'def double(x):\n    return x * 2\n',
  'tests/test_shop.py': 'from shop import double\n\n\ndef test_double():\n    assert double(3) == 6\n',
  '.gitignore': '.venv\n__pycache__\nuv.lock\n',
};
const PACKAGE = 'src/shop/__init__.py';

test('an editable venv, with a check that sets PYTHONPATH', async () => {
  const files = { ...PYTHON, '.polaris/config.yaml': 'qa: { checks: { test: PYTHONPATH=tests .venv/bin/pytest } }\n' };
  const setUp = 'python3 -m venv .venv && .venv/bin/pip install --quiet pytest --editable .';
  await expectOwnCodeTested(project({ files, source: PACKAGE, setUp }));
});

test('an editable venv, whose compiled extension a task edits', async () => {
  const files = {
    '.gitignore': '.venv\n__pycache__\nbuild\n*.so\n*.egg-info\n',
    'setup.py': `from setuptools import Extension, setup
setup(name="shop", packages=["shop"], ext_modules=[Extension("shop.fast", ["shop/fast.c"])])\n`,
    'shop/__init__.py': '',
    'shop/fast.c': `#include <Python.h>
static PyModuleDef fast = {PyModuleDef_HEAD_INIT, "fast"};
PyMODINIT_FUNC PyInit_fast(void) {
  PyObject *module = PyModule_Create(&fast);
  PyModule_AddIntConstant(module, "FACTOR", 2);
  return module;
}\n`,
    'tests/test_fast.py': 'from shop.fast import FACTOR\n\n\ndef test_factor():\n    assert FACTOR == 2\n',
  };
  const setUp =
    'python3 -m venv .venv && .venv/bin/pip install --quiet pytest --editable . && .venv/bin/pip download --quiet --dest ../wheels setuptools wheel';
  const box = project({ files, source: 'shop/fast.c', setUp });
  Object.assign(box.env, { PIP_NO_INDEX: '1', PIP_FIND_LINKS: `${box.base}/wheels` });
  await expectOwnCodeTested(box);
});

test("a sub-project's packages are installed in the venv above it, and taken out again", async () => {
  const files = {
    '.gitignore': 'pyenv\n__pycache__\n',
    '.polaris/config.yaml': 'qa: { checks: { test: pyenv/bin/python api/app.py } }\n',
    'api/requirements.txt': 'six\n',
    'api/app.py': 'import six\n',
  };
  const worker = ({ nth, write, DONE }) => {
    write('api/requirements.txt', 'iniconfig\n');
    write('api/app.py', nth === 1 ? 'import iniconfig, six\n' : 'import iniconfig\n');
    return DONE;
  };
  const setUp =
    'python3 -m venv pyenv && pyenv/bin/pip install --quiet six && pyenv/bin/pip download --quiet --dest ../wheels iniconfig';
  const box = project({ files, source: 'api/app.py', setUp, worker });
  Object.assign(box.env, { PIP_NO_INDEX: '1', PIP_FIND_LINKS: `${box.base}/wheels` });
  await ends(box.loop());
  expect(box.worker.turns()[1].prompt).toContain("No module named 'six'");
});

test('uv', async () => {
  const files = { ...PYTHON, '.gitignore': '.venv\n__pycache__\n' };
  const box = project({ files, source: PACKAGE, setUp: 'uv sync', path: [await installConda('uv', '0')] });
  Object.assign(box.env, { UV_OFFLINE: '1', UV_FROZEN: '1', UV_CACHE_DIR: `${homedir()}/.cache/uv` });
  await expectOwnCodeTested(box);
});

const monorepo = (version) => ({
  '.gitignore': 'node_modules\n',
  'packages/math/package.json': '{ "name": "math", "version": "1.0.0" }',
  'packages/math/index.js': 'exports.double = (x) => x * 2;\n',
  'packages/shop/package.json': JSON.stringify({ name: 'shop', dependencies: { math: version, ms: '2.1.3' } }),
  'packages/shop/a.test.js': `require('ms');\nrequire('node:test')('doubles', () => require('node:assert').equal(require('math').double(3), 6));\n`,
});
const MATH = 'packages/math/index.js';

test("pnpm's workspaces", async () => {
  const files = {
    ...monorepo('workspace:*'),
    'package.json': '{ "scripts": { "test": "node --test" } }',
    'pnpm-workspace.yaml': 'packages: [packages/*]\n',
  };
  const path = [`${await install('pnpm@10.18.0')}/node_modules/.bin`];
  await expectOwnCodeTested(project({ files, source: MATH, setUp: 'pnpm install', path }));
});

test("npm's workspaces in the sandbox, where lint-staged mends the commit", async () => {
  const files = {
    ...monorepo('1.0.0'),
    'package.json': JSON.stringify({
      workspaces: ['packages/*'],
      scripts: { test: 'node --test' },
      devDependencies: { 'lint-staged': '15.5.2' },
      'lint-staged': { '*.js': 'sed -i s/Tidy/Linted/' },
    }),
  };
  const box = project({ files, source: MATH, setUp: 'npm install --no-audit --no-fund', tools: ['bwrap'] });
  box.write({ '.git/hooks/pre-commit': '#!/bin/sh\nnpx lint-staged\n' });
  box.configure({ sandbox: { write: [`${box.base}/agents`] } });
  await expectOwnCodeTested(box, '--policy', 'sandbox');
  expect(box.read(MATH)).toContain('// Linted.');
});

test('Go', async () => {
  const files = {
    'go.mod': 'module shop\n\ngo 1.20\n',
    'shop.go': 'package shop\n\nfunc Double(x int) int { return x * 2 }\n',
    'shop_test.go': `package shop\n\nimport "testing"\n\nfunc TestDouble(t *testing.T) {\n\tif Double(3) != 6 {\n\t\tt.Fail()\n\t}\n}\n`,
  };
  const box = project({ files, source: 'shop.go' });
  box.env.GOCACHE = execSync('go env GOCACHE', { encoding: 'utf8' }).trim();
  await expectOwnCodeTested(box);
});

test('Cargo, whose build is older than the workspace', async () => {
  const files = {
    '.gitignore': 'target\n',
    'Cargo.toml': '[package]\nname = "shop"\nversion = "1.0.0"\nedition = "2021"\n',
    'src/lib.rs': 'pub fn double(x: i8) -> i8 {\n    x * 2\n}\n',
    'tests/shop.rs': '#[test]\nfn doubles() {\n    assert_eq!(shop::double(3), 6);\n}\n',
  };
  const box = project({ files, source: 'src/lib.rs', setUp: 'cargo test' });
  box.env.RUSTUP_HOME = process.env.RUSTUP_HOME ?? `${homedir()}/.rustup`;
  await expectOwnCodeTested(box);
});

test('Maven, whose build is kept', async () => {
  const source = 'src/main/java/Shop.java';
  const files = {
    '.gitignore': 'target\n',
    'pom.xml': `<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>shop</artifactId><version>1</version>
<properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency></dependencies>
<build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><version>3.2.5</version></plugin></plugins></build></project>`,
    [source]: 'class Shop { static int twice(int x) { return x * 2; } }\n',
    'src/test/java/ShopTest.java':
      'public class ShopTest { @org.junit.Test public void doubles() { org.junit.Assert.assertEquals(6, Shop.twice(3)); } }\n',
  };
  await expectOwnCodeTested(project({ files, source, setUp: 'mvn --batch-mode --quiet test' }));
});

test("a hook that git's config names is run", async () => {
  const box = loopBox({ plan: planOf(['a']) });
  box.env.PATH = `${await installConda('git', '2')}:${box.env.PATH}`;
  box.git('config', 'hook.lint.event', 'pre-commit');
  box.git('config', 'hook.lint.command', 'echo "it is not tidy"; false');
  await ends(box.loop('--max-iterations', '2'), 4);
  expect(box.worker.turns()[1].prompt).toContain('it is not tidy');
});
