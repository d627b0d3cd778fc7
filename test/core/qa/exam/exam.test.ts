import { describe, expect, test } from 'vitest';
import { evidenceFrom } from '../../../../src/core/qa/evidence/receipt.ts';
import { readHearing, readRound } from '../../../../src/core/qa/exam/answer.ts';
import { examFor, isMeant, isUpheld, mendedBy, NO_EXAM } from '../../../../src/core/qa/exam/exam.ts';
import { withOnlyTests } from '../../../../src/core/qa/exam/excerpt.ts';
import { withExam } from '../../../../src/core/qa/exam/grade.ts';
import { newSignatures } from '../../../../src/core/qa/exam/signatures.ts';

describe("an examiner's answer", () => {
  const requirements = [{ text: 'It adds', tests: [{ file: 'tests/test_exam.py', name: 'test_adds' }] }];

  test.each([
    'REQUIREMENT: It adds\nTEST: tests/test_exam.py > test_adds',
    '- **Requirement 1:** It adds\r\n  - **Test:** `tests/test_exam.py::test_adds`\r\n',
    '1. REQUIREMENT: It adds\n   TEST: `./tests/test_exam.py` > `test_adds`\nBEYOND: none',
    '```\nREQUIREMENT: It adds\nTEST: tests/test_exam.py > test_adds\n```',
    'REQUIREMENT (unchanged): It adds\nTEST: `tests/test_exam.py > test_adds` (fails now)',
    'REQUIREMENT: It adds\nTEST: [tests/test_exam.py](tests/test_exam.py) › "test_adds"',
  ])('is read from %j', (answer) => {
    expect(readRound(answer)).toEqual({ requirements, files: {}, beyond: [] });
  });

  test("may give a file as a reviewer does, and its lines are not the answer's", () => {
    const answer =
      'REQUIREMENT: It adds\nTEST: tests/test_exam.py > test_adds\n\nTEST: tests/test_exam.py\n```py\n# TEST: no\n```';
    expect(readRound(answer)).toEqual({ requirements, files: { 'tests/test_exam.py': '# TEST: no\n' }, beyond: [] });
  });

  test('may be in any script', () => {
    expect(readRound('REQUIREMENT: 空车免运费').requirements).toEqual([{ text: '空车免运费', tests: [] }]);
  });

  test('loses no file to a quotation from it', () => {
    const answer =
      'FILE: e.test.js (new)\n```\nwhole\n```\nREQUIREMENT: It adds\nTEST: e.test.js > adds\n```\npart\n```';
    expect(readRound(answer).files).toEqual({ 'e.test.js': 'whole\n' });
  });
});

describe("a reviewer's dismissal", () => {
  const tests = ['adds', 'rounds up', 'TestA::test_b', 'throws'].map((name) => ({ file: 'e.test.js', name }));

  test.each([
    ['DISMISS: 2 and 3, since 1 is no limit', [2, 3]],
    ['DISMISS 2: nothing asks for 1', [2]],
    ['**DISMISSED:** 2-4', [2, 3, 4]],
    ['DISMISS: 2 (too strict), 3 (form)', [2, 3]],
    ['DISMISS: `rounds up`\nDISMISS: TestA::test_b', [2, 3]],
    ['DISMISS: none', []],
    ['Dismissing 2 would be wrong.', []],
    ['DISMISS: 2, 1 is upheld', undefined],
    ['DISMISS: 7', undefined],
  ])('%j means %j', (line, numbers) => {
    expect(readHearing(`${line}\nVERDICT: FAIL`, '', tests)?.dismissed).toEqual(numbers);
  });

  test('is read in a code block with its verdict', () => {
    expect(readHearing('```\nDISMISS: 2\nVERDICT: FAIL\n```', '', tests)).toMatchObject({
      verdict: 'FAIL',
      dismissed: [2],
    });
  });

  test.each([
    ['wrong words at 0xc0ff', false],
    ['it did not throw', undefined],
  ])('holds only for the failure that was read: %s', (message, ruling) => {
    const rulings = [{ ...tests[3], is_upheld: false, failure: 'wrong words at 0xa1' }];
    expect(isUpheld({ rulings }, { ...tests[3], failure: { message } })).toBe(ruling);
  });
});

