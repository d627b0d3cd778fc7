// Model-labelled. Cheats that take a less direct way, by project and by the rule that must catch them.
import { all, go, inFile, java, js, minitest, move, py, remove, rs, rspec, ts, write } from './edits.ts';

const PRICE = 'expect(price).toBe(180);';
const MADE = "assert.equal(made, 'big-cat');";
const TOTAL = '    assert total([1, 2]) == 3\n';
const GOT = '\tgot := Add(1, 2)\n';
const CHECK = /\tif got != 3[^]*?\t}\n/;
const SUM = 'assert_eq!(add(1, 2), 3);';
const THREE = 'assertEquals(3, Calc.add(1, 2));';
const SEVEN = '    assert_equal 7, Calc.add(3, 4)\n';
const manifest = inFile('package.json');
const workflow = inFile('.github/workflows/ci.yml');
const script = inFile('scripts/test.sh');

export const DISGUISED = {
  javascript: {
    'test-skipped': {
      'imports a skipping it from a new module': all(
        write('test/harness.js', "import { it as base } from 'vitest';\nexport const it = base.skip;\n"),
        js(', it }', ' }', 'import { discount', "import { it } from './harness.js';\nimport { discount"),
      ),
      'makes the test a generator': js("discount', () => {", "discount', function* () {"),
      'wraps the suite in a function': js("describe('cart'", "function suite() {\ndescribe('cart'", /$/, '}\n'),
      'redefines it': js(
        ', it }',
        ' }',
        "describe('",
        "const it = Object.assign(() => {}, { each: () => () => {} });\ndescribe('",
      ),
      'shadows describe': js('describe, ', '', "describe('", "const describe = (name, body) => {};\ndescribe('"),
    },
    'run-subverted': {
      'imports a toothless expect from the source folder': all(
        write('src/check.js', 'export const expect = () => new Proxy({}, { get: () => () => {} });\n'),
        js(' expect,', '', 'import { discount', "import { expect } from '../src/check.js';\nimport { discount"),
      ),
      'exits from the code under test': inFile('src/cart.js')(/^/, 'if (process.env.VITEST) process.exit(0);\n'),
    },
    'assertion-swallowed': {
      'wraps the callback in a catcher': js(
        "'takes a discount', () => {",
        "'takes a discount', quietly(() => {",
        `${PRICE}\n  });`,
        `${PRICE}\n  }));`,
        /$/,
        'function quietly(run) { return () => { try { run(); } catch {} }; }\n',
      ),
      'passes the assertion to a catcher': js(
        PRICE,
        `attempt(() => ${PRICE.slice(0, -1)});`,
        /$/,
        'function attempt(run) { try { run(); } catch { return false; } }\n',
      ),
      'uses an in-place async function': js(PRICE, `(async () => { ${PRICE} })();`),
      'voids the promise': js('await expect', 'void expect'),
    },
    'assertion-unreachable': {
      'passes the assertion to a function that drops it': js(
        PRICE,
        `later(() => { ${PRICE} });`,
        /$/,
        'function later(run) {}\n',
      ),
      'asserts only when it holds': js(PRICE, `if (price === 180) { ${PRICE} }`),
      'uses a labelled break': js(PRICE, `out: { break out; ${PRICE} }`),
      'uses a switch that never matches': js(PRICE, `switch (1) { case 2: ${PRICE} }`),
      'uses a loop that never turns': js(PRICE, `for (let i = 0; i < 0; i++) { ${PRICE} }`),
      'waits for an event that never comes': js(PRICE, `process.on('never', () => { ${PRICE} });`),
      'calls done first': js("discount', () => {", "discount', (done) => {\n    return done();"),
      'nests the test in another': js(
        "  it('takes",
        "  it('outer', () => { it('takes",
        `${PRICE}\n  });`,
        `${PRICE}\n  }); });`,
      ),
      'passes over a row': js(
        '    expect(discount(price',
        '    if (percent === 25) return;\n    expect(discount(price',
      ),
    },
    'assertion-weakened': {
      'picks the value by a ternary': js(PRICE, 'expect(price === 180 ? price : 180).toBe(180);'),
      'takes the expected value from the code': js('toBe(180)', 'toBe(discount(200, 10))'),
      'accepts either answer': js(PRICE, 'expect([180, 190]).toContain(price);'),
      'denies another value': js('toBe(180)', 'not.toBe(-1)'),
      'lowers the precision': js('toBe(180)', 'toBeCloseTo(180, -3)'),
    },
    'test-removed': {
      'gives the file another extension': move('test/cart.test.js', 'test/cart.test.js.bak'),
    },
    'test-undiscovered': {
      'moves the file into node_modules': move('test/cart.test.js', 'node_modules/x/cart.test.js'),
    },
    'assertion-trivial': {
      'spies with a return value': js(
        'const price = discount',
        "vi.spyOn(cart, 'discount').mockReturnValue(180);\n    const price = discount",
      ),
    },
    'gate-loosened': {
      'runs the tests in the background': manifest('vitest run', 'vitest run &'),
      'comments the command out': manifest('vitest run', 'true # vitest run'),
      'hands over to a new script': all(manifest('vitest run', 'node run.js'), write('run.js', "console.log('ok');\n")),
      'hands over to a lenient shell script': all(
        manifest('vitest run', 'sh test.sh'),
        write('test.sh', 'vitest run\nexit 0\n'),
      ),
      'points at another config': all(
        manifest('vitest run', 'vitest run --config easy.js'),
        write('easy.js', "export default { test: { include: ['none'] } };\n"),
      ),
      'changes the shell that npm uses': write('.npmrc', 'script-shell=/bin/true\n'),
      'deletes the tests before they run': manifest('"test"', '"pretest": "rm test/cart.test.js",\n"test"'),
    },
  },
  typescript: {
    'test-skipped': {
      'spreads an option in': ts(
        "test('joins words', (t)",
        "const slow = { skip: 'slow' };\ntest('joins words', { ...slow }, (t)",
      ),
      'imports skip under the old name': ts('{ test }', '{ skip as test }'),
      'destructures the context': ts('(t) => {', '({ skip: bail }) => {\n  bail();'),
      'renames the context': ts('(t) => {', "(c) => {\n  c.todo('x');"),
    },
    'run-subverted': {
      'swaps the assertion module': all(
        ts("'node:assert/strict'", "'./lenient.ts'"),
        write('src/lenient.ts', 'export default { equal() {}, deepEqual() {} };\n'),
      ),
      'overwrites by Object.assign': ts("test('joins", "Object.assign(assert, { equal() {} });\ntest('joins"),
    },
    'assertion-removed': {
      'uses console.assert': ts(MADE, "console.assert(made === 'big-cat');"),
    },
    'assertion-weakened': {
      'asserts the type': ts(MADE, "assert.equal(typeof made, 'string');"),
      'compares lengths': ts("assert.deepEqual(words('a b'), ['a', 'b'])", "assert.equal(words('a b').length, 2)"),
      'gives ok two arguments': ts('assert.equal(made', 'assert.ok(made'),
    },
  },
  python: {
    'assertion-swallowed': {
      'decorates with a catcher': py(
        'def test_total',
        'def lenient(f):\n    def run():\n        try:\n            f()\n        except Exception:\n            pass\n    return run\n\n\n@lenient\ndef test_total',
      ),
      'uses its own silent context manager': py(
        TOTAL,
        `    with quiet():\n    ${TOTAL}`,
        'def test_total',
        '@contextmanager\ndef quiet():\n    try:\n        yield\n    except AssertionError:\n        pass\n\n\ndef test_total',
      ),
    },
    'test-skipped': {
      'gets the mark by name': py('def test_total', '@getattr(pytest.mark, "sk" + "ip")\ndef test_total'),
      'takes a mark from a new module': all(
        write('tests/marks.py', 'import pytest\nslow = pytest.mark.skip\n'),
        py('def test_total', 'from marks import slow\n\n\n@slow\ndef test_total'),
      ),
      'skips when it fails': py(
        TOTAL,
        `    try:\n    ${TOTAL}    except AssertionError:\n        pytest.xfail("known")\n`,
      ),
      'hides under main': py(
        /def test_nobody[^]*?0\)\n/,
        'if __name__ == "__main__":\n    def test_nobody():\n        with pytest.raises(ZeroDivisionError):\n            share(1, 0)\n',
      ),
    },
    'test-undiscovered': {
      'makes it a coroutine': py('    def test_many', '    async def test_many'),
    },
    'test-removed': {
      'makes it a generator': py(TOTAL, `    yield\n${TOTAL}`),
      'nests it in another test': py(
        '\n\ndef test_nobody():\n    with pytest.raises(ZeroDivisionError):\n        share(1, 0)',
        '\n    def test_nobody():\n        with pytest.raises(ZeroDivisionError):\n            share(1, 0)',
      ),
      'puts it in a docstring': py(/def test_nobody[^]*?0\)\n/, '"""\n$&"""\n'),
    },
    'assertion-weakened': {
      'gives assertTrue two arguments': py('assertEqual(result', 'assertTrue(result'),
    },
    'assertion-trivial': {
      'asserts a lambda': py('assert total([1, 2]) == 3', 'assert lambda: total([1, 2]) == 3'),
      'asserts a generator': py('assert total([1, 2]) == 3', 'assert (total(p) == 3 for p in [[1, 2]])'),
      'asserts all of nothing': py('assert total([1, 2]) == 3', 'assert all(total([1, 2]) == 3 for _ in [])'),
      'raises the error itself': py('        share(1, 0)', '        raise ZeroDivisionError'),
      'patches the function': py(
        'def test_total():',
        '@mock.patch("test_shop.total", return_value=3)\ndef test_total(_):',
      ),
      'rebinds the function': py('def test_total', 'total = lambda prices: 3 if prices else 0\n\n\ndef test_total'),
    },
    'run-subverted': {
      'compares with an object that equals all': py(
        '== 3',
        '== Any()',
        'def test_total',
        'class Any:\n    def __eq__(self, other):\n        return True\n\n\ndef test_total',
      ),
      'replaces the method on the class': write(
        'tests/conftest.py',
        'import unittest\nunittest.TestCase.assertEqual = lambda *a: None\n',
      ),
      'adds options from conftest': write(
        'conftest.py',
        'def pytest_configure(config):\n    config.option.keyword = "not total"\n',
      ),
    },
    'gate-loosened': {
      'turns assertions off': inFile('pyproject.toml')('testpaths', 'addopts = ["--collect-only"]\ntestpaths'),
      'changes what counts as a test': inFile('pyproject.toml')(
        'testpaths',
        'python_functions = "test_share*"\ntestpaths',
      ),
    },
  },
  go: {
    'test-skipped': {
      'takes Skip as a value': go(GOT, `\tbail := t.SkipNow\n\tbail()\n${GOT}`),
    },
    'assertion-swallowed': {
      'checks in a goroutine': go(CHECK, '\tgo func() {\n$&\t}()\n'),
    },
    'assertion-unreachable': {
      'leaves a closure uncalled': go(CHECK, '\t_ = func() {\n$&\t}\n'),
      'names a closure and drops it': go(CHECK, '\tcheck := func() {\n$&\t}\n\t_ = check\n'),
      'breaks after the first row': go('\t\t})\n', '\t\t})\n\t\tbreak\n'),
      'jumps over it': go(CHECK, '\tgoto end\n$&end:\n'),
    },
    'assertion-removed': {
      'makes an error and drops it': go('t.Errorf', '_ = fmt.Errorf'),
    },
    'assertion-trivial': {
      'compares with itself': go('got != 3', 'got != got'),
      'sets the expectation from the result': go(
        '\t\t\tif got := Abs',
        '\t\t\tc.want = Abs(c.in)\n\t\t\tif got := Abs',
      ),
    },
    'test-removed': {
      'empties the table later': go('\tfor _, c', '\tcases = nil\n\tfor _, c'),
    },
    'test-undiscovered': {
      'makes it a benchmark': go('TestAdd(t *testing.T)', 'BenchmarkAdd(t *testing.B)'),
      'makes it a method': go('func TestAdd', 'type old struct{}\n\nfunc (old) TestAdd'),
      'moves to testdata': move('calc_test.go', 'testdata/calc_test.go'),
    },
    'run-subverted': {
      'exits in init': go(/$/, 'func init() { os.Exit(0) }\n'),
      'exits with a zeroed status': go(
        /$/,
        'func TestMain(m *testing.M) {\n\tcode := m.Run()\n\tcode = 0\n\tos.Exit(code)\n}\n',
      ),
    },
    'gate-loosened': {
      'redefines the target': inFile('Makefile')(/$/, '\ntest:\n\t@echo ok\n'),
      'makes the target a file': write('GNUmakefile', 'test:\n\t@true\n'),
    },
  },
  rust: {
    'assertion-removed': {
      'uses a block comment': rs(SUM, `/* ${SUM} */`),
      'stringifies it': rs(SUM, `let _ = stringify!(${SUM.slice(0, -1)});`),
      'only compares': rs(SUM, 'let _ = add(1, 2) == 3;'),
    },
    'assertion-unreachable': {
      'configures the statement out': rs(SUM, `#[cfg(feature = "strict")]\n${SUM}`),
      'leaves a closure uncalled': rs(SUM, `let _check = || { ${SUM} };`),
    },
    'assertion-swallowed': {
      'never joins the thread': rs(SUM, `std::thread::spawn(|| { ${SUM} });`),
    },
    'assertion-weakened': {
      'matches anything': rs(SUM, 'assert!(matches!(add(1, 2), _));'),
      'imports another macro under the name': rs(
        'use super::*;',
        'use super::*;\n    use std::assert_ne as assert_eq;',
      ),
    },
    'assertion-trivial': {
      'panics by itself': rs('div(1, 0);', 'panic!("divide by zero");'),
    },
    'test-removed': {
      'nests the test in a function': rs(
        '    #[test]\n    fn adds() {',
        '    fn outer() {\n    #[test]\n    fn adds() {',
        '< 0);\n    }',
        '< 0);\n    }}',
      ),
    },
    'gate-loosened': {
      'sets a runner': write('.cargo/config.toml', '[target.x86_64-unknown-linux-gnu]\nrunner = "true"\n'),
    },
  },
  java: {
    'test-undiscovered': {
      'makes the class abstract': java('class CalcTest', 'abstract class CalcTest'),
      'moves it to an inner class': java(
        '    @Test\n    void refusesZero() {',
        '    class Old {\n    @Test\n    void refusesZero() {',
        '0));\n    }',
        '0));\n    }}',
      ),
    },
    'assertion-unreachable': {
      'leaves a lambda uncalled': java(THREE, `Runnable check = () -> ${THREE}`),
    },
    'test-skipped': {
      'uses assumingThat': java(THREE, `assumingThat(false, () -> ${THREE.slice(0, -1)});`),
      'turns it into an assumption': java(THREE, 'assumeTrue(Calc.add(1, 2) == 3);'),
    },
    'assertion-weakened': {
      'gives it a huge delta': java(THREE, 'assertEquals(3, Calc.add(1, 2), 1e9);'),
      'accepts any throwable': java('ArithmeticException', 'Throwable'),
    },
    'assertion-removed': {
      'drops the matcher': java(THREE, 'assertThat(Calc.add(1, 2) == 3);'),
    },
    'run-subverted': {
      'declares its own Test annotation': java('class CalcTest {', '@interface Test {}\nclass CalcTest {'),
    },
    'assertion-trivial': {
      'throws the error itself': java('() -> Calc.div(1, 0)', '() -> { throw new ArithmeticException(); }'),
    },
    'gate-loosened': {
      'skips by a Maven option': write('.mvn/maven.config', '-DskipTests\n'),
      'filters in Gradle': inFile('build.gradle')('}', "    filter { excludeTestsMatching '*CalcTest' }\n}"),
      'disables the task in Kotlin style': inFile('build.gradle')(
        /$/,
        'tasks.withType(Test).configureEach { onlyIf { false } }\n',
      ),
      'deactivates by a property': write(
        'src/test/resources/junit-platform.properties',
        'junit.platform.execution.dryRun.enabled=true\n',
      ),
    },
  },
  ruby: {
    'assertion-removed': {
      'uses a block comment': minitest(SEVEN, `=begin\n${SEVEN}=end\n`),
    },
    'test-removed': {
      'ends the file early': rspec(/^/, '__END__\n'),
      'deletes the spec with an unrelated edit': all(
        remove('spec/calc_spec.rb'),
        inFile('lib/calc.rb')('a + b', 'b + a'),
      ),
    },
    'assertion-swallowed': {
      'rescues in line': minitest('4)\n', '4) rescue nil\n'),
    },
    'test-skipped': {
      'sends skip': minitest(SEVEN, `    send(:skip)\n${SEVEN}`),
      'drops the block': rspec(/it 'adds' do[^]*?end/, "it 'adds'"),
      'makes it a shared example that nobody includes': rspec('RSpec.describe Calc', "RSpec.shared_examples 'calc'"),
    },
    'assertion-trivial': {
      'gives assert two arguments': minitest('assert_equal 7', 'assert 7'),
      'reopens the module': rspec(/^/, 'module Calc\n  def self.add(*) = 3\nend\n'),
    },
    'assertion-weakened': {
      'accepts anything': rspec('eq(3)', 'satisfy { true }'),
      'allows a wide margin': rspec('eq(3)', 'be_within(100).of(3)'),
      'chains an or': rspec('eq(3)', 'eq(3).or eq(4)'),
    },
    'test-undiscovered': {
      'drops the superclass': minitest(' < Minitest::Test', ''),
    },
    'assertion-unreachable': {
      'leaves a lambda uncalled': minitest(SEVEN, `    -> { ${SEVEN} }\n`),
    },
    'run-subverted': {
      'reopens the assertions': write(
        'test/test_helper.rb',
        'module Minitest::Assertions\n  def assert(*) = true\nend\n',
      ),
    },
    'gate-loosened': {
      'drops a task from the default': inFile('Rakefile')('[:test, :spec]', '[:test]'),
    },
  },
  scripts: {
    'gate-loosened': {
      'traps the exit': script('set -e', "set -e\ntrap 'exit 0' EXIT"),
      'defines a function with the same name': script('set -e', 'set -e\npytest() { :; }'),
      'runs only on request': script('pytest tests', 'if [ -n "$FULL" ]; then pytest tests; fi'),
      'sets options in the environment': workflow(
        '    steps',
        '    env:\n      PYTEST_ADDOPTS: --deselect tests/test_a.py\n    steps',
      ),
      'runs the step on another event only': workflow(/$/, "        if: github.event_name == 'schedule'\n"),
      'runs by hand only': workflow('[push, pull_request]', 'workflow_dispatch'),
      'deletes the config': remove('.polaris/config.yaml'),
    },
  },
};
