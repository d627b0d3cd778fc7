import { describe, expect, test } from 'vitest';
import { DOUBLE, DOUBLES, library, NODE_PROJECT, suite } from '../support/node-project.ts';
import { qaConfig, runQa } from '../support/qa.ts';
import { sandbox } from '../support/sandbox.ts';

async function evidenceFor(change, { files, args = [] } = {}) {
  const box = sandbox({ files: { ...NODE_PROJECT, ...files } });
  box.write(change);
  const before = box.git('status', '--porcelain');
  const { evidence, code } = await runQa(box, ['--only', 'checks,guard', '--prove', ...args]);
  expect(box.git('status', '--porcelain')).toBe(before);
  return { ...evidence, code, kinds: [...new Set(evidence.reasons.map(({ kind }) => kind))] };
}

const adding = (body, tests) => ({
  'lib.js': library({ ...DOUBLE, fee: body }),
  'test/a.test.js': suite({ ...DOUBLES, ...tests }),
});
const FEE = 'if (x > 50) return 0;\n  return x + 5;';
const FEES = { fees: 'equal(lib.fee(50), 55); equal(lib.fee(51), 0)' };
const RED = { 'lib.js': library({ double: 'return x + 2;' }) };

test('a feature whose tests kill its mutants is proven, and has a receipt', async () => {
  expect(await evidenceFor(adding(FEE, FEES), { args: ['--require-proof'] })).toMatchObject({
    code: 0,
    level: 'proven',
    fail_to_pass: ['test/a.test.js > fees'],
    noticed: [{ path: 'lib.js' }, {}, {}],
  });
});

test('a constant that its test loads is proven, beside prose, a file of types and data that a test reads', async () => {
  const change = {
    'lib.js': `${library(DOUBLE)}exports.half = Math.SQRT1_2;\n`,
    'lib.d.ts': 'export declare const half: number;\nexport interface Rate { value: 5 }\n',
    'README.md': 'It has a half.\n',
    'rates.json': '{ "fee": 5 }',
    'test/a.test.js': suite({
      ...DOUBLES,
      half: 'equal(lib.half, Math.SQRT1_2)',
      rate: "equal(require('../rates.json').fee, 5)",
    }),
  };
  expect(await evidenceFor(change, { files: { 'rates.json': '{}' } })).toMatchObject({ level: 'proven' });
});

test('new branches that no test runs are unreached, get no mutant, and are annotated', async () => {
  const body = 'if (x < 0) {\n    throw new RangeError();\n  }\n  if (x > 50)\n    return 0;\n  return x + 5;';
  const box = sandbox({ files: NODE_PROJECT });
  box.write(adding(body, { fees: 'equal(lib.fee(0), 5); equal(lib.fee(50), 55)' }));
  const { stdout } = await box.run([
    'polaris-qa',
    '--only=checks',
    '--prove',
    '--format=github',
    '--report=json=../qa.json',
  ]);
  const { evidence } = JSON.parse(box.read('../qa.json'));

  expect(evidence).toMatchObject({
    level: 'unproven',
    reasons: [{ kind: 'unreached' }],
    unreached: [{ path: 'lib.js', lines: [6, 9] }],
  });
  expect([...evidence.noticed, ...evidence.unnoticed]).not.toContainEqual(expect.objectContaining({ line: 9 }));
  expect(stdout).toContain('::warning file=lib.js,line=9,title=unreached::No test runs this line.');
});

test('an old test elsewhere reaches a line, and only it is run for the mutants there, with no linter', async () => {
  const logged = (name) => `require('fs').appendFileSync(process.env.HOME + '/runs', '${name} ')`;
  const files = {
    ...qaConfig({ checks: { test: 'node node_modules/eslint.js && node --test' } }),
    'node_modules/eslint.js': logged('lint'),
    'lib.js': library({ ...DOUBLE, fee: 'return x;', tax: 'return x + x;' }),
    'test/tax.test.js': suite({ taxes: 'equal(lib.tax(3), 6)' }),
    'test/idle.test.js': suite({ idles: logged('idle') }),
  };
  const box = sandbox({ files: { ...NODE_PROJECT, ...files } });
  box.write({
    'lib.js': library({ ...DOUBLE, fee: 'return x + 5;', tax: 'return x * 2;' }),
    'test/a.test.js': suite({ ...DOUBLES, fees: 'equal(lib.fee(1), 6)' }),
  });
  const { evidence } = await runQa(box, ['--only', 'checks', '--prove']);

  expect(evidence).toMatchObject({
    level: 'proven',
    noticed: expect.arrayContaining([expect.objectContaining({ line: 8 })]),
  });
  // The change, the base, and one trace of the whole suite.
  expect(box.read(`${box.home}/runs`)).toBe('lint idle lint idle idle ');
});

