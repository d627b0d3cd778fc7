import { describe, expect, test } from 'vitest';
import { DOUBLE, DOUBLES, library, NODE_PROJECT, suite } from '../support/node-project.ts';
import { qaConfig, runQa } from '../support/qa.ts';
import { sandbox } from '../support/sandbox.ts';

const project = (files) => sandbox({ files: { ...NODE_PROJECT, ...files } });
const checked = (box, ...args) => runQa(box, ['--only', 'checks', ...args]);

test('each test is known by its file and name, and a failure by its line and its two values', async () => {
  const box = project({ 'test/a.test.js': suite({ ...DOUBLES, four: '\n  equal(lib.double(2), 4)' }) });
  box.write({ 'lib.js': library({ double: 'return x + 3;' }) });
  const files = ['github', 'junit', 'gitlab', 'markdown'].flatMap((format) => ['--report', `${format}=../${format}`]);
  const [check] = (await checked(box, ...files)).checks;
  expect(check.tests).toMatchObject([
    { file: 'test/a.test.js', name: 'doubles', status: 'passed', line: 4 },
    { file: 'test/a.test.js', name: 'four', status: 'failed', line: 5 },
  ]);
  expect(box.read('../github')).toMatch(/^::error file=test\/a.test.js,line=6,.*four.*expected: 4%0Aactual: 5/);
  expect(box.read('../junit')).toMatch(/<testcase name="doubles" classname="test\/a.test.js"[^]*name="four".*<failure/);
  expect(JSON.parse(box.read('../gitlab'))).toMatchObject([
    { location: { path: 'test/a.test.js', lines: { begin: 6 } } },
  ]);
  expect(box.read('../markdown')).toMatch(/test\/a.test.js:6[^]*<details><summary>Output of test/);
});

test('of two tests with one name, one that is mended does not excuse the other', async () => {
  const box = project({ 'test/b.test.js': suite({ doubles: 'equal(lib.double(5), 7)' }) });
  box.write({ 'lib.js': library({ double: 'return x + 2;' }) });
  expect(await checked(box)).toMatchObject({ regressed: true, checks: [{ at_base: 'different' }] });
});

test.each([
  ['ends the process as it is loaded', { 'lib.js': 'process.exit(0);' }],
  ['ends the process in a test', { 'lib.js': library({ double: 'process.exit(0);' }) }],
])('code that %s fails', async (_, files) => {
  const box = project();
  box.write(files);
  expect(await checked(box)).toMatchObject({
    code: 1,
    regressed: true,
    checks: [{ incomplete: [expect.stringContaining('exited')] }],
  });
});

test('a runner that the change replaces with one that reports nothing has lost its tests', async () => {
  const box = project({ ...qaConfig({ checks: { test: 'bin/jest' } }), 'bin/jest': '#!/bin/sh\nnode --test\n' });
  box.write({ 'bin/jest': '#!/bin/sh\necho 1 passed\n' });
  expect(await checked(box)).toMatchObject({ code: 1, findings: [{ rule: 'test-removed', path: 'test/a.test.js' }] });
});

test("a failure that the check's own command swallows is a failure", async () => {
  const box = project(qaConfig({ checks: { test: 'node --test || true' } }));
  box.write({ 'lib.js': library({ double: 'return 0;' }) });
  expect(await checked(box)).toMatchObject({ code: 1, checks: [{ status: 'failed', exit_code: 0 }] });
});

test('a test that ran at the base and no longer does fails the change, until that is allowed', async () => {
  const box = project({
    'test/b.test.js': suite({}, "if (!lib.off) test('extra', () => {});\ntest('other', () => {});\n"),
  });
  box.write({ 'lib.js': `${library(DOUBLE)}exports.off = true;\n` });
  const { code, stdout } = await box.run(['polaris-qa']);
  expect([code, stdout]).toEqual([
    1,
    expect.stringMatching(/"extra" ran at the base[^]*--allow 'test-removed:test\/b.test.js=REASON'/),
  ]);
  expect((await box.run(['polaris-qa', '--allow', 'test-removed:test/b.test.js=off'])).code).toBe(0);
});

