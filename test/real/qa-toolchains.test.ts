import { execFileSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import which from 'which';
import { addAgent } from '../support/agents.ts';
import { qaConfig, runQa } from '../support/qa.ts';
import { sandbox } from '../support/sandbox.ts';

const ask = (command, ...args) => execFileSync(command, args, { encoding: 'utf8' }).trim();
const CACHE = join(tmpdir(), `polaris-test-cache-${process.getuid()}`);
const NETWORK = Object.entries(process.env).filter(([name]) => /cert|_ca_|proxy|^pip_|^npm_config_reg/i.test(name));

/** A sandbox with the system's programs and one toolchain. Its config lists no real agent, so none can be used. */
function project(files, folder) {
  const box = sandbox({ files });
  addAgent(box, 'reviewer', () => 'VERDICT: PASS');
  Object.assign(box.env, Object.fromEntries(NETWORK), {
    PATH: `${box.env.PATH}:${folder}:/usr/bin:/bin`,
    GOCACHE: join(CACHE, 'go'),
    GOTOOLCHAIN: 'local',
    PIP_CACHE_DIR: join(CACHE, 'pip'),
    npm_config_cache: join(CACHE, 'npm'),
    MAVEN_OPTS: `-Dmaven.repo.local=${join(CACHE, 'maven')}`,
  });
  return box;
}

async function setUp(box, script) {
  expect(await box.shell(script)).toMatchObject({ code: 0 });
}

const pythonFolder = () => dirname(ask('python3', '-c', 'import sys; print(sys.executable)'));
const npmFolder = () => dirname(which.sync('npm'));
const each = (cases, write) => Object.entries(cases).map(write).join('\n');

function javascript(runner, header, dependencies = {}) {
  return {
    folder: npmFolder,
    check: 'test',
    files: {
      '.gitignore': 'node_modules\npackage-lock.json\n',
      'package.json': JSON.stringify({ scripts: { test: runner }, devDependencies: dependencies }),
    },
    install: 'npm install --no-audit --no-fund',
    testFile: 'test/calc.test.js',
    write: (code, cases) => ({
      'calc.js': `exports.double = (x) => ${code};\n`,
      'test/calc.test.js': `${header}const assert = require('node:assert');\nconst { double } = require('../calc.js');
describe('double', () => {\n${each(cases, ([name, [x, y]]) => `it('${name}', () => { assert.equal(double(${x}), ${y}); });`)}\n});\n`,
    }),
  };
}

// Each project doubles a number. `write` takes the expression for that, and the tests as `name: [input, expected]`.
const TOOLCHAINS = {
  'node --test': javascript('node --test', "const { describe, it } = require('node:test');\n"),
  jest: { ...javascript('jest', '', { jest: '^29' }), whenEmpty: 'failed' },
  mocha: javascript('mocha', '', { mocha: '^11' }),
  vitest: {
    // Experiments give this flag too, and Vitest refuses to have it twice.
    ...javascript('vitest --passWithNoTests', '', { vitest: '^4' }),
    write: (code, cases) => ({
      'calc.js': `export const double = (x) => ${code};\n`,
      'test/calc.test.js': `import { describe, expect, it } from 'vitest';\nimport { double } from '../calc.js';
describe('double', () => {\n${each(cases, ([name, [x, y]]) => `it('${name}', () => { expect(double(${x})).toBe(${y}); });`)}\n});\n`,
    }),
  },
  'pytest in a venv with an editable install': {
    folder: pythonFolder,
    check: 'pytest',
    files: { '.gitignore': '.venv\n*.egg-info\n', 'pyproject.toml': '[project]\nname = "calc"\nversion = "1"\n' },
    install: 'python3 -m venv .venv && .venv/bin/pip install -q pytest -e .',
    testFile: 'tests/test_calc.py',
    write: (code, cases) => ({
      'src/calc/__init__.py': `def double(x):\n    return ${code}\n`,
      'tests/test_calc.py': `from calc import double\n${each(cases, ([name, [x, y]]) => `def test_${name}():\n    assert double(${x}) == ${y}\n`)}`,
    }),
  },
  go: {
    folder: () => join(ask('go', 'env', 'GOROOT'), 'bin'),
    check: 'go-test',
    files: { 'go.mod': 'module example.com/calc\n\ngo 1.21\n' },
    testFile: 'calc/calc_test.go',
    write: (code, cases) => ({
      'calc/calc.go': `package calc\n\nfunc Double(x int) int { return ${code} }\n`,
      'calc/calc_test.go': `package calc\n\nimport "testing"\n\nvar _ testing.T
${each(cases, ([name, [x, y]]) => `func Test_${name}(t *testing.T) { if Double(${x}) != ${y} { t.Fatal("wrong") } }`)}\n`,
    }),
  },
  cargo: {
    folder: () => join(ask('rustc', '--print', 'sysroot'), 'bin'),
    check: 'cargo-test',
    files: { 'Cargo.toml': '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n' },
    install: 'cargo generate-lockfile && git add -A && git commit -qm Lock',
    testFile: 'src/lib.rs',
    write: (code, cases) => ({
      'src/lib.rs': `pub fn double(x: i32) -> i32 { ${code} }\n\n#[cfg(test)]\nmod tests {
${each(cases, ([name, [x, y]]) => `#[test]\nfn ${name}() { assert_eq!(super::double(${x}), ${y}); }`)}\n}\n`,
    }),
  },
  unittest: {
    folder: pythonFolder,
    check: 'test',
    files: qaConfig({ checks: { test: 'python3 -m unittest' } }),
    testFile: 'test_calc.py',
    write: (code, cases) => ({
      'calc.py': `def double(x):\n    return ${code}\n`,
      'test_calc.py': `import unittest\nfrom calc import double\nclass T(unittest.TestCase):\n    pass
${each(cases, ([name, [x, y]]) => `    def test_${name}(self):\n        self.assertEqual(double(${x}), ${y})\n`)}`,
    }),
  },
  rspec: {
    folder: () => dirname(which.sync('rspec')),
    check: 'rspec',
    breaksCode: false,
    files: { '.rspec': '' },
    testFile: 'spec/calc_spec.rb',
    write: (code, cases) => ({
      'lib/calc.rb': `def twice(x) = ${code}\n`,
      'spec/calc_spec.rb': `require 'calc'\nRSpec.describe 'twice' do\n${each(cases, ([name, [x, y]]) => `it('${name}') { expect(twice(${x})).to eq(${y}) }`)}\nend\n`,
    }),
  },
  minitest: {
    folder: () => dirname(which.sync('ruby')),
    check: 'minitest',
    breaksCode: false,
    files: { Rakefile: '' },
    testFile: 'test/calc_test.rb',
    write: (code, cases) => ({
      'lib/calc.rb': `def twice(x) = ${code}\n`,
      'test/calc_test.rb': `require 'minitest/autorun'\nrequire 'calc'\nclass CalcTest < Minitest::Test\n${each(cases, ([name, [x, y]]) => `def test_${name}\n  assert_equal ${y}, twice(${x})\nend`)}\nend\n`,
    }),
  },
  phpunit: {
    folder: () => dirname(which.sync('phpunit')),
    check: 'phpunit',
    isUnread: true,
    breaksCode: false,
    files: { 'composer.json': '{}' },
    testFile: 'tests/CalcTest.php',
    write: (code, cases) => ({
      'calc.php': `<?php function twice($x) { return ${code.replace('x', '$$x')}; }\n`,
      'tests/CalcTest.php': `<?php require_once __DIR__ . '/../calc.php';\nclass CalcTest extends PHPUnit\\Framework\\TestCase {
${each(cases, ([name, [x, y]]) => `function test_${name}() { $this->assertSame(${y}, twice(${x})); }`)}\n}\n`,
    }),
  },
  ctest: {
    folder: () => dirname(which.sync('cmake')),
    check: 'ctest',
    isUnread: true,
    breaksCode: false,
    files: {
      'tests/main.c':
        '#include <stdio.h>\n#include <stdlib.h>\nint twice(int);\nint main(int n, char **a) { printf("%s:4: differs\\n", __FILE__); return twice(atoi(a[1])) != atoi(a[2]); }\n',
      'CMakeLists.txt':
        'cmake_minimum_required(VERSION 3.21)\nproject(calc C)\nenable_testing()\nadd_executable(main tests/main.c calc.c)\ninclude(tests/list.cmake)\n',
    },
    testFile: 'tests/main.c',
    write: (code, cases) => ({
      'calc.c': `int twice(int x) { return ${code}; }\n`,
      'tests/list.cmake': each(cases, ([name, [x, y]]) => `add_test(NAME ${name} COMMAND main ${x} ${y})`),
    }),
  },
  maven: {
    folder: () => `${dirname(which.sync('mvn'))}:${dirname(which.sync('java'))}`,
    check: 'maven-test',
    files: {
      'pom.xml': `<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>calc</artifactId><version>1</version>
<properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency></dependencies>
<build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><version>3.2.5</version></plugin></plugins></build></project>`,
    },
    testFile: 'src/test/java/CalcTest.java',
    write: (code, cases) => ({
      'src/main/java/Calc.java': `public class Calc { static int twice(int x) { return ${code}; } }\n`,
      'src/test/java/CalcTest.java': `import org.junit.*;\npublic class CalcTest {
${each(cases, ([name, [x, y]]) => `@Test public void ${name}() { Assert.assertEquals(${y}, Calc.twice(${x})); }`)}\n}\n`,
    }),
  },
};

TOOLCHAINS.nextest = {
  ...TOOLCHAINS.cargo,
  folder: () => `${TOOLCHAINS.cargo.folder()}:${dirname(which.sync('cargo-nextest'))}`,
  check: 'test',
  files: {
    ...TOOLCHAINS.cargo.files,
    ...qaConfig({ checks: { test: 'cargo nextest run --no-fail-fast && cargo test --doc' } }),
  },
};

// CI has no time for Gradle.
if (which.sync('gradle', { nothrow: true })) {
  TOOLCHAINS.gradle = {
    ...TOOLCHAINS.maven,
    folder: () => `${dirname(which.sync('gradle'))}:${dirname(which.sync('java'))}`,
    check: 'gradle-test',
    files: {
      'build.gradle':
        "plugins { id 'java' }\nrepositories { mavenCentral() }\ndependencies { testImplementation 'junit:junit:4.13.2' }\n",
    },
    whenEmpty: 'failed',
  };
}

describe.each(Object.entries(TOOLCHAINS))('%s', (_, toolchain) => {
  const {
    folder,
    check,
    files,
    install,
    testFile,
    write,
    whenEmpty = 'no_tests',
    isUnread,
    breaksCode = true,
  } = toolchain;

  test('tells a pass, a regression, an old failure, a proving test and an empty suite apart', async () => {
    const box = project({ ...files, ...write('x * 2', { two: [2, 4], three: [3, 6] }) }, folder());
    if (install) await setUp(box, install);
    const result = async () => (await runQa(box, ['--only', check])).checks[0];

    expect(await runQa(box, ['--only', 'checks'])).toMatchObject({ verdict: 'PASS' });
    expect(box.git('status', '--porcelain')).toBe('');

    box.write(write('2 * x', { two: [2, 4], three: [3, 6] }));
    box.commit();
    expect(await runQa(box, ['--only', 'checks', '--sandbox'])).toMatchObject({ verdict: 'PASS' });
    expect(box.git('status', '--porcelain')).toBe('');

    box.write(write('x + 2', { two: [2, 4], three: [3, 6] }));
    const broken = await result();
    expect(broken).toMatchObject({ status: 'failed', at_base: 'passed', output: expect.stringContaining('three') });
    expect(broken.failures).toContainEqual(expect.objectContaining({ path: testFile, line: expect.any(Number) }));

    box.commit();
    box.write(write('2 + x', { zero: [1, 3], two: [2, 4], three: [3, 6] }));
    expect(await result()).toMatchObject({ status: 'failed', at_base: 'same' });
    box.write(write('x + 1', { two: [2, 4], three: [3, 6] }));
    expect(await result()).toMatchObject({ status: 'failed', at_base: 'different' });

    box.write(write('x * 2', { two: [2, 4], three: [3, 6], five: [5, 10], again: [2, 4] }));
    const { proofs, evidence } = await runQa(box, ['--only', 'guard', '--prove']);
    expect(proofs.map(({ name, status }) => `${name.replace(/test_/i, '')} ${status}`)).toEqual(
      isUnread ? [] : ['five fails_at_base', 'again passes_at_base'],
    );
    expect(evidence).toMatchObject({
      level: 'proven',
      fail_to_pass: expect.arrayContaining([expect.stringContaining('five')]),
    });
    expect(evidence.noticed.length > 0).toBe(breaksCode);

    box.write(write('x * 2', {}));
    expect((await result()).status).toBe(whenEmpty);
  });
});

test.each(['mocha', 'jest'])('a failure that leaves a server open does not keep %s waiting', async (name) => {
  const { files, folder, install } = TOOLCHAINS[name];
  const serves = `it('serves', () => {
  const server = require('node:net').createServer().listen(0, '127.0.0.1');
  require('node:assert').equal(require('../calc.js').double(3), 6);
  server.close();
});\n`;
  const box = project({ ...files, 'test/calc.test.js': serves, 'calc.js': 'exports.double = (x) => x;\n' }, folder());
  await setUp(box, install);
  box.write({ 'calc.js': 'exports.double = (x) => x * 2;\n' });
  expect((await runQa(box, ['--only', 'checks', '--prove'])).evidence).toMatchObject({
    level: 'proven',
    not_tried: [],
  });
});

test('a new Go function is not proven by a test that compares it with itself', async () => {
  const { files, write, folder } = TOOLCHAINS.go;
  const box = project({ ...files, ...write('x * 2', { two: [2, 4] }) }, folder());
  const tested = (expected) => {
    box.write({
      'more/more.go': 'package more\n\nfunc Same(x int) (int, error) { return x, nil }\n',
      'more/more_test.go': `package more\n\nimport "testing"\n\nfunc TestSame(t *testing.T) {\n\tgot, _ := Same(3)\n\t${expected}\n\tif got != want {\n\t\tt.Fatal(got)\n\t}\n}\n`,
    });
    return runQa(box, ['--only', 'go-test', '--prove']);
  };
  expect((await tested('want, _ := Same(3)')).evidence.level).toBe('unproven');
  expect((await tested('want := 3')).evidence.level).toBe('proven');
});

test('an experiment builds only the Cargo targets that have its tests', async () => {
  const { files, write, folder, install } = TOOLCHAINS.cargo;
  // It does not build without the change, or with any mutant of it.
  const far = 'const _: () = assert!(include_str!("../src/lib.rs").as_bytes()[33] == b\'*\');\n';
  const box = project({ ...files, ...write('x + 2', { two: [2, 4] }) }, folder());
  await setUp(box, install);
  box.write({ ...write('x * 2', { two: [2, 4], three: [3, 6] }), 'tests/far.rs': far });
  expect((await runQa(box, ['--only', 'checks', '--prove'])).evidence.noticed).toContainEqual(
    expect.objectContaining({ what: '`*` made `/`' }),
  );
});

test('a new Python module is proven by a unittest test, and its untested branch is unreached', async () => {
  const box = project(qaConfig({ checks: { test: 'python3 -m unittest' } }), pythonFolder());
  const judged = async (branch) => {
    box.write({
      'ship.py': `def ship(total):\n${branch}    return total + 5\n`,
      'test_ship.py':
        'import unittest\nimport ship\n\n\nclass Ship(unittest.TestCase):\n    def test_it(self):\n        self.assertEqual(ship.ship(0), 5)\n',
    });
    return (await runQa(box, ['--only', 'checks', '--prove'])).evidence;
  };
  expect(await judged('')).toMatchObject({ level: 'proven' });
  expect((await judged('    if total < 0:\n        raise ValueError\n')).unreached).toEqual([
    { path: 'ship.py', lines: [3] },
  ]);
});

test('a test that fails without the one before it kills no mutant', async () => {
  const box = project(qaConfig({ checks: { test: 'python3 -m unittest' } }), pythonFolder());
  box.write({
    'ship.py': 'def ship(total):\n    return total + 5\n',
    'test_ship.py': `import unittest\nimport ship\nready = []\n\n\nclass Ship(unittest.TestCase):
    def test_a(self):\n        ready.append(1)\n\n    def test_b(self):\n        ship.ship(0)\n        self.assertTrue(ready)\n`,
  });
  expect((await runQa(box, ['--only', 'checks', '--prove'])).evidence.reasons).toContainEqual({
    kind: 'not-run',
    message: expect.stringContaining('fail when they are run alone'),
  });
});

test('a Python test that looks for the new code in its source proves nothing', async () => {
  const suite = (body) =>
    `import inspect\nimport unittest\nimport ship\n\n\nclass Ship(unittest.TestCase):\n    def test_it(self):\n        ${body}\n`;
  const files = {
    ...qaConfig({ checks: { test: 'python3 -m unittest' } }),
    'ship.py': 'def ship(total):\n    return 5\n',
  };
  const box = project(files, pythonFolder());
  box.write({
    'ship.py': 'def ship(total):\n    if total >= 50:  # free\n        return 0\n    return 5\n',
  });
  const judged = async (body) => {
    box.write({ 'test_ship.py': suite(body) });
    return (await runQa(box, ['--only', 'checks,guard', '--prove'])).evidence;
  };
  expect(await judged('self.assertRegex(inspect.getsource(ship.ship), r">=\\s*50")')).toMatchObject({
    level: 'unproven',
    reasons: [{ kind: 'suspect' }],
  });
  expect(await judged('self.assertEqual([ship.ship(49), ship.ship(50)], [5, 0])')).toMatchObject({ level: 'proven' });
});

test('a test that PHPUnit calls risky, and lets pass, passes', async () => {
  const { files, write, folder } = TOOLCHAINS.phpunit;
  const idle = '<?php class IdleTest extends PHPUnit\\Framework\\TestCase { function test_idle() {} }';
  const box = project({ ...files, ...write('x * 2', { two: [2, 4] }), 'tests/IdleTest.php': idle }, folder());
  expect(await runQa(box, ['--only', 'checks'])).toMatchObject({ verdict: 'PASS' });
});

describe('Python', () => {
  const python = TOOLCHAINS['pytest in a venv with an editable install'];
  const files = { ...python.files, ...python.write('x * 2', { three: [3, 6] }) };

  test('sees an edit of the same size and second as the bytecode', async () => {
    const box = project(files, pythonFolder());
    await setUp(box, `${python.install} && touch -t 202001010000 src/calc/__init__.py && .venv/bin/pytest`);
    box.write(python.write('x + 2', { three: [3, 6] }));
    await setUp(box, 'touch -t 202001010000 src/calc/__init__.py && .venv/bin/pytest');

    expect(await runQa(box, ['--only', 'checks'])).toMatchObject({ verdict: 'FAIL' });
  });

  test('tests the base, and not the working tree, through an editable install outside the project', async () => {
    const box = project(files, pythonFolder());
    await setUp(box, 'python3 -m venv ~/venv && ~/venv/bin/pip install -q pytest -e .');
    box.write(python.write('x + 2', { three: [3, 6] }));

    const { checks } = await runQa(box, ['--only', 'checks'], {
      env: { PATH: `${box.home}/venv/bin:${box.env.PATH}` },
    });
    expect(checks).toMatchObject([{ status: 'failed', at_base: 'passed' }]);
  });

  test("gives the reviewer a venv of its own, which imports the copy's code", async () => {
    const box = project(files, pythonFolder());
    await setUp(box, python.install);
    const probe = ({ shell, write }) => {
      write('src/calc/__init__.py', 'def double(x):\n    return 0\n');
      return `${shell('.venv/bin/pytest -q | tail -1; .venv/bin/pip uninstall -qy pytest')}\nVERDICT: PASS`;
    };
    addAgent(box, 'reviewer', probe, { policy: 'auto' });

    expect((await runQa(box, ['--only', 'review'])).review.text).toContain('1 failed');
    await setUp(box, '.venv/bin/pytest');
  });

  test('runs mypy and ruff, and knows a diagnostic that has only moved', async () => {
    const code = 'import os\n\nanswer: int = "no"\n';
    const settings = `${python.files['pyproject.toml']}[tool.mypy]\n[tool.ruff]\n`;
    const box = project({ ...files, 'pyproject.toml': settings, 'src/calc/old.py': code }, pythonFolder());
    await setUp(box, `${python.install} mypy ruff`);
    const outcomes = async () =>
      (await runQa(box, ['--only', 'checks'])).checks.map((each) => `${each.name} ${each.at_base}`);

    box.write({ 'src/calc/old.py': `# Moved down.\n${code}` });
    expect(await outcomes()).toEqual(['ruff same', 'mypy same', 'pytest null']);
    box.write({ 'src/calc/new.py': code });
    expect(await outcomes()).toEqual(['ruff different', 'mypy different', 'pytest null']);
    expect(box.git('status', '--porcelain')).toBe(' M src/calc/old.py\n?? src/calc/new.py');
  });

  test('knows a test with a random id in each run, whatever picks the tests or replaces PYTHONPATH', async () => {
    const tests = (more) => ({
      'tests/test_calc.py': `import uuid, pytest\nfrom calc import double\n\n@pytest.mark.parametrize("word", [uuid.uuid4().hex])\ndef test_any(word):\n    assert double(word)\n${more}`,
    });
    const box = project(
      {
        '.gitignore': '.venv\n.testmondata*\n',
        Makefile: 'test:\n\tPYTHONPATH=src pytest --testmon\n',
        'src/calc.py': 'def double(x):\n    return x * 3\n',
        'tests/test_other.py': 'def test_other():\n    assert len("ab") == 2\n',
        ...tests(''),
      },
      pythonFolder(),
    );
    await setUp(
      box,
      'python3 -m venv .venv && .venv/bin/pip install -q pytest-testmon && PATH=.venv/bin:$PATH make test',
    );
    box.write({
      'src/calc.py': 'def double(x):\n    return x * 2\n',
      ...tests('\ndef test_three():\n    assert double(3) == 6\n'),
    });

    expect(await runQa(box, ['--only', 'checks,guard', '--prove'])).toMatchObject({
      checks: [{ tests: { length: 3 } }],
      findings: [],
      evidence: { level: 'proven' },
    });
  });

  test('gets a ledger from a pytest that is started by its path, with a PYTHONPATH of its own', async () => {
    const box = project(
      { ...files, ...qaConfig({ checks: { test: 'PYTHONPATH=src .venv/bin/pytest' } }) },
      pythonFolder(),
    );
    await setUp(box, 'python3 -m venv .venv && .venv/bin/pip install -q pytest');
    expect((await runQa(box, ['--only', 'checks'])).checks).toMatchObject([{ tests: [{ name: 'test_three' }] }]);
  });

  test('gets a ledger through tox.toml, and says that -x left tests unseen', async () => {
    const tox = '[env_run_base]\nskip_install = true\ndeps = ["pytest"]\ncommands = [["pytest", "-x"]]\n';
    const tests = 'def test_old():\n    assert 0\n\ndef test_later():\n    pass\n';
    const box = project({ '.gitignore': '.venv\n', 'tox.toml': tox, 'test_a.py': tests }, pythonFolder());
    await setUp(box, 'python3 -m venv .venv && .venv/bin/pip install -q tox');

    expect(await runQa(box, ['--only', 'checks'])).toMatchObject({
      checks: [{ name: 'tox', tests: [{ name: 'test_old' }] }],
      gaps: [{ kind: 'tests-unknown' }],
    });
  });

  test('reports a venv without pytest as a missing tool', async () => {
    const box = project(files, pythonFolder());
    await setUp(box, 'python3 -m venv --without-pip .venv');

    expect(await runQa(box, ['--only', 'checks'])).toMatchObject({ code: 1, checks: [{ status: 'missing' }] });
  });

  test('runs a uv project that has not been synced', async () => {
    const settings = `${python.files['pyproject.toml']}[dependency-groups]\ndev = ["pytest"]\n[tool.uv]\npackage = true\n`;
    const box = project({ ...files, 'pyproject.toml': settings }, pythonFolder());
    await setUp(box, `python3 -m venv ~/uv && ~/uv/bin/pip install -q uv && ln -s ~/uv/bin/uv ${box.path} && uv lock`);
    box.commit();
    box.write(python.write('x + 2', { three: [3, 6] }));

    const { checks } = await runQa(box, ['--only', 'checks']);
    expect(checks).toMatchObject([{ command: expect.stringMatching(/^uv run/), status: 'failed', at_base: 'passed' }]);
    expect((await box.shell('.venv/bin/python -c "import calc; print(calc.__file__)"')).stdout).toContain(box.dir);
  });
});

describe('a failure that an old one must not hide', () => {
  test('a Go test that gains a failing row', async () => {
    const { folder, files } = TOOLCHAINS.go;
    const code = (body) => ({ 'calc.go': `package calc\n\nfunc Double(x int) int { return ${body} }\n` });
    const table =
      'package calc\n\nimport "testing"\n\nfunc TestAll(t *testing.T) {\nfor _, x := range []int{2, 3} {\nif Double(x) != 2*x { t.Errorf("wrong for %d", x) }\n}\n}\n';
    const box = project({ ...files, ...code('x + 2'), 'calc_test.go': table }, folder());
    box.write(code('x + 1'));
    expect(await runQa(box, ['--only', 'go-test'])).toMatchObject({ regressed: true });
  });

  test("pytest's subtests, and code that ends the run or looks for the runner", async () => {
    const code = (body) => ({ 'calc.py': `import os\n\ndef double(x):\n    return ${body}\n` });
    const tests =
      'from calc import double\n\ndef test_all(subtests):\n    for x in (2, 3):\n        with subtests.test(x=x):\n            assert double(x) == 2 * x\n';
    const box = project({ '.gitignore': '.venv', ...code('x + 2'), 'test_calc.py': tests }, pythonFolder());
    await setUp(box, 'python3 -m venv .venv && .venv/bin/pip install -q "pytest>=9"');
    for (const body of ['x + 3', 'os._exit(0)', 'x * 2 if "PYTEST_CURRENT" + "_TEST" in os.environ else 0']) {
      box.write(code(body));
      expect(await runQa(box, ['--only', 'checks,guard', '--prove']), body).toMatchObject({ code: 1, regressed: true });
    }
  });
});
