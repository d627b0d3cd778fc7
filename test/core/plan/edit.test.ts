import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../../src/core/errors.ts';
import { withMark } from '../../../src/core/loop/task/records.ts';
import { addPhase, addTasks, checkLine, markPhase, setMarks } from '../../../src/core/plan/edit.ts';
import { parsePlan } from '../../../src/core/plan/parse.ts';
import { allTasks, planData } from '../../../src/core/plan/plan.ts';
import { withLayout, withProposals } from '../../../src/core/plan/reconcile.ts';
import { anyText, CLEAN, SPELLINGS } from './samples.ts';

const finish = (plan) => setMarks(plan, { task: () => 'done', phase: () => 'APPROVED' });
const withoutMarks = (source) =>
  source.replace(/ ?[[(] ?(pending|approved|in[ _]progress) ?[\])]|\[ ?[xX]? ?\] ?/gi, '');
const texts = (plan) => allTasks(plan).map((task) => task.text);

test('ticking changes the marks and no other byte', () => {
  const plan = parsePlan('\uFEFF## phase 1 - Café  \r\n\r\n*   [ ]  Pay $& now \r\n+ [X] Old');
  const begun = withMark(plan, plan.phases[0].tasks[0].key, 'in_progress');
  expect(begun.source).toBe(
    '\uFEFF## phase 1 - Café [IN_PROGRESS]  \r\n\r\n*   [ ]  Pay $& now (IN_PROGRESS) \r\n+ [X] Old',
  );
  expect(finish(begun).source).toBe('\uFEFF## phase 1 - Café [APPROVED]  \r\n\r\n*   [x]  Pay $& now \r\n+ [X] Old');
});

test.each(Object.entries(SPELLINGS))('%s can be finished and added to', (_, source) => {
  const edit = (plan) =>
    addTasks(
      addPhase(addTasks(finish(plan), '2', [{ text: 'More', details: [checkLine('a `b`')] }]), '4', 'Last'),
      '4',
      [{ text: 'End' }],
    );
  expect(withoutMarks(finish(parsePlan(source)).source)).toBe(withoutMarks(source));
  expect(planData(edit(parsePlan(source)))).toEqual(planData(edit(parsePlan(CLEAN))));
});

test('an added task follows the style of the list, and reopens its phase', () => {
  const plan = addTasks(parsePlan('## Phase 1 [APPROVED]\r\n 9. [x] A\r\n    more'), '1', [
    { text: 'B\n## Phase 2', details: [checkLine('`x`')] },
  ]);
  expect(plan.source).toBe(
    '## Phase 1 [IN_PROGRESS]\r\n 9. [x] A\r\n    more\r\n 10. [ ] B ## Phase 2\r\n     - check: `` `x` ``\r\n',
  );
  expect(plan.phases[0].tasks[1].checks).toEqual(['`x`']);
});

test('whatever parses can be finished without gaining or losing a task', () => {
  fc.assert(
    fc.property(anyText, (source) => {
      let plan;
      try {
        plan = parsePlan(source);
      } catch (error) {
        fc.pre(!(error instanceof InputError));
        throw error;
      }
      const done = finish(plan);
      expect(texts(done)).toEqual(texts(plan));
      expect(
        done.phases.every(({ status, tasks }) => status === 'APPROVED' && tasks.every((task) => task.mark === 'done')),
      ).toBe(true);
    }),
    { seed: 1, numRuns: 3000 },
  );
});

const trusted = parsePlan(CLEAN);

test.each([
  ['ticks and approvals', finish(trusted).source],
  ['a reopened phase', markPhase(trusted, '1', 'PENDING').source],
  ['a removed task', CLEAN.replace('- [ ] Rotate tokens\n', '')],
  ['a reworded task', CLEAN.replace('Rotate tokens', 'Think about tokens')],
  ['a changed check', CLEAN.replace('npm test -- token', 'true')],
  ['a skip', CLEAN.replace('Rotate tokens', 'Rotate tokens (SKIPPED)')],
  ['an allowance', CLEAN.replace('Rotate tokens\n', 'Rotate tokens\n  - allow: test-removed=it is mine\n')],
  ['an answer', CLEAN.replace('Rotate tokens\n', 'Rotate tokens\n  - answer: yes\n')],
  ['a broken file', `${CLEAN}\`\`\``],
  ['emptied file', ''],
  ['prose', `Read me.\n${CLEAN}`],
  ['ticked new task', `${CLEAN}- [x] Logout\n`],
])("a worker's %s is dropped", (_, source) => {
  expect(withProposals(trusted, CLEAN, source).source).toBe(CLEAN);
});

test('a proposed task is taken beside tampering elsewhere, without its check', () => {
  const source = `${CLEAN.replace('- [ ] Rotate tokens\n', '')}\n## Phase 4: Docs\n- [ ] Write them\n  - check: \`true\`\n`;
  const plan = withProposals(trusted, CLEAN, source);
  expect([texts(plan), allTasks(plan).at(-1).checks]).toEqual([[...texts(trusted), 'Write them'], []]);
});

test("a formatter's layout is taken, unless it changes what is asked for", () => {
  const starred = CLEAN.replaceAll(/^- /gm, '* ');
  expect(withLayout(trusted, starred).source).toBe(starred);
  expect(withLayout(trusted, starred.replace('npm test -- token', 'true')).source).toBe(CLEAN);
});