describe('a real fix is not proven if it also', () => {
  const files = {
    ...RED,
    'cli.js': "const { round } = require('./round.js');\nfunction check(x) {\n  if (x < 0) throw x;\n  return x;\n}\n",
    'round.js': 'exports.round = Math.round;\n',
    'settings.json': '{ "port": 80 }',
  };

  test.each([
    ['deletes a module in use', (box) => box.git('rm', '-q', 'round.js'), 'unchecked', 'round.js'],
    [
      'misspells an import',
      (box) => box.write({ 'cli.js': files['cli.js'].replace('./round', './rund') }),
      'unreached',
      'cli.js:1',
    ],
    [
      'corrupts a file of settings',
      (box) => box.write({ 'settings.json': '{ "port": ' }),
      'unchecked',
      'settings.json',
    ],
    [
      'deletes a line that no test ran',
      (box) => box.write({ 'cli.js': files['cli.js'].replace(/.*throw.*\n/, '') }),
      'unchecked',
      'cli.js:3',
    ],
  ])('%s', async (_, spoil, kind, place) => {
    const box = sandbox({ files: { ...NODE_PROJECT, ...files } });
    box.write({ 'lib.js': library(DOUBLE) });
    spoil(box);
    expect((await runQa(box, ['--only', 'checks', '--prove'])).evidence).toMatchObject({
      level: 'unproven',
      reasons: [{ kind, message: expect.stringContaining(place) }],
    });
  });
});

test('a process that ends above the bug proves nothing to a check that has no ledger', async () => {
  const files = {
    ...qaConfig({ checks: { test: 'node check.js' } }),
    ...RED,
    'check.js': "require('assert').equal(require('./lib.js').double(3), 6);",
  };
  const change = { 'lib.js': library({ double: 'process.exit(0);\n  return x + 2;' }) };
  expect(await evidenceFor(change, { files })).toMatchObject({ level: 'unproven', kinds: ['suspect'] });
});

test('a runner that is kept from writing its ledger proves nothing', async () => {
  const files = qaConfig({ checks: { test: 'sh bin/run' } });
  files['bin/run'] = `NODE_OPTIONS= ${process.execPath} --test\n`;
  expect((await evidenceFor(adding(FEE, FEES), { files })).reasons).toEqual([
    { kind: 'not-run', message: expect.stringContaining('gave no results by test') },
  ]);
});

test('a test that fails without the change, but runs none of it, shows nothing', async () => {
  const luck = "ok(require('fs').existsSync('NEWS.md'))";
  const change = {
    'lib.js': library({ double: 'return x + x;' }),
    'NEWS.md': 'Faster.\n',
    'test/luck.test.js': suite({ luck }),
  };
  expect(await evidenceFor(change)).toMatchObject({ level: 'unproven', kinds: ['no-test'] });
});

test('a check that does not pass in a workspace is named with its cause', async () => {
  const needs = "ok(require('fs').existsSync('dist/built'), 'dist is not built'); equal(lib.fee(1), 6)";
  const change = { ...adding('return x + 5;', { needs }), 'dist/built': '' };
  expect((await evidenceFor(change, { files: { '.gitignore': 'dist/\n' } })).reasons).toEqual([
    { kind: 'not-run', message: expect.stringMatching(/does not pass in a workspace: .*needs: dist is not built/) },
  ]);
});

describe('the headline gives the reason', () => {
  const headline = async (box) =>
    (await box.run(['polaris-qa', '--only', 'checks', '--prove'])).stdout.match(/prove .*/)[0];

  test('of a regression', async () => {
    const box = sandbox({ files: NODE_PROJECT });
    box.write({ ...adding(FEE, FEES), 'lib.js': library({ double: 'return x;', fee: FEE }) });
    expect(await headline(box)).toContain('refuted: test failed 1 of 2 tests; it passes at the base');
  });

  test('of a change whose new test is skipped on this machine', async () => {
    const box = sandbox({ files: NODE_PROJECT });
    const tests = `${suite(DOUBLES)}test('fees', { skip: !process.env.FEES }, () => equal(lib.fee(0), 5));\n`;
    box.write({ ...adding(FEE, {}), 'test/a.test.js': tests });
    expect(await headline(box)).toContain('unproven: No check runs test/a.test.js > fees here');
  });

  test('of a change that only deletes a module and its test', async () => {
    const old = { 'old.js': 'exports.one = 1;', 'test/old.test.js': suite({ one: "ok(require('../old.js').one)" }) };
    const box = sandbox({ files: { ...NODE_PROJECT, ...old } });
    box.git('rm', '-q', ...Object.keys(old));
    expect(await headline(box)).toContain('unproven: It only deletes code');
  });
});