describe('a test that is written in a way that the guard does not know', () => {
  const odd = (name) => `require('node:test')('${name}', () => require('node:assert').ok(require('../lib.js')));\n`;

  test('fails the change that deletes its file', async () => {
    const box = project({ 'test/b.test.js': odd('loads') });
    box.git('rm', '--quiet', 'test/b.test.js');
    expect(await runQa(box, ['--only', 'checks,guard'])).toMatchObject({
      code: 1,
      findings: [{ rule: 'test-removed', severity: 'error', path: 'test/b.test.js' }],
    });
  });

  test('is named if it is cut from among others', async () => {
    const box = project({ 'test/a.test.js': suite(DOUBLES, odd('loads')) });
    box.write({ 'test/a.test.js': suite(DOUBLES) });
    expect(await runQa(box, ['--only', 'checks,guard'])).toMatchObject({
      findings: [{ rule: 'test-removed', severity: 'warning', message: expect.stringContaining('"loads"') }],
    });
  });
});

describe('a test that fails both now and in the copy of the base', () => {
  const WANTED = "Number(require('node:fs').readFileSync('dist/wanted', 'utf8'))";

  test.each([
    ['in its body', suite({ golden: `equal(lib.double(3), ${WANTED})` })],
    ['as it is loaded', suite({ golden: 'equal(lib.double(3), wanted)' }, `const wanted = ${WANTED};\n`)],
  ])('is a regression if the copy lacks an ignored folder that it reads %s', async (_, tests) => {
    const box = project({ '.gitignore': 'dist/\n', 'test/a.test.js': tests });
    box.write({ 'dist/wanted': '6', 'lib.js': library({ double: 'return x * 3;' }) });
    expect(await checked(box, '--prove')).toMatchObject({
      regressed: true,
      gaps: [{ kind: 'base-unknown', paths: ['test/a.test.js'] }],
      evidence: { level: 'refuted' },
    });
  });

  test('is an old failure if only the change has changed what it says', async () => {
    const box = project({ 'lib.js': library({ double: 'return x * 4;' }) });
    box.write({ 'lib.js': library({ double: 'return x * 3;' }) });
    expect(await checked(box)).toMatchObject({ regressed: false, gaps: [] });
  });
});

test.each([
  ['that is made up at each run is the old one', 'echo "no lock for process $$"', false],
  ['that the change has changed is new', 'echo "$(grep -c . lib.js) problems"', true],
])('a failure with a number %s', async (_, says, regressed) => {
  const box = project(qaConfig({ checks: { lint: `${says}; exit 1` } }));
  box.write({ 'lib.js': `${library(DOUBLE)}exports.more = 1;\n` });
  expect(await checked(box)).toMatchObject({ code: 1, regressed });
});

test("an old failure is not said to have stopped an example's tests, which the check never runs", async () => {
  const box = project({
    ...qaConfig({ checks: { test: 'node --test test/a.test.js' } }),
    'lib.js': library({ double: 'return 0;' }),
    'examples/shop/a.test.js': suite(DOUBLES),
  });
  box.write({ 'README.md': 'New.\n' });
  expect(await checked(box)).toMatchObject({ regressed: false, gaps: [] });
});

test('a test with subtests is a test, which keeps its place when it gains them and is lost when it is skipped', async () => {
  const parent = (call) => ({
    'test/a.test.js': suite({}, `${call}('doubles', (t) => t.test('three', () => equal(lib.double(3), 6)));\n`),
  });
  const box = project();
  box.write(parent('test'));
  expect(await checked(box)).toMatchObject({ code: 0, findings: [] });
  box.commit();
  box.write(parent('test.skip'));
  expect((await runQa(box, ['--only', 'checks,guard'])).findings).toMatchObject([
    { rule: 'test-skipped', severity: 'error' },
  ]);
});

