import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chunkFile } from '../../../src/core/indexing/chunk.ts';
import { MAX_WHOLE } from '../../../src/core/indexing/chunking/layout.ts';
import { ROOT } from '../../support/sandbox.ts';

const chunksOf = async (path, text) => (await chunkFile(path, text)).chunks;
const summaryOf = async (path, text) =>
  (await chunksOf(path, text)).map(({ startLine, endLine, kind, name = '' }) =>
    `${startLine}-${endLine} ${kind} ${name}`.trim(),
  );
const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('');

test("a small class is whole, and its own text leaves its methods' lines empty", async () => {
  const text = 'class Cart {\n  items = load();\n  total() {\n    return sum();\n  }\n}';
  expect(await chunksOf('cart.js', text)).toMatchObject([
    { name: 'Cart', content: text, ownText: 'class Cart {\n  items = load();\n\n\n\n}', uses: [{ name: 'load' }] },
    { name: 'total', parent: 0, startLine: 3, endLine: 5, uses: [{ name: 'sum' }] },
  ]);
});

test('a large function is split between its statements, each with its comment', async () => {
  const step = (n) =>
    `  // Step ${n}.\n  if (ready(${n})) {\n    run${n}(\n      'with a long argument',\n    );\n  }\n`;
  const [first, ...rest] = await chunksOf('big.js', `/** Does it all. */\nfunction big() {\n${repeat(100, step)}}\n`);
  expect(first).toMatchObject({ name: 'big', kind: 'function', startLine: 1, headLine: 2, continued: false });
  expect(rest.length).toBeGreaterThan(3);
  for (const piece of rest) {
    expect(piece).toMatchObject({ name: 'big', parent: 0, continued: true });
    expect(piece.content).toMatch(/^ {2}\/\/ Step \d+\.\n[^]*\}$/);
  }
  expect(rest.at(-1).uses.map(({ name }) => name)).toContain('run99');
  expect(first.uses.map(({ name }) => name)).not.toContain('run99');
});

test('a large class is its head and its methods, with no chunk for the closing bracket', async () => {
  const method = (n) => `  /** Gives ${n}. */\n  int method${n}() {\n    return ${n};\n  }\n\n`;
  const [head, ...methods] = await chunksOf('Big.java', `class Big {\n  int size;\n\n${repeat(100, method)}}\n`);
  expect(head).toMatchObject({ name: 'Big', content: 'class Big {\n  int size;' });
  expect(methods.map(({ name, parent }) => [name, parent])).toEqual(methods.map((_, n) => [`method${n}`, 0]));
  expect(methods).toHaveLength(100);
});

test("a comment beside or apart from a definition is not that definition's", async () => {
  const text = '# About the file.\n\nstart()  # About the call.\ndef stop():\n    pass\n';
  expect(await summaryOf('a.py', text)).toEqual(['4-5 function stop', '1-3 block']);
});

test('overloads and clauses are one definition, and namesakes in Java are two', async () => {
  const overloads = '/** Pays. */\nfunction pay(): void;\nfunction pay(a: A): void;\nfunction pay(a?: A) {}\n';
  expect(await summaryOf('a.ts', overloads)).toEqual(['1-4 function pay']);
  expect(await summaryOf('A.java', 'class A {\nvoid pay() {}\nvoid pay(int a) {}\n}')).toEqual([
    '1-4 class A',
    '2-2 method pay',
    '3-3 method pay',
  ]);
});

test('tests and routes in JavaScript are chunks, named by their titles and paths', async () => {
  const text = `describe('Cart', () => {
  it.each([1, 2])(\`adds %d\`, () => {
    const local = () => 1;
  });
});
// Lists the carts.
app.get('/carts/:id', (request) => {
  cache.get('carts');
});
cache.get('carts');`;
  expect(await summaryOf('a.js', text)).toEqual([
    '1-5 suite Cart',
    '2-4 test adds %d',
    '6-9 route /carts/:id',
    '10-10 block',
  ]);
});

test.each([
  ['a.cpp', 'bool Cart::operator<(Cart a) {}', 'operator<'],
  ['a.cpp', 'template <class T> void Box<Pair<T, T>>::put(T a) {}', 'put'],
  ['a.c', 'void (*handler(int code))(int) {}', 'handler'],
  ['a.rb', 'def <=>(other) end', '<=>'],
  ['a.rs', 'impl<T> shop::Cart<Vec<T>> {}', 'Cart'],
  ['a.py', 'def größe(): pass', 'größe'],
])('in %s, %s defines %s', async (path, text, name) => {
  expect(await chunksOf(path, text)).toMatchObject([{ name }]);
});