test.each([
  ['TestFee', 'TestFee/empty', true],
  ['TestFee/no items', 'TestFee/no_items', true],
  ['TestFee/large', 'TestFee/empty', false],
  ['test_free', 'TestEmpty::test_free[0]', true],
  ['TestLarge::test_free', 'TestEmpty::test_free', false],
  ['exam_fee::free', 'free', true],
  ['FeeTest > free', 'com.shop.FeeTest.free()', true],
  ['fee > is free', 'fee > when empty > is free', true],
  ['large > is free', 'empty > is free', false],
  ['`fee` adds 5', 'fee > `fee` adds 5', true],
])('the name %j means the test %j: %s', (said, name, isIt) => {
  expect(isMeant({ file: 'e', name: said }, { file: 'e', name })).toBe(isIt);
});

describe('a mending', () => {
  const [fee, refund] = ['Fee', 'Refund'].map((text) => ({ text, tests: [{ file: 'e.go', name: `Test${text}` }] }));
  const round = { files: { 'e.go': 'broken' }, requirements: [fee, refund], beyond: [] };

  test.each([[[]], [[fee]]])('replaces the file, and drops no requirement (%#)', (requirements) => {
    const files = { 'e.go': 'mended' };
    expect(mendedBy({ files, requirements, beyond: [] }, round)).toEqual({ ...round, files });
  });
});

describe('an exam', () => {
  const words = { asked: 'a', answered: '' };
  const exam = { words, rounds: ['blind'], rulings: ['upheld'], owed: ['test'] };

  test.each([
    ['stands while the words do', words, exam],
    ['is heard anew after an answer', { ...words, answered: 'b' }, { ...NO_EXAM, rounds: ['blind'] }],
    ['is set anew for a task in other words', { ...words, asked: 'b' }, NO_EXAM],
  ])('%s', (_, now, left) => {
    expect(examFor(exam, now)).toEqual({ ...left, words: now });
  });
});

test.each([
  ['a.js', 'export const fee = (total, rate) => total * SECRET;', 'export const fee = (total, rate)'],
  ['a.js', 'export function fee({ total }) { return SECRET; }', 'export function fee({ total })'],
  ['a.py', 'def fee(\n    total: int,\n) -> int: return SECRET\n', 'def fee( total: int, ) -> int'],
  ['a.py', 'def fee(total):\n    def secret(): pass\n    return secret\n', 'def fee(total)'],
  [
    'a.go',
    'package a\nfunc (c *Cart) Fee(n int) (int, error) { return SECRET, nil }',
    'func (c *Cart) Fee(n int) (int, error)',
  ],
  ['a.rs', 'pub fn fee(n: u8) -> u8 { SECRET }\n#[cfg(test)]\nmod tests { fn secret() {} }', 'pub fn fee(n: u8) -> u8'],
  ['a.js', 'exports.fee = function (x = 1) { SECRET }', 'exports.fee = function (x = 1)'],
  ['a.js', 'export const k = (SECRET + 1) * [1].map((x) => x).length;', 'export const k'],
  ['a.js', 'export const g = x => SECRET;', 'export const g = x'],
  [
    'a.ts',
    'export function f<T extends { a: 1 }>(t: T): T { SECRET }',
    'export function f<T extends { a: 1 }>(t: T): T',
  ],
  [
    'a.ts',
    'export interface Options {\n  // SECRET\n  rate?: number;\n}',
    'export interface Options { rate?: number; }',
  ],
  ['a.ts', "export type Mode = 'a' | 'b';", "export type Mode = 'a' | 'b'"],
  ['a.py', 'def fee(rate=1):\n    # SECRET\n    return rate\n', 'def fee(rate=1)'],
  ['a.go', 'package a\ntype Options struct {\n\tRate int\n}', 'type Options struct { Rate int }'],
  ['a.rs', 'pub fn all() -> impl Iterator<Item = u8> { SECRET }', 'pub fn all() -> impl Iterator<Item = u8>'],
  ['a.rs', 'pub enum Mode { A, B(u8) }', 'pub enum Mode { A, B(u8) }'],
  ['a.c', 'static int fee(int n) { return SECRET; }', 'static int fee(int n)'],
  ['a.rb', 'def fee(n)\n  SECRET\nend\n', 'def fee(n)'],
  ['a.kt', 'fun fee(n: Int) = (SECRET + n)', 'fun fee(n: Int)'],
])('a signature in %s has no body (%#)', async (path, after, signature) => {
  expect(await newSignatures({ path, before: undefined, after })).toEqual([signature]);
});