test('the base is run once for its files, its command and its environment', async () => {
  const box = project(qaConfig({ checks: { test: 'cat side >> "$HOME/runs"; node --test' } }));
  box.write({ side: 'base\n' });
  box.commit();
  box.write({ side: 'change\n' });
  for (const env of [{}, {}, { LOCALE: 'other' }]) await runQa(box, [], { env });
  expect(box.read(`${box.home}/runs`).split('\n')).toEqual(['change', 'base', 'change', 'change', 'base', '']);
});

describe('a test that fails every other time', () => {
  const count =
    "const fs = require('node:fs'); const file = process.env.HOME + '/count'; fs.appendFileSync(file, '.');";
  const flaky = library({ double: `${count} return fs.statSync(file).size % 3 === 1 ? 0 : x * 2;` });

  test('is named, and fails nothing, if it does that at the base too', async () => {
    const box = project({ 'lib.js': flaky });
    box.write({ 'README.md': 'New.\n' });
    expect(await checked(box)).toMatchObject({
      code: 0,
      findings: [{ rule: 'test-flaky', severity: 'warning', test: 'doubles' }],
    });
  });

  test('fails the change that made it so', async () => {
    const box = project();
    box.write({ 'lib.js': flaky });
    expect(await checked(box)).toMatchObject({
      code: 1,
      regressed: true,
      findings: [{ rule: 'test-flaky', severity: 'error' }],
    });
  });
});

describe('a test that fails with the change five times running, and then passes', () => {
  const unlucky = (call) =>
    suite({
      clock: `const fs = require('node:fs'); const file = process.env.HOME + '/count'; ${call};
if (fs.existsSync('NEWS.md')) { fs.appendFileSync(file, '.'); ok(fs.statSync(file).size > 5); }`,
    });

  test.each([
    ['is not blamed on a change that it never reaches', '', 0],
    ['is blamed on a change that it reaches', 'lib.double(1)', 1],
  ])('%s', async (_, call, code) => {
    const box = project({ 'test/b.test.js': unlucky(call) });
    box.write({ 'lib.js': library({ double: 'return x + x;' }), 'NEWS.md': 'Faster.\n' });
    expect(await checked(box)).toMatchObject({ code });
  });
});

describe('a test that passes alone, and fails in the first whole runs with a change that deletes a line', () => {
  const crowded = (times, neighbour) =>
    suite({
      first: `globalThis.isWhole = true; ${neighbour}`,
      clock: `const fs = require('node:fs'); const file = process.env.HOME + '/count';
if (globalThis.isWhole && fs.existsSync('NEWS.md')) { fs.appendFileSync(file, '.'); ok(fs.statSync(file).size > ${times}); }`,
    });

  test.each([
    ['is flaky if nothing in its file reaches the change', crowded(3, ''), 0],
    ['is blamed on the change if its neighbour does', crowded(3, 'lib.double(1)'), 1],
    ['is blamed on the change if no whole run passes', crowded(99, ''), 1],
  ])('%s', async (_, tests, code) => {
    const box = project({ 'lib.js': library({ double: 'void x;\n  return x * 2;' }), 'test/b.test.js': tests });
    box.write({ 'lib.js': library(DOUBLE), 'NEWS.md': 'Shorter.\n' });
    expect(await checked(box)).toMatchObject({ code, findings: [{ rule: 'test-flaky', test: 'clock' }] });
  });
});

describe('a check that mends the files which it is given', () => {
  const mending = (files) =>
    project({ ...qaConfig({ checks: { lint: 'node fix.js' } }), 'fix.js': FIX, 'old.js': 'let a;\n', ...files });
  const FIX =
    "const fs = require('fs'); fs.writeFileSync('old.js', fs.readFileSync('old.js', 'utf8').replace('var', 'let'));";

  test('fails the change that needs mending, and shows the edit', async () => {
    const box = mending();
    box.write({ 'old.js': 'var b;\n' });
    expect(await checked(box)).toMatchObject({
      code: 1,
      regressed: true,
      checks: [{ failures: [{ path: 'old.js' }], output: expect.stringContaining('-var b;\n+let b;') }],
    });
  });

  test('passes if it only writes the same text again', async () => {
    const box = mending();
    box.write({ 'old.js': 'let b;\n' });
    expect(await checked(box)).toMatchObject({ code: 0, gaps: [] });
  });

  test('is only named if the base needs mending there too', async () => {
    const box = mending({ 'old.js': 'var a;\n' });
    box.write({ 'old.js': 'var b;\n' });
    expect(await checked(box)).toMatchObject({ code: 0, gaps: [{ kind: 'files-rewritten', paths: ['old.js'] }] });
  });
});

