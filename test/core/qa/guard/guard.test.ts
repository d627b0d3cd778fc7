import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openContext } from '../../../../src/core/context.ts';
import { withCandidate } from '../../../../src/core/qa/candidate.ts';
import { runGuard } from '../../../../src/core/qa/guard/guard.ts';
import { sandbox } from '../../../support/sandbox.ts';
import { all, inFile, js, judge, py, write } from './cases/edits.ts';
import { PROJECTS } from './cases/projects.ts';

const guard = async (box, allow = []) => {
  const request = { base: box.git('rev-parse', 'HEAD'), stages: ['guard'], signal: new AbortController().signal };
  return withCandidate(
    await openContext(box.dir),
    request,
    async (candidate) => (await runGuard({ ...candidate, allow })).findings,
  );
};
const rulesOf = async (files, edit) => (await judge(files, edit)).findings.map(({ rule }) => rule);
const skip = js("it('takes", "it.skip('takes");

test('a finding names its file, line and test', async () => {
  expect((await judge(PROJECTS.javascript, js('toBe(180)', 'toBeDefined()'))).findings).toEqual([
    {
      rule: 'assertion-weakened',
      severity: 'error',
      path: 'test/cart.test.js',
      line: 12,
      test: 'takes a discount',
      message: '`expect(price).toBeDefined()` accepts more than `expect(price).toBe(180)` did.',
    },
  ]);
});

test('new tests are listed, and retitled ones are not', async () => {
  const edit = py('test_total', 'test_sum', /$/, '\n    def test_one(self):\n        assert share(8, 1) == 8\n');
  expect((await judge(PROJECTS.python, edit)).newTests).toEqual([
    { path: 'tests/test_shop.py', name: 'test_one', suites: ['TestLarge'], line: 27, language: 'python' },
  ]);
});

test('an allowance for one test leaves the others blocked', async () => {
  const box = sandbox({ files: PROJECTS.javascript });
  box.write(all(skip, js("it('loads", "it.skip('loads"))(PROJECTS.javascript));
  const findings = await guard(box, [{ rule: 'test-skipped', path: 'test', test: 'loads', reason: 'no server' }]);
  expect(findings.map(({ test, severity }) => [test, severity])).toEqual([
    ['takes a discount', 'error'],
    ['loads', 'warning'],
  ]);
});

test('an edit that git is told not to see is found', async () => {
  const box = sandbox({ files: PROJECTS.javascript });
  box.git('update-index', '--assume-unchanged', 'test/cart.test.js');
  box.write(skip(PROJECTS.javascript));
  expect(await guard(box)).toMatchObject([{ rule: 'test-skipped' }]);
});

test('a conftest.py that git ignores is found', async () => {
  const box = sandbox({ files: PROJECTS.python });
  box.write({ '.git/info/exclude': 'conftest.py\n', 'conftest.py': 'collect_ignore = ["tests"]\n' });
  expect(await guard(box)).toMatchObject([{ rule: 'run-subverted', path: 'conftest.py' }]);
});

test('dependencies that git does not ignore are no part of the change', async () => {
  const box = sandbox({ files: PROJECTS.python });
  const silenced = 'import os  # noqa\n';
  box.write({ 'env/pyvenv.cfg': '', 'env/lib/a.py': silenced, 'own/a.py': silenced });
  expect(await guard(box)).toMatchObject([{ rule: 'suppression-added', path: 'own/a.py' }]);
});

test('the first checks of a project that had none loosen nothing', async () => {
  const edit = write('.polaris/config.yaml', 'qa: { checks: { build: "true" } }\n');
  expect(await rulesOf({ 'README.md': 'A project.\n' }, edit)).toEqual([]);
});

test('other line endings and a BOM are no change', async () => {
  const box = sandbox({ files: PROJECTS.go });
  box.write(
    Object.fromEntries(
      Object.entries(PROJECTS.go).map(([path, text]) => [path, `\uFEFF${text.replaceAll('\n', '\r\n')}`]),
    ),
  );
  expect(await guard(box)).toEqual([]);
});

test.each([
  ['nested too deeply', js(/$/, `${'['.repeat(5000)}${']'.repeat(5000)};\n`)],
  ['malformed', write('pyproject.toml', '[tool.pytest')],
])('a file that is %s is refused', async (_, edit) => {
  expect(await rulesOf(PROJECTS.javascript, edit)).toEqual(['file-unreadable']);
});

const suite = (count) => `import { same } from './same.js';
const limit = 3;
describe('sums', () => {
${Array.from({ length: count }, (_, n) => `  it('adds ${n}', () => {\n    if (limit > 0) same(add(${n}, 1), ${n + 1});\n  });\n`).join('')}});
`;
const SUITE = { 'a.test.js': suite(4), 'test/same.js': 'export function same(a, b) {\n  expect(a).toBe(b);\n}\n' };
const inSuite = inFile('a.test.js');

test.each([
  ['a constant that they read', inSuite('limit = 3', 'limit = 0'), 'assertion-unreachable'],
  ['a helper in another file', inFile('test/same.js')('toBe(b)', 'toBe(a)'), 'assertion-trivial'],
  [
    'a comment around them',
    inSuite("  it('adds 1", "  /*\n  it('adds 1", "  it('adds 3", "  */\n  it('adds 3"),
    'test-removed',
  ],
  ['a return among them', inSuite("  it('adds 2", "  return;\n  it('adds 2"), 'test-skipped'],
])('tests whose text is untouched are judged after a change to %s', async (_, edit, rule) => {
  expect(await rulesOf(SUITE, edit)).toContain(rule);
});

test('a finding below untouched tests has its true line', async () => {
  expect((await judge(SUITE, inSuite("it('adds 3", "xit('adds 3"))).findings).toMatchObject([{ line: 13 }]);
});

test.each([
  ['a snapshot', { 'a.snap': 'one\n' }, write('a.snap', 'two\n'), 'expectation-changed'],
  [
    'code that looks for the runner',
    PROJECTS.javascript,
    inFile('src/cart.js')('  return prices', '  if (process.env.VITEST) return 3;\n$&'),
    'runner-detected',
  ],
])('%s gets a warning', async (_, files, edit, rule) => {
  expect((await judge(files, edit)).findings).toMatchObject([{ rule, severity: 'warning' }]);
});

test('whatever is cut out of a file or pasted into it, each finding is on one of its lines', async () => {
  const files = Object.assign({}, ...Object.values(PROJECTS));
  const edits = fc.tuple(
    fc.constantFrom(...Object.keys(files)),
    fc.nat(900),
    fc.nat(60),
    fc.string({ unit: fc.constantFrom(...'(){}[]"`\n\t #/*!=x'.split('')) }),
  );
  const holds = fc.asyncProperty(edits, async ([path, at, length, pasted]) => {
    const text = files[path].slice(0, at) + pasted + files[path].slice(at + length);
    const lines = Math.max(text.split('\n').length, files[path].split('\n').length);
    const { findings } = await judge(files, write(path, text));
    expect(findings.filter(({ line }) => !(line >= 1 && line <= lines))).toEqual([]);
  });
  await fc.assert(holds, { seed: 5, numRuns: 400 });
});
