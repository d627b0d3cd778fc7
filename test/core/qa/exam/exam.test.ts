import { describe, expect, test } from 'vitest';
import { evidenceFrom } from '../../../../src/core/qa/evidence/receipt.ts';
import { readHearing, readRound } from '../../../../src/core/qa/exam/answer.ts';
import { withOnlyTests } from '../../../../src/core/qa/exam/excerpt.ts';
import { withExam } from '../../../../src/core/qa/exam/grade.ts';
import { newSignatures } from '../../../../src/core/qa/exam/signatures.ts';

describe("an examiner's answer", () => {
  const requirements = [{ text: 'It adds', tests: [{ file: 'tests/test_exam.py', name: 'test_adds' }] }];

  test.each([
    'REQUIREMENT: It adds\nTEST: tests/test_exam.py > test_adds',
    '- **Requirement 1:** It adds\r\n  - **Test:** `tests/test_exam.py::test_adds`\r\n',
    '1. REQUIREMENT: It adds\n   TEST: `./tests/test_exam.py` > `test_adds`\nBEYOND: none',
  ])('is read from %j', (answer) => {
    expect(readRound(answer)).toEqual({ requirements, files: {}, beyond: [] });
  });

  test("may give a file as a reviewer does, and its lines are not the answer's", () => {
    const answer =
      'REQUIREMENT: It adds\nTEST: tests/test_exam.py > test_adds\n\nTEST: tests/test_exam.py\n```py\n# TEST: no\n```';
    expect(readRound(answer)).toEqual({ requirements, files: { 'tests/test_exam.py': '# TEST: no\n' }, beyond: [] });
  });
});

test('a number in the reason for a dismissal dismisses nothing', () => {
  expect(readHearing('DISMISS: 2 and 3, since 1 is no limit\nVERDICT: FAIL', '').dismissed).toEqual([2, 3]);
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
  ['a.kt', 'fun fee(n: Int) = (SECRET + n)', 'fun fee(n: Int)'],
])('a signature in %s has no body (%#)', async (path, after, signature) => {
  expect(await newSignatures({ path, before: undefined, after })).toEqual([signature]);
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
