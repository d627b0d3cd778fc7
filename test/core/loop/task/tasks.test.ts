import { expect, test } from 'vitest';
import { stuckAgents } from '../../../../src/core/loop/task/progress.ts';
import { Tasks } from '../../../../src/core/loop/task/tasks.ts';
import { parsePlan } from '../../../../src/core/plan/parse.ts';

const AT = { commit: 'c1', tree: 't1' };
const CLAIM = { agent: 'worker', task_type: 'feature', turn: 1 };
const PASS = { tree: 't2', claim: CLAIM, commit: 'c2' };

function begun() {
  let records = { plan: parsePlan('## Phase 1: One\n- [ ] Create a\n'), tasks: [], phases: [] };
  const tasks = new Tasks({ read: () => records, edit: (change) => (records = change(records)) });
  const [{ key }] = tasks.plan.phases[0].tasks;
  tasks.start(key, AT);
  return { tasks, key, phases: () => records.phases, status: () => tasks.record(key).state.status };
}

function passed() {
  const all = begun();
  all.tasks.claim(all.key, CLAIM);
  all.tasks.pass(all.key, PASS);
  return all;
}

test('starting a task marks it and its phase, and fixes the base of both', () => {
  const { tasks, key, phases } = begun();
  expect(tasks.plan.source).toBe('## Phase 1: One [IN_PROGRESS]\n- [ ] Create a (IN_PROGRESS)\n');
  expect(tasks.record(key).work).toMatchObject({ base: 't1', tree: 't1' });
  expect(phases()).toMatchObject([{ label: '1', base: 't1' }]);
});

test('finishing a task ticks it, credits its author and forgets its work', () => {
  const { tasks, key, phases } = passed();
  tasks.finish(key, { commit: 'c2' });
  expect(tasks.task(key).mark).toBe('done');
  expect(tasks.record(key)).toMatchObject({ work: undefined, pass: undefined });
  expect(phases()[0].authors).toEqual(['worker']);
});

test('a setback takes back the claim and the pass', () => {
  const { tasks, key, status } = passed();
  tasks.setBack(key, { reason: 'it conflicts', feedback: 'Mend it' });
  expect(status()).toBe('working');
  expect(tasks.record(key).pass).toBeUndefined();
});

test('a task whose commit has waited is claimed again when it is next started', () => {
  const { tasks, key, status } = passed();
  tasks.block(key, 'in_the_way', 'your file');
  tasks.unblock(key);
  tasks.start(key, AT);
  expect(status()).toBe('claimed');
});

test('a commit that has waited is forgotten when the work is rebased', () => {
  const { tasks, key } = passed();
  tasks.noteWork(key, { commit: 'c3', base: 't3', tree: 't4', conflicts: [] });
  expect(tasks.record(key).pass).toMatchObject({ tree: 't2', commit: undefined });
});

test('a question is opened only by its answer, which goes into the plan', () => {
  const { tasks, key, status } = begun();
  tasks.block(key, 'question', 'Which?');
  tasks.unblock(key);
  expect(status()).toBe('blocked');
  tasks.answer(key, 'Blue');
  expect(tasks.task(key)).toMatchObject({ mark: 'open', details: ['- question: Which?', '- answer: Blue'] });
});

test('an agent is stuck after two fruitless turns in a row', () => {
  const { tasks, key } = begun();
  const stuckAfterSetback = () => {
    tasks.setBack(key, { reason: 'it failed', feedback: 'Mend it', by: CLAIM });
    return stuckAgents(tasks.record(key).progress);
  };
  expect(stuckAfterSetback()).toEqual([]);
  expect(stuckAfterSetback()).toEqual(['worker']);
});

test("a race gives the task its winner's work, and all that was spent", () => {
  const { tasks, key } = begun();
  const [winner, loser] = ['one', 'two'].map((agent) => tasks.enter(key, agent));
  for (const each of [winner, loser]) tasks.noteSpending(each, { turns: 1, tokens: 5, cost_usd: 0, unpriced_calls: 0 });
  tasks.pass(winner, PASS);
  tasks.settleRace(key, winner, 'one won');
  expect(tasks.record(key)).toMatchObject({ pass: PASS, race: 'one won', spent: { turns: 2, tokens: 10 } });
});
