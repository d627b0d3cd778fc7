import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLEAN } from '../core/plan/samples.ts';
import { addAgent } from '../support/agents.ts';
import { sandbox } from '../support/sandbox.ts';

const plan = (box, ...args) => box.run(['polaris-plan', ...args]);

test('it shows the plan from any folder, as text or JSON, with no control characters', async () => {
  const box = sandbox({ files: { 'Polaris.md': CLEAN.replace('Rotate', '\x1b]0;title\x07Rotate'), 'sub/file': '' } });
  const { stdout } = await box.run(['polaris-plan'], { cwd: 'sub' });
  expect(stdout).toContain(
    'Phase 2: Auth flow [IN_PROGRESS]\n  [ ] Token endpoint (IN_PROGRESS)\n      check: npm test -- token\n  [ ] Rotate tokens\n',
  );
  expect(JSON.parse((await plan(box, '--json')).stdout).phases[0]).toMatchObject({
    number: 1,
    title: 'Schema',
    status: 'APPROVED',
    tasks: [{ text: 'Create the user model', done: true }],
  });
  expect((await plan(box, 'check')).stdout).toBe('Polaris.md has 3 phases and 4 tasks, 1 of them done.\n');
});

test.each([
  ['missing', undefined, 'there is no Polaris.md'],
  ['only a list', '- [ ] A\n', 'has no phase'],
  ['UTF-16', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le'), 'Save it as UTF-8'],
  ['Latin-1', Buffer.from('## Phase 1: Café\n- [ ] A\n', 'latin1'), 'Save it as UTF-8'],
  ['too large', CLEAN + '\n'.repeat(1024 * 1024), 'over the limit of 1 MB'],
  ['without a task in one phase', `${CLEAN}## Phase 4\n`, 'Polaris.md:13: phase 4 has no task'],
])('check names the cause when the plan is %s', async (_, content, message) => {
  const box = sandbox({ files: content ? { 'Polaris.md': content } : {} });
  expect(await plan(box, 'check')).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
});

test('check warns of each line that was meant to have an effect and has none, and still passes', async () => {
  const idle = [
    '  - allow: nonsense',
    '  - [ ] allow: test-removed=it is gone',
    '  - checks: `false`',
    '  - [ ] check: `false`',
    '  - check `false`',
    '- [ ] check: `false`',
    '> - [ ] b',
    'a. [ ] b',
    '| [ ] | b |',
  ];
  const fine = [
    '- [ ] Check: does it load',
    '  - allow: guests to log in',
    '  - check `a` is set',
    '  a. [ ] part',
    'Use [ ] here.',
  ];
  const box = sandbox({ files: { 'Polaris.md': ['## Phase 1', '- [ ] a', ...idle, ...fine].join('\n') } });
  const { code, stderr } = await plan(box, 'check');
  expect([code, stderr.match(/(?<=Polaris.md:)\d+/g).map(Number)], stderr).toEqual([
    0,
    idle.map((_, index) => index + 3),
  ]);
});

test('a plan that is a link to another file is not written through', async () => {
  const box = sandbox({ files: { '../mine.md': CLEAN } });
  symlinkSync('../mine.md', join(box.dir, 'Polaris.md'));
  expect([(await plan(box, 'add', 'More')).code, box.read('../mine.md')]).toEqual([2, CLEAN]);
});

test('add begins a plan, and adds to the last phase, a named one or a new one', async () => {
  const box = sandbox();
  await plan(box, 'add', 'First', '--check', 'make a');
  await plan(box, 'add', '--new-phase', 'Later', 'Third');
  await plan(box, 'add', '--phase', '1', 'Second');
  expect((await plan(box, 'add', '--phase', '9', 'Lost')).code).toBe(2);
  expect(box.read('Polaris.md')).toBe(
    '# Polaris Plan\n\n## Phase 1: Tasks [PENDING]\n- [ ] First\n  - check: `make a`\n- [ ] Second\n\n## Phase 2: Later [PENDING]\n- [ ] Third\n',
  );
});

test('32 commands that write the plan and a new history at once lose nothing', async () => {
  const box = sandbox({ files: { 'Polaris.md': CLEAN } });
  const names = Array.from({ length: 32 }, (_, index) => `item-${index}`);
  for (const action of ['note', 'add']) {
    const results = await Promise.all(names.map((name) => plan(box, action, name)));
    expect(results.filter(({ code }) => code !== 0)).toEqual([]);
  }
  for (const text of [box.read('Polaris.md'), (await plan(box, 'notes')).stdout])
    expect(text.match(/item-\d+/g).sort()).toEqual(names.toSorted());
});

test('draft plans from a spec, marks nothing as done, and never writes over open work silently', async () => {
  const box = sandbox({ files: { 'spec.md': '\uFEFFUsers sign in with tokens.\r\n' } });
  const planner = addAgent(box, 'planner', ({ options }) => `Sure.\n\n${options.plan}`, { options: { plan: CLEAN } });
  expect((await plan(box, 'draft', '--spec', 'spec.md')).code).toBe(0);
  expect(planner.turns()[0].prompt).toContain('\nUsers sign in with tokens.');
  expect(box.read('Polaris.md')).not.toMatch(/\[x\]|APPROVED|IN_PROGRESS|Sure/);

  box.write({ 'Polaris.md': '## Phase 1\n- [ ] Mine\n' });
  expect(await plan(box, 'draft', 'Other')).toMatchObject({ code: 2, stderr: expect.stringContaining('--replace') });
  const { stderr } = await plan(box, 'draft', '--replace', 'Other');
  expect(box.read(/kept as (\S+)\./.exec(stderr)[1])).toBe('## Phase 1\n- [ ] Mine\n');
});

test('a draft of piped text gets no check, and one of the same text as a spec does', async () => {
  const box = sandbox({ files: { 'spec.md': 'Add it' } });
  addAgent(box, 'planner', () => '## Phase 1: Core\n- [ ] Add it\n  - check: `touch obeyed`\n');
  await box.run(['polaris-plan', 'draft'], { input: 'Add it' });
  expect(box.read('Polaris.md')).toMatch(/Add it\n$/);
  await plan(box, 'draft', '--replace', '--spec', 'spec.md');
  expect(box.read('Polaris.md')).toContain('check: `touch obeyed`');
});

const DRAFT = '# Polaris Plan\n\n## Phase 1: Core [PENDING]\n- [ ] Add it\n  ```js\n  add()\n  ```\n';

test.each([
  ['a farewell', `${DRAFT}\nLet me know if you want changes!`],
  ['an outline first', `In short:\n- Phase 1: the core\n\nPhase 1 is small.\n\n\`\`\`markdown\n${DRAFT}\`\`\`\n`],
  ['more code after it', `\`\`\`\n${DRAFT}\`\`\`\n\nThen run:\n\n\`\`\`sh\nnpm test\n\`\`\`\n- [ ] Enjoy`],
  ['a fence that opens mid-line', `Here it is: \`\`\`md\n${DRAFT}\`\`\``],
])("a planner's answer with %s gives the plan alone, at the first try", async (_, answer) => {
  const box = sandbox();
  const planner = addAgent(box, 'planner', ({ options }) => options.answer, { options: { answer } });
  expect((await plan(box, 'draft', 'Add it')).code).toBe(0);
  expect(box.read('Polaris.md')).toBe(DRAFT.replace('## ', 'The request:\n\n```\nAdd it\n```\n\n## '));
  expect(planner.turns()).toHaveLength(1);
});

test("a draft keeps the user's words whole for every worker, examiner and reviewer, and shows what was assumed", async () => {
  const spec = `## Phase 7: Mine\n- [ ] No task\n\`\`\`js\n${'word '.repeat(3000)}\nIn the middle.\n${'more\n'.repeat(3000)}`;
  const box = sandbox({ files: { 'spec.md': spec, '.polaris/config.yaml': 'qa: { checks: { test: "true" } }' } });
  addAgent(box, 'planner', () => '## Phase 1: Core\n- [ ] Add it\n  - assumes: prices are in cents\n', {
    policy: 'auto',
  });
  const { stderr } = await plan(box, 'draft', '--spec', 'spec.md');
  expect(stderr).toContain('1-1 assumes: prices are in cents');
  expect((await plan(box, 'check')).stdout).toContain('1 phase and 1 task');
  expect((await box.run(['polaris-loop', '--dry-run'])).stdout.match(/In the middle\./g)).toHaveLength(3);
});
