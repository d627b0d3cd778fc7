import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { DOUBLE, DOUBLES, library, NODE_PROJECT, suite } from '../support/node-project.ts';
import { qaConfig, runQa } from '../support/qa.ts';
import { sandbox, until } from '../support/sandbox.ts';

const { '.polaris/config.yaml': _, ...BARE } = NODE_PROJECT;
const withCheck = (test, files) => sandbox({ files: { ...BARE, ...qaConfig({ checks: { test } }), ...files } });
const withScripts = (scripts) =>
  sandbox({ files: { ...BARE, 'package.json': JSON.stringify({ scripts }) }, tools: ['npm'] });
const checked = (box, ...args) => runQa(box, ['--only', 'checks,guard', ...args]);

const FIXED = { 'lib.js': library({ double: 'return x + x;' }) };
const BROKEN = { 'lib.js': library({ double: 'return x;' }) };

describe('with no config', () => {
  test('a linter that is not installed is a gap', async () => {
    const box = withScripts({ lint: 'no-such-linter .', test: 'node --test' });
    box.write(FIXED);
    expect(await checked(box)).toMatchObject({
      verdict: 'PASS',
      gaps: [{ kind: 'check-not-run', message: expect.stringContaining('no-such-linter') }],
    });
  });

  test('tests that cannot be started are no pass, and no fault of the change', async () => {
    const box = withScripts({ test: 'no-such-runner' });
    box.write(FIXED);
    expect(await checked(box, '--prove')).toMatchObject({
      verdict: 'FAIL',
      regressed: false,
      evidence: { level: 'unproven' },
    });
  });

  test('a script that replaces NODE_OPTIONS still gives a ledger', async () => {
    const box = withScripts({ test: 'NODE_OPTIONS=--no-warnings node --test' });
    box.write({ 'lib.js': library({ double: 'process.exit(0);' }) });
    expect(await checked(box)).toMatchObject({
      regressed: true,
      checks: [{ incomplete: [expect.stringContaining('exited')] }],
    });
  });
});

test("a check's folder that does not exist is named", async () => {
  const { stdout } = await withCheck({ run: 'true', cwd: 'services/api' }).run(['polaris-qa']);
  expect(stdout).toContain('has no folder services/api');
});

test('a test that is renamed and rewritten is a warning', async () => {
  const box = withCheck('node --test');
  box.write({ 'test/a.test.js': suite({ 'has a name': "ok(Object.keys(lib).includes('double'))" }) });
  expect(await checked(box)).toMatchObject({ code: 0, findings: [{ rule: 'test-removed', severity: 'warning' }] });
});

test('a test is known by its source, through a build and a random title', async () => {
  const random = `test(\`keeps \${Math.random()}\`, () => equal(lib.double(1), 3));\n`;
  const box = sandbox({
    files: {
      ...qaConfig({ checks: { test: 'mkdir -p out; cp test/a.test.ts out/a.test.js; node --test out/a.test.js' } }),
      '.gitignore': 'out\n',
      'lib.js': library(DOUBLE),
      'test/a.test.ts': suite(DOUBLES, random),
    },
  });
  box.write(FIXED);
  expect(await checked(box)).toMatchObject({
    regressed: false,
    checks: [{ tests: [{ file: 'test/a.test.ts' }, { file: 'test/a.test.ts' }] }],
  });
});

describe('a result that was saved for the base', () => {
  const service = (state) => ({ '../home/service': state });
  const IS_UP = "equal(require('node:fs').readFileSync(process.env.HOME + '/service', 'utf8'), 'up')";

  async function savedWhile(state) {
    const box = withCheck('node --test', { 'test/a.test.js': suite({ doubles: `${IS_UP}; ${DOUBLES.doubles}` }) });
    box.write(service(state));
    await checked(box);
    return box;
  }

  test('excuses no failure once the service is up again', async () => {
    const box = await savedWhile('down');
    box.write({ ...service('up'), ...BROKEN });
    expect(await checked(box)).toMatchObject({ regressed: true, checks: [{ at_base: 'passed' }], gaps: [] });
  });

  test('blames no change once the service is down', async () => {
    const box = await savedWhile('up');
    box.write({ ...service('down'), 'README.md': 'New.\n' });
    expect(await checked(box)).toMatchObject({ regressed: false });
  });
});

test.each([
  ['a linter', 'echo "lib.js:1:1: unused"; false && node --test'],
  ['another run of tests', 'node --test test/old.test.js && node --test test/a.test.js'],
])('tests behind an old failure of %s are not seen', async (_, command) => {
  const box = withCheck(command, { 'test/old.test.js': suite({ old: 'ok(false)' }) });
  box.write(BROKEN);
  expect(await checked(box)).toMatchObject({
    verdict: 'FAIL',
    gaps: [{ kind: 'tests-unknown', message: expect.stringContaining('may not have run') }],
  });
});

test('with no room to run the base, a change is not passed', async () => {
  const skips = "test('maybe', { skip: Boolean(lib.off) }, () => {});\n";
  const box = withCheck('node --test', { 'test/a.test.js': suite(DOUBLES, skips), 'large.bin': 'x'.repeat(3e6) });
  box.write({ 'lib.js': `${library(DOUBLE)}exports.off = true;\n` });
  const { stdout } = await box.shell('trap "" XFSZ; ulimit -f 2000; exec polaris-qa --only checks --json');
  expect(JSON.parse(stdout)).toMatchObject({ verdict: 'PARTIAL', gaps: [{ kind: 'base-not-run' }] });
});

test('Ctrl-C tells what a check had found so far', async () => {
  const box = withCheck('node --test; touch ../tested; sleep 600', { 'test/b.test.js': suite({ wrong: 'ok(false)' }) });
  const qa = box.start(['polaris-qa']);
  await until(() => box.exists('../tested'));
  qa.kill('SIGINT');
  expect((await qa.done).stderr).toMatch(/stopped after 2 tests, of which 1 failed\n.*test\/b.test.js > wrong/);
});

test('polaris-init does not write down a guessed linter that is not installed', async () => {
  const box = sandbox({ files: { 'ruff.toml': '', 'pyproject.toml': '', 'test_a.py': '' } });
  await box.run(['polaris-init']);
  expect(parse(box.read('.polaris/config.yaml')).qa.checks).toEqual({ pytest: expect.stringContaining('pytest') });
});
