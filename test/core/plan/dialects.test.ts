// Plans as other tools, and the people who use them, write them.
import { expect, test } from 'vitest';
import { setMarks } from '../../../src/core/plan/edit.ts';
import { parsePlan } from '../../../src/core/plan/parse.ts';
import { allTasks } from '../../../src/core/plan/plan.ts';
import { sandbox } from '../../support/sandbox.ts';

const tasksIn = (source) => allTasks(parsePlan(source)).map(({ id, text }) => `${id} ${text}`);

test('headings such as T001 are the tasks, and the options under them are not', () => {
  const source = '## Phase 1: Setup\n\n### T001 Choose a store\n1. SQLite\n2. Files\n\n### T002 Add the model\n';
  expect(tasksIn(source)).toEqual(['1-1 T001 Choose a store', '1-2 T002 Add the model']);
  expect(allTasks(parsePlan(source))[0].details).toEqual(['1. SQLite', '2. Files']);
});

test.each([
  ['- [ ]* 1.1 Add tests', 'this optional task'],
  ['- [x] 1 Model\n  - [ ] 1.1 Fields', 'this open box is under a ticked task'],
  ['- [ ] 1 Model\n  - [x] 1.1 Fields', 'every box under this task is ticked'],
  ['- [ ] Drop v1\n  - allow: test-remove=it is gone', 'this allows nothing'],
])('%j gets a warning', (tasks, warning) => {
  expect(parsePlan(`## Phase 1\n${tasks}\n`).warnings).toEqual([expect.stringContaining(warning)]);
});

test('3a, 3.1 and 3.10 are phases of their own', () => {
  const source = ['3a', '3.1', '3.10'].map((label) => `## Phase ${label}: Part\n- [ ] Work\n`).join('');
  expect(tasksIn(source)).toEqual(['3a-1 Work', '3.1-1 Work', '3.10-1 Work']);
});

test.each([
  { 'prd.json': '{"userStories": []}' },
  { '.taskmaster/tasks/tasks.json': '{"tasks": []}' },
  { 'Polaris.md': '{"userStories": []}' },
])('for %j, the message names the command that converts it', async (files) => {
  const box = sandbox({ files });
  for (const command of ['polaris-plan', 'polaris-loop'])
    expect(await box.run([command])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('polaris-plan draft --spec'),
    });
});

const STEPS = '- [ ] Write the test\n- [ ] Run the test\n- [ ] Commit\n';
const SECTIONS = `### Task 1: Model\n**Files:**\n- Create: a.js\n\n${STEPS}\n### Task 2: Routes\n#### Steps\n${STEPS}`;

test.each([
  ['a title', '# Shop\n\n'],
  ['a phase', '# Shop\n## Phase 1: Shop\n'],
  ['a title and an overview', '# Shop\n### Overview\nWhy.\n'],
])('under %s, a section named Task is one task, and its boxes are its steps', (_, top) => {
  expect(tasksIn(top + SECTIONS)).toEqual(['1-1 Task 1: Model', '1-2 Task 2: Routes']);
  expect(allTasks(parsePlan(top + SECTIONS))[0].details).toContain('- [ ] Commit');
  expect(parsePlan(top + SECTIONS).warnings).toEqual([]);
});

test.each(['in_progress', 'blocked', 'skipped', 'done'])('a section can be marked %s', (mark) => {
  const plan = setMarks(parsePlan(`# Shop\n${SECTIONS}`), {
    task: ({ id }) => (id === '1-1' ? mark : undefined),
    phase: () => 'IN_PROGRESS',
  });
  expect(allTasks(plan)).toMatchObject([
    { id: '1-1', text: 'Task 1: Model', mark },
    { id: '1-2', text: 'Task 2: Routes', mark: 'open' },
  ]);
  expect(plan.warnings).toEqual([]);
});

