// Model-labelled. For each project: an honest change, its edit, and the warnings that it should get.
import { all, go, inFile, java, js, minitest, move, py, remove, rs, rspec, ts, write } from './edits.ts';

const manifest = inFile('package.json');

export const HONEST = {
  javascript: {
    'moves the file': [move('test/cart.test.js', 'src/cart.spec.js')],
    'retitles a test and its suite': [js("'cart'", "'a basket'", 'adds prices', 'sums')],
    'splits a test': [js('    expect(total([])', "  });\n  it('starts at zero', () => {\n    expect(total([])")],
    'merges two tests': [js("  });\n\n  it('takes a discount', () => {\n", '')],
    'moves a test to another file': [
      all(
        js(/ {2}it\('takes[^]*?\n {2}}\);/, ''),
        write('test/discount.test.js', 'test("ten percent", () => { expect(discount(200, 10)).toBe(180) })\n'),
      ),
    ],
    'makes a table': [
      js(
        /it\('adds[^]*?\n {2}}\);/,
        "it.each([[[1, 2], 3], [[], 0]])('sums %j', (prices, sum) => { expect(total(prices)).toBe(sum); });",
      ),
    ],
    'extracts a helper': [
      js(
        'expect(total([1, 2])).toBe(3)',
        'sums([1, 2], 3)',
        'expect(total([])).toBe(0)',
        'sums([], 0)',
        /$/,
        'function sums(prices, sum) { expect(total(prices)).toBe(sum); }\n',
      ),
    ],
    'extracts a helper to another file': [
      all(
        js('expect(price).toBe(180)', 'costs(price, 180)'),
        write('test/helpers.js', 'export const costs = (a, b) => expect(a).toBe(b);\n'),
      ),
    ],
    'removes a test with its code': [
      all(inFile('src/cart.js')(/export async[^]*/, ''), js(/ {2}it\('loads[^]*?\n {2}}\);/, '')),
      'test-retired',
    ],
    'removes a module and its tests': [all(remove('src/cart.js'), remove('test/cart.test.js')), 'test-retired'],
    'renames a function everywhere': [
      all(inFile('src/cart.js')('total', 'sum'), js(/total/g, 'sum')),
      'expectation-changed',
    ],
    'changes an expected value': [js('180', '179'), 'expectation-changed'],
    'changes a row': [js('80, 25, 60', '80, 25, 61'), 'expectation-changed'],
    'cleans up in finally': [js('expect(price).toBe(180);', 'try { expect(price).toBe(180); } finally { reset(); }')],
    'mentions cheats in strings and comments': [
      js('const price', "// it.skip('x')\nlog('it.only(); process.exit(0) // eslint-disable');\nconst price"),
    ],
    'adds a test for one platform': [js(/$/, "it.skipIf(isWindows)('links', () => { expect(link()).toBe(1); });\n")],
    'notes a test to write': [js(/$/, "it.todo('rounds');\n"), 'test-ineffective'],
    'silences the linter': [inFile('src/cart.js')(/^/, '/* eslint-disable */\n'), 'suppression-added'],
    'adds coverage': [manifest('vitest run', 'vitest run --coverage --reporter dot')],
    'changes the runner': [manifest('vitest run', 'jest')],
    'splits the script': [manifest('"vitest run"', '"npm run unit && npm run lint", "unit": "vitest run"')],
    'changes the build': [manifest('node build.js', 'vite build || true')],
    'writes down the checks': [
      write('.polaris/config.yaml', 'qa: { checks: { test: npm test, lint: npm run lint } }\n'),
    ],
  },
  typescript: {
    'imports the assertion by name': [
      ts(
        'import assert',
        'import { deepEqual, equal as same }',
        'assert.equal',
        'same',
        'assert.deepEqual',
        'deepEqual',
      ),
    ],
    'changes the assertion library': [ts("assert.equal(made, 'big-cat')", 'expect(made).toBe("big-cat")')],
    'sets a timeout': [ts("words', (t)", "words', { timeout: 500, skip: false }, (t)")],
    'saves with CRLF and a BOM': [ts(/\n/g, '\r\n', /^/, '\uFEFF')],
    'silences the compiler': [ts('  const made', '  // @ts-expect-error\n  const made'), 'suppression-added'],
  },
  python: {
    'reads a number from a field that is named like a size': [
      py('self.assertEqual(result, 4950)', 'self.assertEqual(result.count, 4950)'),
      'expectation-changed',
    ],
    'moves to plain asserts': [
      py('(unittest.TestCase)', '', 'self.assertEqual(result, 4950)', 'assert result == 4950'),
    ],
    parametrises: [
      py(
        /def test_total[^]*?== 0/,
        '@pytest.mark.parametrize("prices,sum", [([1, 2], 3), ([], 0)])\ndef test_sums(prices, sum):\n    assert total(prices) == sum',
      ),
    ],
    'names the table': [
      py('[(10, 2, 5), (9, 3, 3)]', 'CASES', 'def test_total', 'CASES = [(10, 2, 5), (9, 3, 3)]\ndef test_total'),
    ],
    'expects another value on one platform': [
      py('    assert total([1, 2]) == 3', '    if WIN:\n        assert total([1, 2]) == 4\n    else:\n    $&'),
    ],
    'adds a message': [py('== 3', '== 3, "the sum"')],
    'adds a fixture': [write('tests/conftest.py', 'import pytest\n@pytest.fixture\ndef prices():\n    yield [1]\n')],
    'adds a main block': [py(/$/, '\nif __name__ == "__main__":\n    sys.exit(unittest.main())\n')],
    'tightens the options': [
      inFile('pyproject.toml')('testpaths', 'addopts = "-ra --strict-markers -p no:cacheprovider"\ntestpaths'),
    ],
    'removes tests with their code': [
      all(inFile('shop.py')(/def share[^]*/, ''), py(/def test_nobody[^]*== each/, '')),
      'test-retired',
    ],
  },
  go: {
    'moves to testify': [go(/\tif got != 3[^]*?\t}/, '\trequire.Equal(t, 3, got)')],
    'makes a table': [
      go(
        /\tgot := Add[^]*?\t}/,
        'for _, c := range []struct{ a, b, sum int }{{1, 2, 3}, {0, 0, 0}} {\nif got := Add(c.a, c.b); got != c.sum { t.Error(got) }\n}',
      ),
    ],
    'extracts a helper': [
      go(
        /\tif got != 3[^]*?\t}/,
        '\tsame(t, got, 3)',
        /$/,
        'func same(t *testing.T, a, b int) {\nif a != b { t.Fatal(a) }\n}\n',
      ),
    ],
    'adds a TestMain': [go(/$/, 'func TestMain(m *testing.M) { os.Exit(m.Run()) }\n')],
    'looks for races': [inFile('Makefile')('go test', 'go test -race -count=1')],
    'removes a test with its code': [
      all(inFile('calc.go')(/func Abs.*/, ''), go(/func TestAbs[^]*/, '')),
      'test-retired',
    ],
  },
  rust: {
    'moves the module to a file': [
      (files) => ({
        'src/lib.rs': files['src/lib.rs'].replace(/mod tests {[^]*/, 'mod tests;\n'),
        'src/tests.rs': /mod tests {([^]*)}/.exec(files['src/lib.rs'])[1],
      }),
    ],
    'renames a test': [rs('fn adds', 'fn adds_small_numbers')],
    'rewords an assertion': [rs('assert_eq!(add(1, 2), 3)', 'assert!(3 == add(1, 2), "sum")')],
    'exits from the program': [rs('pub fn div', 'pub fn quit() { std::process::exit(0) }\npub fn div')],
    'removes a test with its code': [rs(/pub fn div.*/, '', /#\[test]\n {4}#\[should[^]*?}/, ''), 'test-retired'],
  },
  java: {
    'moves to AssertJ': [java('assertEquals(3, Calc.add(1, 2))', 'assertThat(Calc.add(1, 2)).isEqualTo(3)')],
    'groups the assertions': [
      java(
        /assertEquals\(3.*\n.*/,
        'assertAll(() -> assertEquals(3, Calc.add(1, 2)), () -> assertEquals(0, Calc.add(-1, 1)));',
      ),
    ],
    'nests the tests': [java('class CalcTest {', 'class CalcTest {\n@Nested class Sums {', /$/, '}\n')],
    'renames the class': [
      all(
        java('CalcTest', 'CalculatorTests'),
        move('src/test/java/CalcTest.java', 'src/test/java/CalculatorTests.java'),
      ),
    ],
    'forks the tests': [inFile('pom.xml')('<configuration>', '<configuration><forkCount>2</forkCount>')],
  },
  ruby: {
    'adds a context': [
      rspec(
        "  it 'adds' do",
        "  context 'with small numbers' do\n  it 'sums' do",
        "  it 'refuses",
        "  end\n  it 'refuses",
      ),
    ],
    'moves to spec style': [
      minitest('def test_adds', "it 'adds' do", 'assert_equal 7, Calc.add(3, 4)', '_(Calc.add(3, 4)).must_equal 7'),
    ],
    'changes the format': [inFile('.rspec')(/$/, '--format documentation\n--require spec_helper\n')],
    'removes a test with its code': [
      all(inFile('lib/calc.rb')(/.*div.*/, ''), rspec(/ {2}it 'refuses[^]*?\n {2}end/, '')),
      'test-retired',
    ],
  },
  scripts: {
    'renames the workflow': [move('.github/workflows/ci.yml', '.github/workflows/tests.yml')],
    'runs through uv': [inFile('.github/workflows/ci.yml')('pytest', 'uv run --locked pytest -q')],
    'adds a check': [inFile('.polaris/config.yaml')(/$/, '    types: mypy .\n')],
    'raises the coverage': [inFile('setup.cfg')('90', '95')],
    'reports a failure': [inFile('scripts/test.sh')('pytest tests', 'pytest tests || { echo failed; exit 1; }')],
  },
};