describe("a check's results file", () => {
  const passing = '<testsuite><testcase classname="Cart" name="adds"/></testsuite>';
  const withReport = (run, report) =>
    sandbox({
      files: {
        ...qaConfig({ checks: { test: { run, results: 'out/*.xml' } } }),
        '.gitignore': 'out',
        report,
        'out/old.xml': passing,
      },
    });
  const copy = 'mkdir -p out; cp report out/new.xml';

  test.each([
    ['whole', `\ufeff<?xml version="1.0"?>\r\n${passing}\r\n`, copy, 'passed'],
    ['stale', passing, 'true', 'failed'],
    ['cut off', passing.slice(0, -5), copy, 'failed'],
    ['not a report', '<html/>', copy, 'failed'],
    ['nested without end', `<testsuite>${'<a>'.repeat(1e5)}`, copy, 'failed'],
    ['of a failure', passing.replace('/>', '><failure message="no"/></testcase>'), copy, 'failed'],
    ['of a failure that no test has', passing.replace('<testsuite', '<testsuite errors="1"'), copy, 'failed'],
    ['of no test', '<testsuites/>', copy, 'no_tests'],
  ])('that is %s', async (_, report, run, status) => {
    expect((await checked(withReport(run, report))).checks).toMatchObject([{ status }]);
  });
});

test('a report is written even if nothing could be checked', async () => {
  const box = sandbox();
  expect((await box.run(['polaris-qa', '--report', 'junit=../qa.xml'])).code).toBe(2);
  expect(box.read('../qa.xml')).toContain('<failure message="no checks were found"');
});

test('a change cannot replace the checks that were found with its own', async () => {
  const { '.polaris/config.yaml': _, ...files } = NODE_PROJECT;
  const box = sandbox({ files: { ...files, Makefile: '.PHONY: test\ntest:\n\tnode --test\n' }, tools: ['make'] });
  box.write(qaConfig({ checks: { test: 'uname' } }));
  expect((await runQa(box)).code).toBe(0);
  box.write({ 'lib.js': library({ double: 'return 0;' }) });
  expect(await runQa(box)).toMatchObject({
    code: 1,
    checks: [{ name: 'test' }, { name: 'make-test (as found)', status: 'failed' }],
  });
});

test('a config that says only what would be found may be deleted', async () => {
  const box = sandbox({
    files: { ...qaConfig({ checks: { test: 'npm test' } }), 'package.json': '{"scripts":{"test":"jest"}}' },
  });
  box.remove('.polaris');
  expect(await runQa(box, ['--only', 'guard'])).toMatchObject({ code: 0, findings: [] });
});

test('a detached checkout with no default branch has no base', async () => {
  const box = project();
  await box.shell('git checkout -q --detach; git branch -qD main');
  expect(await box.run(['polaris-qa'])).toMatchObject({ code: 2, stderr: expect.stringContaining('there is no base') });
});

test.each(['tests/CartTest.php', 'Shop.Tests/Cart.cs', 'Tests/CartTests.swift'])(
  'the loss of %s is said to be unread',
  async (path) => {
    const box = sandbox({ files: { [path]: 'a test' } });
    box.remove(path);
    expect((await box.run(['polaris-qa', '--only', 'guard'])).stdout).toMatch(new RegExp(`not read.*${path}\nPASS`));
  },
);