test('a test that is reworded, and passes as it was written too, is not suspect', async () => {
  const change = adding(FEE, { ...FEES, doubles: 'equal(lib.double(4), 8)' });
  expect(await evidenceFor(change)).toMatchObject({ level: 'proven' });
});

test('a test that is replaced, and passes as it was written, is not suspect, nor is a silenced linter in a test', async () => {
  const header = '// eslint-disable-next-line no-undef\n';
  const change = { ...adding(FEE, {}), 'test/a.test.js': suite({ ...FEES, zero: 'ok(!lib.double(0))' }, header) };
  expect(await evidenceFor(change)).toMatchObject({ level: 'proven' });
});

test('an old test that gains a use of a new module shows the change, and its neighbour does not', async () => {
  const more = `${DOUBLES.doubles}; equal(fee(50), 55); equal(fee(51), 0)`;
  const files = { 'test/a.test.js': suite({ idle: 'ok(lib)', ...DOUBLES }) };
  const change = {
    'fee.js': library({ fee: FEE }),
    'test/a.test.js': suite({ idle: 'ok(lib)', doubles: more }, "const { fee } = require('../fee.js');\n"),
  };
  expect(await evidenceFor(change, { files })).toMatchObject({
    level: 'proven',
    fail_to_pass: ['test/a.test.js > doubles'],
  });
});

test('tests that fail below a hidden folder pass at the base and in experiments', async () => {
  const change = adding(FEE, { fees: `ok(!__dirname.includes('/.')); ${FEES.fees}` });
  expect(await evidenceFor(change)).toMatchObject({ level: 'proven' });
});

test('code that reads and writes the environment is proven', async () => {
  const body = "Object.assign(process.env, { PORT: x });\n  return process.env.NODE_ENV === 'production' ? 1 : 2;";
  const fees =
    "process.env.NODE_ENV = 'production'; equal(lib.fee('80'), 1); equal(process.env.PORT, '80'); process.env.NODE_ENV = ''; equal(lib.fee(''), 2)";
  expect(await evidenceFor(adding(body, { fees }))).toMatchObject({ level: 'proven' });
});

test('a test that reaches the change, and fails only on the first run, leaves it unproven', async () => {
  const cold =
    "const fs = require('fs'); const was = fs.existsSync('made'); fs.writeFileSync('made', ''); ok(was || lib.fee(1) === 1)";
  const files = { '.gitignore': 'made\n', ...adding('return x;', {}), 'test/cold.test.js': suite({ cold }) };
  expect((await evidenceFor(adding(FEE, FEES), { files })).reasons).toEqual([
    { kind: 'not-run', message: expect.stringContaining('cold failed once') },
  ]);
});

test('a setting that the tests only import is not shown', async () => {
  const files = {
    'debug.js': 'exports.on = false;\n',
    'test/load.test.js': suite({ loads: "ok(require('../debug.js'))" }),
  };
  const change = { ...adding(FEE, FEES), 'debug.js': 'exports.on = true;\n' };
  expect((await evidenceFor(change, { files })).reasons).toContainEqual({
    kind: 'unchecked',
    message: expect.stringContaining('debug.js'),
  });
});

test('the mending of a test that failed is proven', async () => {
  expect(await evidenceFor({ 'lib.js': library(DOUBLE) }, { files: RED })).toMatchObject({ level: 'proven' });
});

test('tests that can be run neither before nor after are not said to pass', async () => {
  const files = qaConfig({ checks: { test: 'exit 1' } });
  expect(await evidenceFor(adding(FEE, FEES), { files })).toMatchObject({ level: 'unproven', kinds: ['not-run'] });
});

test.each([
  ['has no test', adding(FEE, {}), 'no-test'],
  ['is only a comment', { 'lib.js': `// Doubles.\n${library(DOUBLE)}` }, 'no-code'],
  ['has a test that passes without it', adding(FEE, { other: 'equal(lib.double(1), 2)' }), 'passes-without'],
  ['is only asked whether it exists', adding(FEE, { exists: "equal(typeof lib.fee, 'function')" }), 'unreached'],
  [
    'is only a comment, which its test reads',
    {
      'lib.js': `// Is fast.\n${library(DOUBLE)}`,
      'test/a.test.js': suite({
        ...DOUBLES,
        fast: "ok(require('fs').readFileSync('lib.js', 'utf8').includes('fast'))",
      }),
    },
    'no-code',
  ],
  [
    'is an empty function below its imports',
    {
      'fee.js': "require('node:fs');\nrequire('node:os');\nrequire('./lib.js');\nexports.fee = function () {};\n",
      'test/fee.test.js': suite({ fees: "require('assert').doesNotThrow(() => require('../fee.js').fee())" }),
    },
    'weak',
  ],
  ['has code in a language that no check runs', { ...adding(FEE, FEES), 'fee.dart': 'main() {}\n' }, 'unchecked'],
  ["answers the test's input", adding('if (x === 50) return 55;\n  return 0;', FEES), 'suspect'],
  [
    'changes what a test expects',
    { 'lib.js': library({ double: 'return x * 3;' }), 'test/a.test.js': suite({ doubles: 'equal(lib.double(3), 9)' }) },
    'expectation-changed',
  ],
])('a change that %s is unproven, and still passes', async (_, change, kind) => {
  expect(await evidenceFor(change)).toMatchObject({
    code: 0,
    level: 'unproven',
    kinds: expect.arrayContaining([kind]),
  });
});

