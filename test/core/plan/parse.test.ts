import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../../src/core/errors.ts';
import { parsePlan } from '../../../src/core/plan/parse.ts';
import { planData } from '../../../src/core/plan/plan.ts';
import { anyText, CLEAN, SPELLINGS } from './samples.ts';

const read = (source) => planData(parsePlan(source)).phases;

test('the plan of the design is read whole', () => {
  const task = (text, more) => ({ text, done: false, in_progress: false, checks: [], ...more });
  expect(read(CLEAN)).toEqual([
    { number: 1, title: 'Schema', status: 'APPROVED', tasks: [task('Create the user model', { done: true })] },
    {
      number: 2,
      title: 'Auth flow',
      status: 'IN_PROGRESS',
      tasks: [task('Token endpoint', { in_progress: true, checks: ['npm test -- token'] }), task('Rotate tokens')],
    },
    { number: 3, title: 'Dashboard', status: 'PENDING', tasks: [task('Login component')] },
  ]);
});

test.each(Object.entries(SPELLINGS))('%s reads like the clean plan', (_, source) => {
  expect(source).not.toBe(CLEAN);
  expect(read(source)).toEqual(read(CLEAN));
  expect(parsePlan(source).warnings).toEqual([]);
});

test('nested items are details, even with boxes, but boxes under a plain item are tasks', () => {
  const [phase] = parsePlan('## Phase 1\n- [ ] A\n  - [ ] part\n\n    more\n\nBackend:\n- Group\n  - [ ] B\n').phases;
  expect(phase.tasks.map(({ text, details }) => [text, details])).toEqual([
    ['A', ['- [ ] part', '', '  more']],
    ['B', []],
  ]);
});

test('a checklist that never says "Phase" has one for each heading with boxes', () => {
  const phases = read('# Launch\nWhy.\n## Back end\n- [ ] A\n## Notes\n- prose\n## Front end\n- [ ] B\n');
  expect(phases.map(({ number, title }) => [number, title])).toEqual([
    [1, 'Back end'],
    [2, 'Front end'],
  ]);
});

test('what looks like a task but is not read as one gets a warning', () => {
  expect(parsePlan('## Phase 1\n- [ ] A\n- B\n## Backlog\n- [ ] C\n').warnings).toEqual([
    'Polaris.md:3: this item has no [ ], so it is not a task',
    'Polaris.md:5: this is in no phase, so it is not a task',
  ]);
});

test.each([
  ['## Phase 1\n- [-] A', 'Polaris.md:2: [-] is neither open nor done'],
  ['## Phase 1\n- [ ]', 'Polaris.md:2: the task has no text'],
  ['## Phase 1: A [DONE]', 'Polaris.md:1: [DONE] is not a status'],
  ['## Phase 1\n- [ ] A\n## Phase 1\n- [ ] B', 'Polaris.md:3: there is already a phase 1'],
  ['## Phase 1\n```\n- [ ] A', 'Polaris.md:2: this code fence or comment is never closed'],
  ['## Phase 1\n- [ ] A\n  - check: `a` or `b`', 'Polaris.md:3: a check must name one command'],
  ['x'.repeat(10_001), 'Polaris.md:1: the line is over 10,000 characters'],
])('what is ambiguous is refused by line (%#)', (source, message) => {
  expect(() => parsePlan(source)).toThrow(message);
});

test('any text is a plan or an error with a line number', () => {
  fc.assert(
    fc.property(anyText, (source) => {
      try {
        expect(parsePlan(source).source).toBe(source);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        expect(error.message).toMatch(/^Polaris\.md:\d+: /);
      }
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test('prose loses its comments, but what is in a fence stays as it is written', () => {
  const fence = '```\n<!-- keep me -->\n\ta\tb \n\n\n\nc\n```';
  expect(parsePlan(`<!-- gone -->\n${fence}\n## Phase 1: A\n- [ ] B\n`).prose).toBe(fence);
});