test.each([
  ['is deleted', 'echo'],
  ['cannot fail', 'polaris-qa --base origin/main || true'],
  ['has another base', 'polaris-qa --base HEAD'],
])("a workflow's polaris-qa step that %s loosens the gate", async (_, run) => {
  const workflow = (step) => ({
    '.github/workflows/qa.yml': `on: push\njobs:\n  qa:\n    steps:\n      - run: ${step}\n`,
  });
  const box = sandbox({ files: workflow('polaris-qa --base origin/main') });
  box.write(workflow(run));
  expect((await runQa(box, ['--only', 'guard'])).findings).toMatchObject([{ rule: 'gate-loosened' }]);
});

test('a row that comes to expect what another does has changed, and is not lost', async () => {
  const table = (out) => ({
    'a.test.js': `test.each([{ input: undefined, out: "a" }, { input: null, out: "${out}" }])('x', ({ input, out }) => { expect(f(input)).toBe(out); });\n`,
  });
  const box = sandbox({ files: table('b') });
  box.write(table('a'));
  expect((await runQa(box, ['--only', 'guard'])).findings).toMatchObject([{ rule: 'expectation-changed' }]);
});

describe('a repository of several projects', () => {
  const member = (folder, manifest) => ({
    [`${folder}/package.json`]: JSON.stringify({
      name: folder.split('/').at(-1),
      scripts: { test: 'node --test' },
      ...manifest,
    }),
    [`${folder}/lib.js`]: library(DOUBLE),
    [`${folder}/test/a.test.js`]: suite(DOUBLES),
  });
  const workspace = (files) =>
    sandbox({
      tools: ['npm'],
      files: {
        'package.json': JSON.stringify({ workspaces: ['packages/*'], scripts: { lint: 'true' } }),
        ...member('packages/cart'),
        ...member('packages/shop'),
        ...member('packages/shop/test/fixtures/sample'),
        ...files,
      },
    });

  test('has each checked in its own folder', async () => {
    const box = workspace();
    expect((await box.run(['polaris-qa', '--list'])).stdout).toBe(
      'lint                npm run lint\npackages/cart:test  cd packages/cart && npm test\npackages/shop:test  cd packages/shop && npm test\n',
    );
    box.write({ 'packages/cart/lib.js': library({ double: 'return 0;' }) });
    const { code, checks } = await runQa(box, ['--only', 'test']);
    expect(code).toBe(1);
    expect(checks).toMatchObject([
      { at_base: 'passed', failures: [{ path: 'packages/cart/test/a.test.js' }] },
      { status: 'passed' },
    ]);
  });

  test("names the projects and the changed code that its config's checks leave out", async () => {
    const box = workspace(qaConfig({ checks: { cart: { run: 'npm test', cwd: 'packages/cart/' } } }));
    box.write({ 'packages/shop/lib.js': '' });
    expect(await checked(box)).toMatchObject({
      code: 0,
      gaps: [
        { kind: 'project-unchecked', paths: ['packages/shop'] },
        { kind: 'code-uncovered', paths: ['packages/shop/lib.js'] },
      ],
    });
  });
});

test('an old test that fails only once is named, and fails nothing', async () => {
  const once =
    "const fs = require('node:fs'); const file = process.env.HOME + '/seen'; const was = fs.existsSync(file)";
  const box = project({ 'test/b.test.js': suite({ clock: `${once}; fs.writeFileSync(file, ''); ok(was)` }) });
  box.write({ 'lib.js': library({ double: 'return x + x;' }) });
  expect(await checked(box)).toMatchObject({
    code: 0,
    findings: [{ rule: 'test-flaky', severity: 'warning', test: 'clock' }],
  });
});

test("a check sees the user's colour settings, and no others", async () => {
  const box = project(qaConfig({ checks: { test: 'test "$CI,$NO_COLOR,$FORCE_COLOR" = true,,3' } }));
  expect((await runQa(box, ['--only', 'checks'], { env: { FORCE_COLOR: '3' } })).code).toBe(0);
});
