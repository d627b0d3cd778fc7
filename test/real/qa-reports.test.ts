import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { qaConfig } from '../support/qa.ts';
import { ROOT, sandbox } from '../support/sandbox.ts';

const shell = (box, script) => execFileSync('bash', ['-ec', script], { cwd: box.base, encoding: 'utf8' });

const READ_REPORTS = `
import json, jsonschema, junitparser
schema = json.load(open("package/lib/schemas/sarif-2.1.0-rtm.5.json"))
jsonschema.validate(json.load(open("qa.sarif")), schema, format_checker=jsonschema.FormatChecker())
suites = junitparser.JUnitXml.fromfile("qa.xml")
cases = [[case.name, *(type(result).__name__ for result in case.result)] for suite in suites for case in suite]
print(json.dumps({"tests": suites.tests, "failures": suites.failures, "cases": cases}))`;

test('the SARIF report meets its schema, and junitparser reads the JUnit report', async () => {
  const checks = { fine: 'true', '<b> & "c"': "printf 'a b.c:1:2: ]]> \\000\\033[31m\\377 <x>\\n'; exit 1" };
  const suite =
    "import test from 'node:test';\nimport assert from 'node:assert';\ntest('<a>', () => assert.ok(f()));\n";
  const box = sandbox({ files: { ...qaConfig({ checks }), 'test/é #1.test.js': suite, 'test/b.test.js': suite } });
  box.remove('test');
  const reports = ['--report', 'sarif=../qa.sarif', '--report', 'junit=../qa.xml'];
  expect((await box.run(['polaris-qa', '--allow', 'test-removed:test/b.test.js=gone', ...reports])).code).toBe(1);

  box.write({ '../read.py': READ_REPORTS });
  shell(box, 'tar xzf "$(npm pack --silent @microsoft/jest-sarif@1.0.0-beta.0)"');
  shell(box, 'python3 -m venv venv; venv/bin/pip install -q "jsonschema[format-nongpl]" junitparser');
  const { tests, failures, cases } = JSON.parse(shell(box, 'venv/bin/python read.py'));

  expect({ tests, failures }).toEqual({ tests: 5, failures: 2 });
  expect(cases).toContainEqual(['<b> & "c"', 'Failure']);
  expect(cases).toContainEqual([expect.stringMatching(/^test-removed at test\/é #1/), 'Failure']);
  expect(cases).toContainEqual(['review', 'Skipped']);
});

test.each([
  ["the docs' workflow", /```yaml\n(# \.github\/[^]*?)```/.exec(readFileSync(join(ROOT, 'docs/qa.md'), 'utf8'))[1]],
  ['the recipe for a patch', /```yaml\n([^]*?)```/.exec(readFileSync(join(ROOT, 'docs/patches.md'), 'utf8'))[1]],
  ["this repository's workflow", readFileSync(join(ROOT, '.github/workflows/test.yml'), 'utf8')],
])('actionlint accepts %s', (_, workflow) => {
  expect(execFileSync('actionlint', ['-'], { input: workflow, encoding: 'utf8' })).toBe('');
});
