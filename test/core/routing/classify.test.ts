import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TASK_TYPES } from '../../../src/core/config/vocabulary.ts';
import { classify } from '../../../src/core/routing/classify.ts';
import { mentionedPaths } from '../../../src/core/routing/paths.ts';

const typeOf = (prompt, attachments) => classify(prompt, attachments).taskType;

test.each([
  ['debug', 'Fix the crash in the cart'],
  ['refactor', 'Split this class into two'],
  ['scaffold', 'Bootstrap a new Deno project'],
  ['ui_frontend', 'Build a responsive React navbar'],
  ['architecture', 'Design the system architecture for payments'],
  ['test_gen', 'Write unit tests for the cart'],
  ['explain', 'How does the cart work?'],
  ['research', 'Research OAuth providers'],
  ['image_to_code', 'Turn this mockup into code'],
  ['terminal_cli', 'A bash one-liner to count files'],
  ['algorithm', 'Solve it with dynamic programming'],
  ['general', 'Update the changelog'],
])('%s: %s', (type, prompt) => {
  expect([typeOf(prompt), typeOf(prompt.toUpperCase()), typeOf(`\ufeff- Please, ${prompt}\r\n`)]).toEqual([
    type,
    type,
    type,
  ]);
});

test.each([
  ['the kind of work outweighs its topic', 'Explain this CSS', 'explain'],
  ['what is ruled out does not count', "Don't write tests, just refactor the parser", 'refactor'],
  ['a report of how things are is a bug', 'the second page comes back empty', 'debug'],
  ['a slip of the keyboard is forgiven', 'refactro the cart', 'refactor'],
  ['a stack trace speaks for itself', 'RangeError: bad length\n    at grow (src/list.ts:12:3)', 'debug'],
  ['a path can decide', 'Update src/Cart.tsx', 'ui_frontend'],
  ['a path of no kind does not', 'Update src/cart.ts', 'general'],
  ['a cue inside another word does not count', 'Update the latest prefix', 'general'],
])('%s', (_, prompt, type) => {
  expect(typeOf(prompt)).toBe(type);
});

test.each(['', 'asdf qwer', '修复这个错误', '2+2?'])('%j is general', (prompt) => {
  expect(classify(prompt)).toEqual({ taskType: 'general', evidence: [] });
});

test('an attached image counts', () => {
  expect([typeOf('Implement this'), typeOf('Implement this', ['home.png'])]).toEqual(['general', 'image_to_code']);
});

test('what is pasted below a request is not read', () => {
  const request = `Explain this log\n${'line\n'.repeat(100)}`;
  expect(classify(request + 'TypeError: crash in the test suite\n'.repeat(100_000))).toEqual(classify(request));
});

test('any text has a type', () => {
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.lorem(), fc.constantFrom('constructor', '__proto__'));
  fc.assert(
    fc.property(text, (prompt) => {
      expect(TASK_TYPES).toContain(typeOf(prompt));
    }),
    { seed: 1 },
  );
});

test('paths are found in prose, links and stack traces', () => {
  const prose =
    'See `./src/a.ts`, (lib/b.py:12:3) and [c.md](https://example.com/c), e.g. in Node.js. Also the Makefile.';
  expect(mentionedPaths(prose)).toEqual(['src/a.ts', 'lib/b.py', 'c.md', 'Makefile']);
});