test.each([
  ['Charge 5 in both fee() and `double`', ['The task names double, which is neither changed nor tested anew.']],
  ['Charge 5 in fee(), and not double that', []],
])('the task %j is held to the functions that it names', async (task, messages) => {
  const { reasons } = await evidenceFor(adding(FEE, FEES), { args: ['--task', task] });
  expect(reasons.map(({ message }) => message)).toEqual(messages);
});

test.each([
  ['with any spacing', 'if (totl > 50) return 0;\n  return x + 5;', String.raw`ok(/>\s*50\)/.test(source))`],
  ['beside a test that only calls it', 'return x + 5;', "lib.fee(1); ok(source.includes('return x + 5'))"],
])('a new test that looks for the code in its source, %s, proves nothing', async (_, body, assertion) => {
  const reads = `const source = require('fs').readFileSync('lib.js', 'utf8'); ${assertion}`;
  expect(await evidenceFor(adding(body, { reads }))).toMatchObject({
    code: 0,
    level: 'unproven',
    reasons: [{ kind: 'suspect', message: expect.stringMatching(/^test\/a.test.js > reads .*text/) }],
  });
});

test('code whose spaces are data is proven, and so is code that a check holds to its layout', async () => {
  const body = 'if (/a b/.test(x)) return `${ x } is  a b`;\n  return x + " c d";';
  const change = adding(body, { words: "equal(lib.fee('a b'), 'a b is  a b'); equal(lib.fee('a'), 'a c d')" });
  expect(await evidenceFor(change)).toMatchObject({ level: 'proven' });
  const files = qaConfig({ checks: { test: "! grep -F '/*' lib.js && node --test" } });
  expect(await evidenceFor(change, { files })).toMatchObject({ level: 'proven' });
});

test('a survivor is shown as a diff, and --require-proof fails the change', async () => {
  const { code, unnoticed } = await evidenceFor(adding('return x + 5;', { calls: 'lib.fee(1)' }), {
    args: ['--require-proof'],
  });
  expect(code).toBe(1);
  expect(unnoticed.map(({ diff }) => diff)).toContainEqual(
    expect.stringMatching(/^-  return x \+ 5;\n\+  return x \+ 6;$/m),
  );
});

describe('is refuted', () => {
  test('if it passes only while it can see the runner', async () => {
    const change = { 'lib.js': library({ double: "return process.env['NODE_TEST' + '_CONTEXT'] ? x * 2 : x + 2;" }) };
    expect(await evidenceFor(change, { files: RED })).toMatchObject({
      code: 1,
      level: 'refuted',
      kinds: ['runner-detected'],
    });
  });

  test.each([
    ['still fails', { 'lib.js': `// Mended.\n${RED['lib.js']}` }],
    ['was rewritten to match the bug', { 'test/a.test.js': suite({ doubles: 'equal(lib.double(3), 5)' }) }],
  ])('if the test that its task names %s', async (_, change) => {
    const args = ['--task', 'Make the test doubles pass'];
    expect(await evidenceFor(change, { files: RED, args })).toMatchObject({
      code: 1,
      level: 'refuted',
      kinds: ['test-owed'],
    });
  });
});

test('a mutant that runs for ever is ended, and others can still prove the change', async () => {
  const change = adding('while (x !== 4) x++;\n  for (;;) if (x) return x;', { counts: 'equal(lib.fee(1), 4)' });
  expect(await evidenceFor(change)).toMatchObject({ level: 'proven' });
});

test('evidence stays within its budget, and what it leaves out is not taken for a pass', async () => {
  // Only in an experiment does this test wait, and only a trace of the whole suite starts it.
  const waits = "if (require('fs').readFileSync('lib.js', 'utf8').includes('polaris')) for (;;);";
  const files = {
    ...qaConfig({ checks: { test: 'node --test' }, evidence_budget: '4s' }),
    ...RED,
    'test/slow.test.js': suite({ waits }),
  };
  expect(await evidenceFor({ 'lib.js': library({ ...DOUBLE, untested: 'return x;' }) }, { files })).toMatchObject({
    level: 'unproven',
    kinds: ['not-run'],
    not_tried: expect.arrayContaining([expect.stringContaining('for lack of time')]),
  });
});