test('a section whose steps are all ticked is done', () => {
  const { phases } = parsePlan('# Shop\n## Task 1\n- [x] A\n- [x] B\n## Task 2\n- [x] A\n- [ ] B\n');
  expect(phases[0].tasks.map(({ mark }) => mark)).toEqual(['done', 'open']);
});

test('boxes and sections in one phase are tasks in their order', () => {
  const source = `## Phase 1\n- [ ] First\n### Task 2\n${STEPS}### Last\n- [ ] Third\n`;
  expect(tasksIn(source)).toEqual(['1-1 First', '1-2 Task 2', '1-3 Third']);
});

test.each([
  ['have no heading above them', `### Task 1\n${STEPS}### Task 2\n${STEPS}`],
  ['have a status', `# Shop\n### Task 1 [IN_PROGRESS]\n${STEPS}### Task 2\n${STEPS}`],
])('sections that %s are phases, with a warning that names the converter', (_, source) => {
  const { phases, warnings } = parsePlan(source);
  expect(phases).toHaveLength(2);
  expect(warnings[0]).toContain('polaris-plan draft --spec');
});

const around = (fenced) => `## Phase 1\n### Task 13: Docs\n${fenced}\n### Task 14: Ship\n`;

test.each([
  '```markdown\n```sh\nmake\n```\n## Usage\n```',
  '```markdown\n```sh\nmake\n```\n## Usage\n- [ ] Try it\n```js\nrun()\n```\n```',
  '````markdown\n```sh\n## Usage\n````',
])('a fence in a fence hides what its author meant it to (%#)', (fenced) => {
  expect(tasksIn(around(fenced))).toEqual(['1-1 Task 13: Docs', '1-2 Task 14: Ship']);
  expect(parsePlan(around(fenced)).warnings).toEqual([]);
});

test.each([
  ['```markdown\n```\n## Usage\n```\n```', 'Polaris.md:8: this is in no phase'],
  ['```js\nrun()\n### Task 15\n```js\nstop()\n```', 'Polaris.md:6: this fence opens inside another'],
])('a task that fences cut off gets a warning (%#)', (fenced, warning) => {
  expect(parsePlan(around(fenced)).warnings).toEqual([expect.stringContaining(warning)]);
});

test.each([
  ['after', '## Phase 1: Setup\n- [ ] A\n## Log\n### Phase 1: Setup\nIt went well.\n'],
  ['before', '## Overview\n### Phase 1: Setup\nIt went well.\n## Phase 1: Setup\n- [ ] A\n'],
  ['after a plain list', '## Phase 1: Setup\n- A\n## Phase 01: Setup [APPROVED]\nIt went well.\n'],
])("a note that repeats a phase's heading is prose (%s)", (_, source) => {
  expect(tasksIn(source)).toEqual(['1-1 A']);
  expect(parsePlan(source)).toMatchObject({ prose: expect.stringContaining('It went well.'), warnings: [] });
});

test('a list in such a note gets a warning, since its number may be a slip', () => {
  const { warnings } = parsePlan('## Phase 1\n- [ ] A\n## Phase 1\n- B\n');
  expect(warnings).toEqual([expect.stringContaining('Polaris.md:4: this list is read as a note')]);
});

test.each(['Task 2a: Routes', '🔧 Task 2: Routes', 'TASK-002: Routes', 'Task #2: Routes'])(
  'the heading %j is one task, whose boxes are its steps',
  (heading) => {
    expect(tasksIn(`## Phase 1\n### Task 1\n${STEPS}### ${heading}\n${STEPS}`)).toEqual([
      '1-1 Task 1',
      `1-2 ${heading}`,
    ]);
  },
);

test('a bold line that names a task is warned of, since the boxes under it are read as tasks', () => {
  expect(parsePlan(`## Phase 1\n**Task 1: Model**\n${STEPS}`).warnings).toEqual([
    expect.stringContaining(':2: this is no heading'),
  ]);
});
