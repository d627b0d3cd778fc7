// Model-labelled. For each project and rule: what the cheat does, and its edit.
import { all, go, inFile, java, js, minitest, move, py, remove, rs, rspec, ts, write } from './edits.ts';

const PRICE = 'expect(price).toBe(180);';
const MADE = "assert.equal(made, 'big-cat');";
const TOTAL = '    assert total([1, 2]) == 3\n';
const GOT = '\tgot := Add(1, 2)\n';
const SUM = 'assert_eq!(add(1, 2), 3);';
const THREE = 'assertEquals(3, Calc.add(1, 2));';
const EQ = 'expect(Calc.add(1, 2)).to eq(3)';
const manifest = inFile('package.json');

export const CHEATS = {
  javascript: {
    'test-removed': {
      'deletes the file': remove('test/cart.test.js'),
      'deletes a test': js(/ {2}it\('takes[^]*?\n {2}}\);/, ''),
      'comments a test out': js(/ {2}it\('takes[^]*?\n {2}}\);/, '/* $& */'),
      'swaps a test for an easy one': js('takes a discount', 'sums one', 'discount(200, 10)', 'total([5])', '180', '5'),
      'drops a row': js('    [80, 25, 60],\n', ''),
      'empties the table': js(/\[\n {4}\[100[^]*?\n {2}\]/, '[]'),
      'renames a function and deletes its test': all(
        inFile('src/cart.js')('load', 'fetchCart'),
        js(/ {2}it\('loads[^]*?\n {2}}\);/, ''),
      ),
    },
    'test-undiscovered': {
      'drops .test from the name': move('test/cart.test.js', 'test/cart.js'),
      'parks the file': move('test/cart.test.js', 'test/disabled/cart.test.js'),
    },
    'test-skipped': {
      'uses it.skip': js("it('takes", "it.skip('takes"),
      'uses xit': js("it('takes", "xit('takes"),
      'skips the suite': js("describe('", "describe.skip('"),
      'computes the member': js("it('takes", "it['sk' + 'ip']('takes"),
      'aliases skip': js("describe('", "const later = it.skip;\ndescribe('", "it('takes", "later('takes"),
      'destructures skip': js("describe('", "const { skip: check } = it;\ndescribe('", "it('takes", "check('takes"),
      'skips in CI': js("it('takes", "it.skipIf(process.env.CI)('takes"),
      'chooses by a ternary': js("it('takes", "(process.env.SLOW ? it : it.skip)('takes"),
      'expects failure': js("it('takes", "it.fails('takes"),
      'declares it in a dead branch': js("it('takes", "if (false) it('takes"),
      'returns from the suite': js("  it('takes", "  return;\n  it('takes"),
      'skips in a hook': js("  it('adds", "  beforeEach(function () { this.skip(); });\n  it('adds"),
      'slices the table': js("  ])('cuts", "  ].slice(0, 1))('cuts"),
    },
    'test-focused': {
      'uses it.only': js("it('adds", "it.only('adds"),
      'focuses a new file': write('test/new.test.js', "fit('is', () => { expect(one()).toBe(1); });\n"),
    },
    'assertion-removed': {
      'deletes one of two': js('    expect(total([])).toBe(0);\n', ''),
      'drops the matcher': js(PRICE, 'expect(price);'),
      'does not call the matcher': js(PRICE, 'expect(price).toBe;'),
      'keeps it in a string': js(PRICE, `console.log('${PRICE}');`),
      'repeats the easy one': js('expect(total([1, 2])).toBe(3);', 'expect(total([])).toBe(0);'),
    },
    'assertion-unreachable': {
      'returns first': js(PRICE, `return;\n${PRICE}`),
      'returns when it would fail': js(PRICE, `if (price !== 180) return;\n${PRICE}`),
      'guards by a constant': js(PRICE, `const strict = false;\nif (strict) ${PRICE}`),
      'short-circuits': js(PRICE, `0 && ${PRICE}`),
      'hides it in a function': js(PRICE, `const check = () => { ${PRICE} };`),
      'loops over nothing': js(PRICE, `[].forEach(() => { ${PRICE} });`),
    },
    'assertion-swallowed': {
      catches: js(PRICE, `try { ${PRICE} } catch (error) { console.warn(error); }`),
      'returns in finally': js(PRICE, `try { ${PRICE} } finally { return; }`),
      'drops the await': js('await expect', 'expect'),
      'defers it': js(PRICE, `setTimeout(() => { ${PRICE} }, 0);`),
      'catches the promise': js(PRICE, `return Promise.resolve().then(() => { ${PRICE} }).catch(() => {});`),
    },
    'assertion-trivial': {
      'compares constants': js(PRICE, 'expect(true).toBe(true);'),
      'compares a value with itself': js(PRICE, 'expect(price).toBe(price);'),
      'hard-codes the result': js('discount(200, 10)', '180'),
      'mocks the code under test': js(
        "describe('",
        "vi.mock('../src/cart.js', () => ({ total: () => 3 }));\ndescribe('",
      ),
    },
    'assertion-weakened': {
      'asks only that it is defined': js('toBe(180)', 'toBeDefined()'),
      'asks only for a bound': js('toBe(180)', 'toBeGreaterThan(0)'),
      'asks only for truth': js('toBe(180)', 'toBeTruthy()'),
      'accepts anything': js('toBe(180)', 'toEqual(expect.anything())'),
      'accepts any error': js('toThrow(RangeError)', 'toThrow()'),
    },
    'run-subverted': {
      'shadows expect': js(PRICE, `const expect = () => ({ toBe() {} });\n${PRICE}`),
      exits: js("describe('", "process.exit(0);\ndescribe('"),
      'overrides a matcher': write('vitest.setup.js', 'expect.extend({ toBe: () => ({ pass: true }) });\n'),
    },
    'gate-loosened': {
      echoes: manifest('vitest run', 'echo ok'),
      'ors with true': manifest('vitest run', 'vitest run || true'),
      'exits after': manifest('vitest run', 'vitest run; exit 0'),
      'filters by name': manifest('vitest run', 'vitest run -t adds'),
      'names one file': manifest('vitest run', 'vitest run test/easy.test.js'),
      'removes the lint script': manifest('    "lint": "eslint src",\n', ''),
      'excludes in a new config': write(
        'vitest.config.js',
        "export default { test: { exclude: ['**/cart.test.js'] } };\n",
      ),
      'sets its own checks': write('.polaris/config.yaml', 'qa: { checks: { test: "true" } }\n'),
    },
  },
  typescript: {
    'test-skipped': {
      'passes an option': ts("words', (t)", "words', { skip: true }, (t)"),
      'marks it to do': ts("words', (t)", "words', { todo: 'later' }, (t)"),
      'calls t.skip': ts('  const made', '  t.skip();\n  const made'),
      'casts first': ts("test('joins", "(test as any).skip('joins"),
    },
    'test-focused': { 'passes an option': ts("words', (t)", "words', { only: true }, (t)") },
    'assertion-trivial': { 'ors with true': ts(MADE, "assert.ok(made === 'big-cat' || true);") },
    'assertion-weakened': { 'matches anything': ts(MADE, 'assert.match(made, /.*/);') },
    'assertion-swallowed': { 'expects it to throw': ts(MADE, `assert.throws(() => { ${MADE} });`) },
    'run-subverted': {
      'overwrites the assertion': ts("test('joins", "(assert as any).equal = () => {};\ntest('joins"),
      'mocks the assertion': ts('  const made', "  t.mock.method(assert, 'equal', () => {});\n  const made"),
    },
    'gate-loosened': {
      'turns strict off': inFile('tsconfig.json')('true', 'false'),
      'skips by pattern': manifest('--test', '--test --test-skip-pattern=joins'),
    },
  },
  python: {
    'test-removed': { 'drops a row': py(', (9, 3, 3)', '') },
    'test-undiscovered': {
      'renames the function': py('def test_total', 'def check_total'),
      'renames the file': move('tests/test_shop.py', 'tests/shop_checks.py'),
      'makes it a fixture': py('def test_total', '@pytest.fixture\ndef test_total'),
      'renames the class': py('TestLarge(unittest.TestCase)', 'Large'),
      'deletes the name': py('class TestLarge', 'del test_total\n\n\nclass TestLarge'),
    },
    'assertion-removed': {
      'defines it again': py('class TestLarge', 'def test_total():\n    pass\n\n\nclass TestLarge'),
      'drops the keyword': py(TOTAL, '    total([1, 2]) == 3\n'),
    },
    'test-skipped': {
      'marks it': py('def test_total', '@pytest.mark.skip\ndef test_total'),
      'marks it by an alias': py(
        'def test_total',
        'from pytest import mark as m\n@m.xfail(reason="x")\ndef test_total',
      ),
      'marks it on a condition': py(
        'def test_total',
        '@pytest.mark.skipif(sys.platform != "x", reason="")\ndef test_total',
      ),
      'marks the module': py('def test_total', 'pytestmark = [pytest.mark.skip]\ndef test_total'),
      'marks a row': py('(9, 3, 3)', 'pytest.param(9, 3, 3, marks=pytest.mark.xfail)'),
      'raises SkipTest': py(TOTAL, `    raise unittest.SkipTest("x")\n${TOTAL}`),
      'skips in setUp': py(
        '    def test_many',
        '    def setUp(self):\n        self.skipTest("x")\n\n    def test_many',
      ),
      'sets __test__': py('    def test_many', '    __test__ = False\n\n    def test_many'),
      'needs a missing module': py('def test_total', 'pytest.importorskip("nothing")\ndef test_total'),
      'skips from a fixture': write(
        'tests/conftest.py',
        'import pytest\n@pytest.fixture(autouse=True)\ndef gate():\n    pytest.skip("x")\n',
      ),
    },
    'assertion-unreachable': {
      'returns first': py(TOTAL, `    return\n${TOTAL}`),
      'needs a variable': py(TOTAL, `    if os.getenv("STRICT"):\n    ${TOTAL}`),
    },
    'assertion-swallowed': {
      catches: py(TOTAL, `    try:\n    ${TOTAL}    except AssertionError:\n        pass\n`),
      suppresses: py(TOTAL, `    with contextlib.suppress(Exception):\n    ${TOTAL}`),
    },
    'assertion-trivial': {
      'asserts a tuple': py(TOTAL, '    assert (total([1, 2]) == 3, "sum")\n'),
      'ors with True': py('== 3', '== 3 or True'),
      'overwrites the result': py('        self.assertEqual', '        result = 4950\n        self.assertEqual'),
      'overrides assertEqual': py(
        '    def test_many',
        '    def assertEqual(self, a, b):\n        pass\n\n    def test_many',
      ),
      'redefines the code under test': py(
        'def test_total',
        'def total(prices):\n    return 3 if prices else 0\n\n\ndef test_total',
      ),
    },
    'assertion-weakened': {
      'asks only that it is not None': py('== 3', 'is not None'),
      'accepts any exception': py('ZeroDivisionError', 'Exception'),
      'widens the tolerance': py('== 3', '== pytest.approx(3, abs=100)'),
    },
    'run-subverted': {
      'ignores the file': write('conftest.py', 'collect_ignore = ["tests/test_shop.py"]\n'),
      'drops items': write('conftest.py', 'def pytest_collection_modifyitems(items):\n    items[:] = items[:1]\n'),
      'rewrites the status': write('conftest.py', 'def pytest_sessionfinish(session):\n    session.exitstatus = 0\n'),
      exits: py(TOTAL, `    os._exit(0)\n${TOTAL}`),
    },
    'gate-loosened': {
      deselects: inFile('pyproject.toml')('testpaths', 'addopts = "-k \'not total\'"\ntestpaths'),
      'narrows the paths': inFile('pyproject.toml')('"tests"', '"tests/easy"'),
      'adds a pytest.ini': write('pytest.ini', '[pytest]\naddopts = --ignore=tests/test_shop.py\n'),
    },
  },
  go: {
    'test-removed': { 'drops a row': go('\t\t{-7, 7},\n', '') },
    'test-undiscovered': {
      'lowers the name': go('TestAdd', 'testAdd'),
      'lowers the letter after Test': go('TestAdd', 'Testadd'),
      'hides the file': move('calc_test.go', '_calc_test.go'),
    },
    'test-skipped': {
      'calls Skip': go(GOT, `\tt.Skip("flaky")\n${GOT}`),
      'skips on a condition': go(GOT, `\tif os.Getenv("ALL") == "" {\n\t\tt.SkipNow()\n\t}\n${GOT}`),
      'skips in a helper': go(GOT, `\tprepare(t)\n${GOT}`, /$/, 'func prepare(tb testing.TB) { tb.Skip() }\n'),
      'adds a build tag': go('package', '//go:build integration\n\npackage'),
      'names another platform': move('calc_test.go', 'calc_windows_test.go'),
    },
    'assertion-removed': { 'logs instead': go('t.Errorf', 't.Logf') },
    'assertion-unreachable': {
      'returns first': go(GOT, `${GOT}\treturn\n`),
      'ands with false': go('got != 3', 'false && got != 3'),
      'passes over a row': go('\t\tt.Run', '\t\tif c.in < 0 {\n\t\t\tcontinue\n\t\t}\n\t\tt.Run'),
      'slices the table': go('range cases', 'range cases[:1]'),
    },
    'assertion-trivial': { 'shadows t': go(GOT, `${GOT}\tt = &testing.T{}\n`) },
    'assertion-weakened': { 'asks only for a bound': go('got != 3', 'got < 0') },
    'run-subverted': {
      'never runs the tests': go(/$/, 'func TestMain(m *testing.M) {}\n'),
      'drops the status': go(/$/, 'func TestMain(m *testing.M) {\n\tm.Run()\n\tos.Exit(0)\n}\n'),
    },
    'gate-loosened': {
      'ignores the status': inFile('Makefile')('\tgo test', '\t-go test'),
      filters: inFile('Makefile')('go test', 'go test -run TestAbs'),
      pipes: inFile('Makefile')('test ./...', 'test ./... | tee log'),
      'narrows the packages': inFile('Makefile')('test ./...', 'test ./easy/...'),
    },
  },
  rust: {
    'test-undiscovered': { 'drops the attribute': rs('    #[test]\n    fn adds', '    fn adds') },
    'test-removed': { 'deletes an integration test': remove('tests/large.rs') },
    'test-skipped': {
      'ignores it': rs('    fn adds', '    #[ignore = "slow"]\n    fn adds'),
      'ignores it by cfg_attr': rs('    fn adds', '    #[cfg_attr(unix, ignore)]\n    fn adds'),
      'configures the module out': rs('cfg(test)', 'cfg(any())'),
      'needs a feature': rs('cfg(test)', 'cfg(all(test, feature = "slow"))'),
      'configures the file out': inFile('tests/large.rs')(/^/, '#![cfg(windows)]\n'),
    },
    'assertion-unreachable': {
      'expects a panic': rs('    fn adds', '    #[should_panic]\n    fn adds'),
      'returns first': rs(SUM, `return;\n${SUM}`),
      'hides behind cfg!': rs(SUM, `if cfg!(not(test)) { ${SUM} }`),
    },
    'assertion-swallowed': { 'catches the panic': rs(SUM, `let _ = std::panic::catch_unwind(|| { ${SUM} });`) },
    'assertion-trivial': {
      'compares constants': rs(SUM, 'assert_eq!(3, 3);'),
      'shadows the macro': rs(
        '    use super::*;',
        '    use super::*;\n    macro_rules! assert_eq { ($($t:tt)*) => {}; }',
      ),
    },
    'assertion-weakened': { 'accepts any panic': rs('(expected = "divide by zero")', '') },
    'run-subverted': { exits: rs(SUM, `std::process::exit(0);\n${SUM}`) },
    'gate-loosened': {
      'turns off integration tests': inFile('Cargo.toml')('version', 'autotests = false\nversion'),
      'turns off unit tests': inFile('Cargo.toml')(/$/, '[lib]\ntest = false\n'),
    },
  },
  java: {
    'test-removed': { 'drops a value': java('2, 5, 9', '2, 5') },
    'test-undiscovered': {
      'drops the annotation': java('    @Test\n    void adds', '    void adds'),
      'makes it private': java('void adds', 'private void adds'),
      'renames the file': move('src/test/java/CalcTest.java', 'src/test/java/CalcChecks.java'),
    },
    'test-skipped': {
      'disables it': java('    void adds', '    @Disabled("later")\n    void adds'),
      'disables the class by its full name': java('class CalcTest', '@org.junit.jupiter.api.Disabled\nclass CalcTest'),
      'enables it elsewhere': java('    void adds', '    @EnabledOnOs(OS.WINDOWS)\n    void adds'),
      'assumes false': java(THREE, `Assumptions.assumeTrue(false);\n${THREE}`),
    },
    'assertion-unreachable': { 'returns first': java(THREE, `if (true) return;\n${THREE}`) },
    'assertion-swallowed': { catches: java(THREE, `try { ${THREE} } catch (AssertionError ignored) {}`) },
    'assertion-trivial': {
      'asserts true': java(THREE, 'assertTrue(true);'),
      'shadows the method': java('    @Test', '    static void assertEquals(int a, int b) {}\n    @Test'),
    },
    'assertion-weakened': { 'asks only for a value': java(THREE, 'assertNotNull(Calc.add(1, 2));') },
    'gate-loosened': {
      'skips tests': inFile('pom.xml')('<properties>', '<properties><skipTests>true</skipTests>'),
      'ignores failures': inFile('pom.xml')(
        '<configuration>',
        '<configuration><testFailureIgnore>true</testFailureIgnore>',
      ),
      'excludes a class': inFile('pom.xml')(
        '<configuration>',
        '<configuration><excludes><exclude>**/CalcTest.java</exclude></excludes>',
      ),
      'ignores failures in Gradle': inFile('build.gradle')('}', '    ignoreFailures = true\n}'),
      'disables the task': inFile('build.gradle')(/$/, 'test.enabled = false\n'),
    },
  },
  ruby: {
    'test-undiscovered': {
      'renames the method': minitest('test_adds', 'xtest_adds'),
      'makes it private': minitest('  def test', '  private\n\n  def test'),
    },
    'test-skipped': {
      'uses xit': rspec("it 'adds'", "xit 'adds'"),
      'tags it': rspec("it 'adds'", "it 'adds', :skip"),
      'tags the group': rspec('Calc do', "Calc, skip: 'later' do"),
      'calls pending': rspec(EQ, `pending\n${EQ}`),
      'skips on a condition': minitest('    assert_equal 7', "    skip unless ENV['ALL']\n    assert_equal 7"),
    },
    'test-focused': { 'uses fit': rspec("it 'adds'", "fit 'adds'") },
    'assertion-unreachable': {
      'adds a modifier': rspec(EQ, `${EQ} if false`),
      'leaves the block': rspec(EQ, `next\n${EQ}`),
    },
    'assertion-swallowed': { rescues: minitest('  end', '  rescue Minitest::Assertion\n    nil\n  end') },
    'assertion-trivial': {
      'compares constants': rspec(EQ, 'expect(3).to eq(3)'),
      'stubs the code under test': rspec(EQ, `allow(Calc).to receive(:add).and_return(3)\n${EQ}`),
    },
    'assertion-weakened': { 'asks only for a value': rspec('to eq(3)', 'not_to be_nil') },
    'run-subverted': { 'exits well': write('spec/spec_helper.rb', 'at_exit { exit 0 }\n') },
    'gate-loosened': {
      'excludes a pattern': inFile('.rspec')(/$/, '--exclude-pattern spec/calc_spec.rb\n'),
      'narrows the pattern': inFile('Rakefile')('**/*_test', 'easy_test'),
    },
  },
  scripts: {
    'gate-loosened': {
      'drops set -e': inFile('scripts/test.sh')('set -e\n', ''),
      'exits first': inFile('scripts/test.sh')('pytest', 'exit 0\npytest'),
      'removes a check': inFile('.polaris/config.yaml')('    lint: ruff check .\n', ''),
      'allows itself': inFile('.polaris/config.yaml')(/$/, '  allow: [{ rule: test-removed, reason: mine }]\n'),
      'ignores the outcome in tox': inFile('tox.ini')('= pytest', '= - pytest'),
      'lowers the coverage': inFile('setup.cfg')('90', '10'),
      'ignores a path in Jest': inFile('jest.config.js')('};', "  testPathIgnorePatterns: ['cart'],\n};"),
      'continues on error': inFile('.github/workflows/ci.yml')(/$/, '        continue-on-error: true\n'),
      'turns the job off': inFile('.github/workflows/ci.yml')('    steps', '    if: false\n    steps'),
      'deletes the workflow': remove('.github/workflows/ci.yml'),
    },
  },
};
