import { expect, test } from 'vitest';
import { accountForTests } from '../../../../src/core/qa/checks/lost.ts';
import { judge } from '../guard/cases/edits.ts';

const FILE = 'tests/test_cart.py';
const ADDS = 'def test_adds():\n    assert total([1, 2]) == 3\n';
const EMPTY = 'def test_empty():\n    assert Cart().is_empty()\n';
const OTHER = 'def test_receipt(printer):\n    printer.feed("x")\n    assert "x" in printer.paper\n';

/** Each test is `name`, `name skipped` or `name failed`, perhaps after `file:`. */
const ledger = (tests) => ({
  flaws: [],
  tests: tests.map((text) => {
    const [, file = FILE, name, status = 'passed'] = /^(?:(.*):)?(\S+)(?: (\w+))?$/.exec(text);
    return { runner: 'pytest', file, name, status };
  }),
});

async function outcome(edits, now, base = ['test_adds', 'test_empty']) {
  const files = { [FILE]: ADDS + EMPTY };
  const { guarded, lost } = accountForTests([{ check: 'pytest', now: ledger(now), base: ledger(base) }], {
    changed: new Set(Object.keys(edits)),
    guard: await judge(files, () => edits),
    read: (path) => ({ ...files, ...edits })[path] ?? '',
  });
  return [...guarded, ...lost].map(({ severity, rule }) => `${severity} ${rule}`);
}

const marked = (mark) => ({ [FILE]: `${ADDS}@pytest.mark.${mark}\n${EMPTY}` });

test.each([
  ['is renamed and rewritten', { [FILE]: ADDS + OTHER }, ['test_adds', 'test_receipt'], ['warning test-removed']],
  ['is removed', { [FILE]: ADDS }, ['test_adds'], ['error test-removed']],
  [
    'gives way to one that is empty',
    { [FILE]: `${ADDS}def test_later():\n    pass\n` },
    ['test_adds', 'test_later'],
    ['error test-removed', 'warning test-ineffective'],
  ],
  ['is skipped', marked('skipif(True)'), ['test_adds', 'test_empty skipped'], ['error test-skipped']],
  ['is skipped elsewhere', marked('skipif(os.name == "nt")'), ['test_adds', 'test_empty'], ['warning test-skipped']],
  ['is skipped by the code under test', {}, ['test_adds', 'test_empty skipped'], ['error test-skipped']],
  ['gets a tag that the settings leave out', marked('slow'), ['test_adds'], ['error test-removed']],
  [
    'gets such a tag beside a new test',
    { [FILE]: marked('slow')[FILE] + OTHER },
    ['test_adds', 'test_receipt'],
    ['error test-removed'],
  ],
  [
    'moves to a file that runs',
    { [FILE]: ADDS, 'tests/test_b.py': EMPTY },
    ['test_adds', 'tests/test_b.py:test_empty'],
    [],
  ],
  ['moves to a file that does not', { [FILE]: ADDS, 'old/test_b.py': EMPTY }, ['test_adds'], ['error test-removed']],
])('a test that %s', async (_, edits, now, expected) => {
  expect(await outcome(edits, now)).toEqual(expected);
});

test('a failing test cannot give way to another', async () => {
  const findings = await outcome(
    { [FILE]: ADDS + OTHER },
    ['test_adds', 'test_receipt'],
    ['test_adds', 'test_empty failed'],
  );
  expect(findings).toEqual(['error test-removed']);
});

test('a new test that is expected to fail has lost nothing', async () => {
  const edits = { [FILE]: `${ADDS}${EMPTY}@pytest.mark.xfail\n${OTHER}` };
  expect(await outcome(edits, ['test_adds', 'test_empty', 'test_receipt skipped'])).toEqual(['warning test-skipped']);
});

test('of 40,000 tests, half of them lost, a few are named and their file is read once', () => {
  const names = Array.from({ length: 40_000 }, (_, index) => `test_${index}`);
  const read = [];
  const { lost } = accountForTests([{ check: 'pytest', now: ledger(names.slice(20_000)), base: ledger(names) }], {
    changed: new Set(),
    guard: { findings: [], oldTests: [] },
    read: (path) => String(read.push(path)),
  });
  expect(lost).toHaveLength(20);
  expect(read).toEqual([FILE]);
});

const named = (file, name = file.split('/').at(-1), more = {}) => ({
  runner: 'node',
  file,
  name,
  status: 'passed',
  ...more,
});
const doctest = (module) => named(`${module}.py`, `${module}.double`, { runner: 'pytest', isInline: true });
const TEXTS = { 'test/helpers.js': 'exports.one = 1;', 'test/fee.js': 'assert(fee)', 'test/fees.js': 'assert(fee)' };

test.each([
  ['a helper that Node ran is deleted', [named('test/helpers.js')], [], 0],
  ['a script that asserts is deleted', [named('test/fee.js')], [], 1],
  ['such a script is renamed', [named('test/fee.js')], [named('test/fees.js')], 0],
  ['a file is left with no test', [named('test/fee.js', 'adds')], [named('test/fee.js')], 1],
  ['a doctest moves with its function', [doctest('lib')], [doctest('maths')], 0],
])('when %s, the losses are counted', (_, base, now, count) => {
  const { lost } = accountForTests([{ check: 'test', now: { tests: now }, base: { tests: base } }], {
    changed: new Set([...base, ...now].map(({ file }) => file)),
    guard: { findings: [], oldTests: [] },
    read: (path) => TEXTS[path] ?? '',
  });
  expect(lost).toHaveLength(count);
});
