import { expect, test } from 'vitest';
import { partsOf } from '../../../../src/core/qa/evidence/parts.ts';

const read = (path, before, after) => partsOf([path], [{ path, before, after }], []);

test.each([
  ['a comment', 'a.py', 'x = 1\n', '# One.\nx = 1\n'],
  ['a type that is erased', 'a.ts', 'let a: number;\n', 'import type { B } from "b";\nlet a: B;\n'],
  ['a page of the docs', 'docs/index.txt', 'Old.', 'New.'],
  ["Rust's own tests", 'a.rs', 'fn a() {}\n', 'fn a() {}\n#[cfg(test)]\nmod tests {}\n'],
])('%s need not be shown by a test', async (_, ...file) => {
  expect((await read(...file)).effective).toEqual([]);
});

test.each([
  [
    "a struct's tag",
    'a.go',
    'package a\ntype A struct { B int `json:"b"` }\n',
    'package a\ntype A struct { B int `json:"c"` }\n',
  ],
  ['a build constraint', 'a.go', 'package a\n', '//go:build ignore\n\npackage a\n'],
  ['a list of requirements', 'docs/requirements.txt', 'sphinx', 'sphinx<8'],
  ['an empty module that is deleted', 'a/__init__.py', '', undefined],
])('%s must be', async (_, ...file) => {
  expect((await read(...file)).effective).toEqual([file[0]]);
});

test('a line that only moves is not deleted', async () => {
  expect((await read('a.js', 'a();\nb();\nc();\nd();\n', 'c();\nd();\na();\n')).deleted).toMatchObject([{ line: 2 }]);
});

test('a line that gives way to a comment is deleted', async () => {
  expect((await read('a.js', 'a();\nb();\n', 'a();\n// b();\n')).deleted).toMatchObject([{ line: 2 }]);
});

test("a change to a function's head is reached by a call, and not by its being defined", async () => {
  const { statements } = await read('a.py', 'def a(b=1):\n    return b\n', 'def a(b=2):\n    return b\n');
  expect(statements).toMatchObject([{ line: 2 }]);
});

test("no mutant is of a module's name, an exit code or a message", async () => {
  const code = "const a = require('a');\nprocess.exit(0);\nreport('It went wrong');\nthrow new Error('no');\n";
  expect((await read('a.js', undefined, code)).mutants).toEqual([]);
});

test('lines that are deleted above an edited one are deleted', async () => {
  const before = 'function fee(p) {\n  if (banned)\n    throw audit();\n  return p;\n}\n';
  const { deleted } = await read('a.js', before, 'function fee(p) {\n  return p + 5;\n}\n');
  expect(deleted).toMatchObject([{ line: 2 }, { line: 3 }]);
});

test.each([
  [
    'a line that leaves its block',
    'def a():\n    if b:\n        c()\n        d()\n',
    'def a():\n    if b:\n        c()\n    d()\n',
    { statements: [{ line: 4 }] },
  ],
  [
    'a function that loses its decorator',
    '@admin\ndef a():\n    b()\n',
    'def a():\n    b()\n',
    { deleted: [{ line: 3, isCalled: true }] },
  ],
  [
    "a lambda's body",
    '',
    'a = lambda p: b(p)\n',
    { statements: [{ isCalled: false }, { form: 'expression', isCalled: true }] },
  ],
  [
    "a field's type",
    '@dataclass\nclass A:\n    b: ClassVar[int] = 1\n',
    '@dataclass\nclass A:\n    b: int = 1\n',
    { effective: ['a.py'] },
  ],
])('in Python, %s must be shown', async (_, before, after, parts) => {
  expect(await read('a.py', before, after)).toMatchObject(parts);
});

test.each([
  ['gains', 'pub use a::{b, c};\n', true],
  ['swaps', 'pub use a::c;\n', false],
])('a file that %s an export only wires, or does not', async (_, after, onlyWires) => {
  expect((await read('lib.rs', 'pub use a::b;\n', after)).code).toMatchObject([{ onlyWires }]);
});