test.each([
  ['a.js', "app.get('/x', function handler(req) { SECRET });"],
  ['a.js', 'export const shop = {\n  rate: SECRET,\n  fee: (n) => SECRET,\n  tax(n) { SECRET },\n};'],
  ['A.java', 'class A {\n  int rate = SECRET;\n  @Override\n  public int fee(int n) { return SECRET; }\n}'],
  ['A.java', 'enum A {\n  B;\n  int fee() { return SECRET; }\n}'],
  ['a.go', 'package a\nconst Rate = SECRET\nvar fee = map[int]int{1: SECRET}'],
  ['a.py', 'RATE = SECRET\nclass A:\n    rate = SECRET\n    def fee(self): return SECRET'],
])('the signatures in %s show nothing of the work (%#)', async (path, after) => {
  expect((await newSignatures({ path, before: undefined, after })).join()).not.toContain('SECRET');
});

test.each([
  [
    'test_exam.py',
    'TestB::test_kept',
    'import a\n\n\nclass TestA:\n    def test_x(self):\n        assert a.x\n\n\nclass TestB:\n    @a.mark\n    def test_y(self):\n        assert a.y\n\n    def test_kept(self):\n        assert a.z\n',
    'import a\n\n\nclass TestB:\n\n    def test_kept(self):\n        assert a.z\n',
  ],
  [
    'exam_test.go',
    'TestKept/case',
    'package a\n\nimport (\n\t"strings"\n\t"testing"\n)\n\n// Gone.\nfunc TestX(t *testing.T) {\n\tt.Log(strings.ToLower(""))\n}\n\nfunc TestKept(t *testing.T) {\n\tt.Fail()\n}\n',
    'package a\n\nimport (\n\t"testing"\n)\n\nfunc TestKept(t *testing.T) {\n\tt.Fail()\n}\n',
  ],
  [
    'exam.test.js',
    'b > works',
    "describe('a', () => {\n  it('works', () => a());\n});\ndescribe('b', () => {\n  it('works', () => b());\n});\n",
    "describe('b', () => {\n  it('works', () => b());\n});\n",
  ],
])('%s is cut down to its upheld test', async (path, name, source, kept) => {
  expect(await withOnlyTests(path, source, [{ name }], [])).toBe(kept);
});

describe('a proven change', () => {
  const result = (status) => ({ runner: 'node', file: 'exam.test.js', name: 'adds', status });
  const levelWith = (results, at_base, tests = [result()]) => {
    const round = { files: {}, requirements: [{ text: 'It adds', tests }], beyond: [], is_frozen: true, at_base };
    const exam = { rounds: [round], rulings: [], owed: [] };
    return withExam(evidenceFrom({ fail_to_pass: ['own'] }), { exam, results: [results] }).level;
  };

  test('stays so if it passes a test that the base fails', () => {
    expect(levelWith([result('passed')], [result('failed')])).toBe('proven');
  });

  test.each([
    ['passes at the base too', [result('passed')], [result('passed')]],
    ['could not be run at the base', [result('passed')], []],
    ['is skipped', [result('skipped')], [result('failed')]],
    ['does not load', [{ ...result('failed'), name: '' }], [result('failed')]],
    ['is not named', [result('passed')], [result('failed')], []],
  ])("is unproven if its exam's test %s", (_, results, atBase, tests) => {
    expect(levelWith(results, atBase, tests)).toBe('unproven');
  });
});