test("calls in a Rust macro's arguments are found", async () => {
  const [chunk] = await chunksOf('a.rs', 'fn check() { assert_eq!(cart.total(), prices[0]); }');
  expect(chunk.uses.map(({ name }) => name)).toEqual(['assert_eq', 'total']);
});

test('Markdown is cut by its headings, but not by those in code or front matter', async () => {
  const text = `---
title: Shop
---
# Shop #
Welcome.

## Install
\`\`\`\`sh
# not a heading
\`\`\`
# nor this
\`\`\`\`

Use
---
- item
---
# Licence
`;
  expect(await summaryOf('README.md', text)).toEqual([
    '4-5 section Shop',
    '7-12 section Install',
    '14-17 section Use',
    '18-18 section Licence',
    '1-3 block',
  ]);
  expect((await chunksOf('README.md', text)).map(({ parent }) => parent)).toEqual([
    undefined,
    0,
    0,
    undefined,
    undefined,
  ]);
});

test('other text is cut between paragraphs', async () => {
  const text = repeat(40, (n) => `Paragraph ${n}\n${'of some words and some more\n'.repeat(5)}\n`);
  const chunks = await chunksOf('notes.txt', text);
  expect(chunks.length).toBeGreaterThan(2);
  for (const { content } of chunks) expect(content).toMatch(/^Paragraph/);
});

test.each([
  ['stalls', '=begin\n'.repeat(20_000)],
  ['breaks', `x = <<${'A'.repeat(300)}\ntext\n`],
])('a file that %s the parser is cut by lines, and the next file is parsed', async (_, oddity) => {
  const chunks = await chunksOf('odd.rb', `def first\nend\n${oddity}`);
  expect(new Set(chunks.map(({ kind }) => kind))).toEqual(new Set(['block']));
  expect(chunks[0].content).toMatch(/^def first/);
  expect(await summaryOf('next.rb', 'def next_one\nend\n')).toEqual(['1-2 function next_one']);
});

const FOLDER = join(ROOT, 'test/fixtures/languages');
const sources = [
  ...readdirSync(FOLDER).map((file) => [file, readFileSync(join(FOLDER, file), 'utf8')]),
  ['a.md', '# One\ntext\n\n## Two\n```\n# code\n```\nThree\n===\n---\n'],
  ['a.txt', 'Some words.\n\nMore words.\n'],
];

/** A sample whose lines have been dropped, joined, repeated and swollen. */
const mangledFile = fc.constantFrom(...sources).chain(([file, text]) => {
  const edits = fc.oneof(
    { weight: 12, arbitrary: fc.constant((line) => `${line}\n`) },
    fc.constantFrom(
      () => '',
      (line) => `${line} `,
      (line) => `${line}\n`.repeat(150),
      (line) => `${line}${' '.repeat(2500)}\n`,
      (line) => `${line} 日本語 😀\r\n\t\n`,
      () => text,
    ),
  );
  const lines = text.split('\n');
  return fc
    .array(edits, { minLength: lines.length, maxLength: lines.length })
    .map((chosen) => [file, lines.map((line, row) => chosen[row](line)).join('')]);
});

test('every line that is not blank is in the own text of exactly one chunk, of a bounded size', async () => {
  const property = fc.asyncProperty(mangledFile, async ([file, text]) => {
    const lines = text.split(/\r?\n/);
    const owned = [];
    for (const [index, chunk] of (await chunksOf(file, text)).entries()) {
      expect(chunk.content).toBe(lines.slice(chunk.startLine - 1, chunk.endLine).join('\n'));
      expect(chunk.parent ?? -1).toBeLessThan(index);
      expect(chunk.startLine === chunk.endLine || chunk.content.length <= MAX_WHOLE).toBe(true);
      owned.push(...chunk.ownText.split('\n').map((line, offset) => [chunk.startLine - 1 + offset, line]));
    }
    const visible = ([, line]) => line.trim();
    expect(owned.filter(visible).sort(([a], [b]) => a - b)).toEqual([...lines.entries()].filter(visible));
  });
  await fc.assert(property, { seed: 4, numRuns: 600 });
});

const CELLS = [
  { source: '# Totals\nBy month.', cell_type: 'markdown' },
  { source: 'function total(x)\n  sum(x)\nend\n', cell_type: 'code' },
];
const JULIA = JSON.stringify({ cells: CELLS, metadata: { language_info: { file_extension: '.jl' } } });

test("a notebook on one line is cut by cell, in its kernel's language", async () => {
  expect(await summaryOf('a.ipynb', JULIA)).toEqual(['1-2 section Totals', '3-5 function total']);
});

test('a notebook that is cut short gives the cells that it has', async () => {
  expect(await summaryOf('a.ipynb', JULIA.slice(0, JULIA.indexOf('},')))).toEqual(['1-2 section Totals']);
});
