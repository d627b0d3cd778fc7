import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addGh } from '../support/forge.ts';
import { DONE, ends, planOf } from '../support/loop.ts';
import { library, NODE_PROJECT, suite } from '../support/node-project.ts';
import { sandbox } from '../support/sandbox.ts';
import { addRealAgent } from './support/agents.ts';
import { scriptedModel, writing } from './support/model.ts';

const PLAN = `# Polaris Plan

## Phase 1: Export [PENDING]
- [ ] Add JSON output to export

## Phase 2: Manual [PENDING]
- [ ] Describe the flag
`;

const exporter = (body) => `import json\n\n\ndef export(rows, as_json=False):\n    return ${body}\n`;
const TESTS = `from export import export\n\n\ndef test_text():\n    assert export(["a", "b"]) == "a\\nb"\n`;
const NEW_TEST = `\n\ndef test_json():\n    assert export(["a"], as_json=True) == '["a"]'\n`;

/** What the model has the agent write. Its first try at the code is wrong, and pytest has to say so. */
function filesFor(prompt) {
  if (prompt.includes('# Your task\n\nDescribe')) return { 'README.md': 'Pass as_json=True for JSON.\n' };
  const mended = prompt.includes('test_json');
  const code = exporter(`${mended ? 'json.dumps' : 'str'}(rows) if as_json else "\\n".join(rows)`);
  return { 'export.py': code, ...(!mended && { 'test_export.py': TESTS + NEW_TEST }) };
}

test('the loop finishes through Qwen Code, whose edits pytest checks', async () => {
  const box = sandbox({
    files: { 'export.py': exporter('"\\n".join(rows)'), 'test_export.py': TESTS, '.gitignore': '.venv\n' },
  });
  execFileSync('python3', ['-m', 'venv', join(box.dir, '.venv')]);
  execFileSync(join(box.dir, '.venv/bin/pip'), ['install', '--quiet', 'pytest'], { stdio: 'pipe' });
  const model = await scriptedModel(box, ({ prompt, results }) => {
    if (prompt.includes('VERDICT:')) return 'I could not break it.\nVERDICT: PASS';
    if (!prompt.includes('# Your task')) return PLAN;
    return writing(filesFor(prompt), results) ?? `Done.\n${DONE}`;
  });
  await addRealAgent(box, 'qwen', model);

  const { code, stdout, stderr } = await box.run([
    'polaris-loop',
    '--policy',
    'auto',
    '--no-exam',
    'Add a JSON mode to export',
  ]);
  console.log(stderr + stdout);
  expect(code).toBe(0);
  expect(stderr).toContain('pytest failed');
  expect(box.git('log', '--reverse', '--format=%s').split('\n')).toEqual([
    'Start',
    'Add JSON output to export',
    'Describe the flag',
    'Approve phase 2',
  ]);
  expect(box.git('status', '--porcelain')).toBe('');
  expect((await box.run(['.venv/bin/python', '-m', 'pytest', '-q'])).stdout).toContain('2 passed');
});

test('polaris-task takes an issue to a proven commit through Qwen Code, in the sandbox', async () => {
  const box = addGh(sandbox({ files: NODE_PROJECT, tools: ['bwrap'] }));
  const files = {
    'triple.js': library({ triple: 'return x * 3;' }),
    'test/b.test.js': suite({ triples: "equal(require('../triple.js').triple(3), 9)" }),
  };
  const model = await scriptedModel(box, ({ results }) => writing(files, results) ?? `COMMIT: Add triple\n${DONE}`);
  await addRealAgent(box, 'qwen', model);
  await ends(box.shell('set -o pipefail; gh issue view 12 | polaris-task --policy sandbox --no-exam | git am'));
  expect(box.git('log', '-1', '--format=%B')).toMatch(/^Add triple\n[^]*Polaris-Evidence: proven/);
});

const HEADER = '"""Helpers."""\n\nfrom __future__ import annotations\n\n';

// POLARIS_TEST_REPOSITORY names a clone of a Python project to try it on, in place of the small one here.
test('of five tasks, one asks a question and four are committed; after the answer, the loop finishes', async () => {
  const names = ['ordinal', 'plural', 'region', 'slug', 'title'];
  const box = sandbox({ git: false });
  const source = process.env.POLARIS_TEST_REPOSITORY;
  if (source) box.git('clone', '--quiet', source, '.');
  else box.git('init', '--quiet');
  box.write({
    'Polaris.md': planOf(names.map((name) => `Add the helper ${name}`)),
    '.git/info/exclude': '.venv\n',
    ...(!source && { 'tests/test_start.py': 'def test_start():\n    assert 1 + 1 == 2\n' }),
  });
  box.commit('Plan');
  execFileSync('python3', ['-m', 'venv', join(box.dir, '.venv')]);
  const wanted = source ? ['ruff', 'mypy', '-e', `${box.dir}[tests]`] : [];
  execFileSync(join(box.dir, '.venv/bin/pip'), ['install', '--quiet', 'pytest', ...wanted], { stdio: 'pipe' });
  const model = await scriptedModel(box, ({ prompt, results }) => {
    const name = /# Your task\n\nAdd the helper (\w+)/.exec(prompt)?.[1];
    if (!name) return 'VERDICT: PASS';
    if (name === 'region' && !prompt.includes('answer: Use EU')) return 'BLOCKED: Which region, EU or US?';
    const files = {
      [`helper_${name}.py`]: `${HEADER}\ndef ${name}(text: str) -> str:\n    """Exclaim."""\n    return text + "!"\n`,
      [`tests/test_helper_${name}.py`]: `${HEADER}from helper_${name} import ${name}\n\n\ndef test_${name}() -> None:\n    assert ${name}("a") == "a!"\n`,
    };
    return writing(files, results) ?? `WHY: Callers need ${name} in one place.\n${DONE}`;
  });
  await addRealAgent(box, 'qwen', model);
  const loop = () => box.run(['polaris-loop', '--policy', 'auto', '--no-exam']);
  const committed = () => box.git('log', '--format=%s', '--grep=^Polaris-Task').split('\n');

  const night = await loop();
  console.log(night.stderr + night.stdout);
  expect(night).toMatchObject({ code: 4, stdout: expect.stringMatching(/EU or US[^]*polaris-plan answer 1-3/) });
  expect(committed()).toHaveLength(4);
  expect((await box.run(['polaris-plan', 'answer', '1-3', 'Use EU'])).code).toBe(0);
  expect((await loop()).code).toBe(0);
  expect(committed()).toHaveLength(5);
  expect(box.git('status', '--porcelain')).toBe('');
});
