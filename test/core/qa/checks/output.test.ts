import fc from 'fast-check';
import { expect, test } from 'vitest';
import { OutputReader } from '../../../../src/core/qa/checks/output.ts';
import { Project } from '../../../../src/core/qa/checks/project.ts';

function digest(...chunks) {
  const reader = new OutputReader(new Project('/project', ['a.c']));
  for (const chunk of chunks) reader.write(Buffer.from(chunk));
  return reader.finish();
}

// test/real/qa-toolchains.test.ts has the runners that are quick to install. These are the others.
test.each([
  ['tsc', "src/a.ts(3,1): error TS2304: Cannot find name 'x'.", "src/a.ts: error TS2304: Cannot find name 'x'."],
  ['a C compiler', '/project/a.c:1:2: warning: old\n/project/a.c:3:9: error: no', 'a.c: error: no'],
  ['eslint', '/project/a.js\n  3:1  error  Unexpected var  no-var\n  4:1  warning  Hm  x', 'Unexpected var no-var'],
  ["node's spec reporter", '\x1b[31m✖ adds (1.2ms)\x1b[39m\r\n', 'adds'],
  ['bun', '(fail) cart > adds [0.2ms]', 'cart > adds'],
  ['unittest', 'FAIL: test_a (m.T.test_a)', 'test_a (m.T.test_a)'],
  ['gradle', 'CartTest > adds() FAILED', 'CartTest > adds()'],
  ['rspec', 'rspec ./spec/a_spec.rb:4 # Cart adds', './spec/a_spec.rb: Cart adds'],
])('a failure of %s is known without its line', (_, output, text) => {
  expect(digest(output).failures).toMatchObject([{ text }]);
});

test.each([
  ['3 skipped in 0.01s', false],
  ['=== 1 passed, 3 skipped in 0.01s ===', true],
  ['?   \ta\t[no test files]\nok  \tb\t0.1s', true],
  ['> Task :test NO-SOURCE', false],
  ['> Task :a:test NO-SOURCE\n> Task :b:test', true],
  ['12 examples, 0 failures, 12 pending', false],
  ['12 examples, 0 failures, 1 pending', true],
  ['Ran 0 tests in 0.000s', false],
  ['All good.', undefined],
])('whether %j ran tests is %s', (output, ranTests) => {
  expect(digest(output).ranTests).toBe(ranTests);
});

test('a numbered list is no list of failures, and a missing module of the project is no missing tool', () => {
  const output = "  1) Set up\nError: not found\nModuleNotFoundError: No module named 'calc'";

  expect(digest(output)).toMatchObject({ failures: [], lacksProgram: false });
});

test('the reading does not depend on how the output is cut into chunks, and is bounded', () => {
  const line = fc.oneof(fc.constantFrom('not ok 1 - é', 'Error: x', 'y'.repeat(3000)), fc.string({ unit: 'binary' }));
  const property = fc.property(fc.array(line, { maxLength: 200, size: 'max' }), fc.nat(), (lines, cut) => {
    const bytes = Buffer.from(lines.join('\n'));
    const at = cut % (bytes.length + 1);
    expect(digest(bytes.subarray(0, at), bytes.subarray(at))).toEqual(digest(bytes));
    expect(digest(bytes).output.length).toBeLessThan(12_000);
  });
  fc.assert(property, { seed: 5, numRuns: 50 });
});
