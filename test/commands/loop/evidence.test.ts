import { expect, test } from 'vitest';
import { loopBox, planOf } from '../../support/loop.ts';
import { DOUBLE, DOUBLES, library, NODE_PROJECT, suite } from '../../support/node-project.ts';
import { qaConfig } from '../../support/qa.ts';

const CODE = { 'lib.js': library({ ...DOUBLE, fee: 'return x + 5;' }) };
const TEST = { 'test/fee.test.js': suite({ fees: 'equal(lib.fee(1), 6)' }) };

/** Each turn writes its `files`, removes `gone`, and says `line`. */
function scripted(tasks, turns, more) {
  return loopBox({
    plan: planOf(tasks),
    reviewsTasks: true,
    ...more,
    files: { ...NODE_PROJECT, ...more?.files },
    options: { turns, review: more?.review },
    worker: ({ options, count, write, shell, DONE }) => {
      const { files = {}, gone, line = '' } = options.turns[count() - 1] ?? {};
      for (const [path, text] of Object.entries(files)) write(path, text);
      if (gone) shell(`rm ${gone}`);
      return `${line}\n${DONE}`;
    },
  });
}

const levels = (box) =>
  box.git('log', '--reverse', '--format=%(trailers:key=Polaris-Evidence,valueonly)').split('\n').filter(Boolean);
const taskReviews = (box) => box.reviewer.turns().filter(({ prompt }) => prompt.includes('did not prove'));

test('a proven task needs no reviewer, and its receipt is shown', async () => {
  const box = scripted(['Add a fee'], [{ files: { ...CODE, ...TEST } }]);
  expect(JSON.parse((await box.loop('--json')).stdout)).toMatchObject({ finished: true, proven: 1, reviewed: 0 });
  expect([levels(box), taskReviews(box)]).toEqual([['proven'], []]);
  await box.run(['polaris-status', '--html', '../page.html']);
  const shown = [await box.run(['polaris-status']), await box.run(['polaris-status', '--markdown'])].map(
    ({ stdout }) => stdout,
  );
  for (const text of [...shown, box.read('../page.html')]) expect(text).toMatch(/Failed before, passes now: test\/fee/);
});

test("a function that the task names is not dealt with by the task's line in the plan, or by the docs", async () => {
  const docs = { 'README.md': 'Both fee and double add 5.\n' };
  const box = scripted(['Add 5 in fee() and double()'], [{ files: { ...CODE, ...TEST, ...docs } }]);
  await box.loop();
  expect(taskReviews(box)).toMatchObject([{ prompt: expect.stringContaining('The task names double') }]);
});

test('a worker is asked once for the test that it lacks, at no cost in iterations', async () => {
  const box = scripted(['Add a fee'], [{ files: CODE }, { files: TEST }]);
  expect((await box.loop('--max-iterations', '1')).code).toBe(0);
  expect(box.worker.turns()[1].prompt).toContain('no test fails without this change');
  expect(levels(box)).toEqual(['proven']);
});

test('a worker is told once of the lines that no test runs', async () => {
  const branching = { 'lib.js': library({ ...DOUBLE, fee: 'if (!x)\n    return x;\n  return x + 5;' }) };
  const box = scripted(['Add a fee'], [{ files: { ...branching, ...TEST } }]);
  await box.loop();
  expect(box.worker.turns()).toMatchObject([{}, { prompt: expect.stringContaining('these changed lines: lib.js:6') }]);
  expect(levels(box)).toEqual(['reviewed']);
});

test.each([
  ['Add a fee', 2],
  ['Refactor the library', 1],
])('without a test, "%s" goes to a reviewer after %i turns', async (task, turns) => {
  const box = scripted([task], [{ files: CODE }]);
  expect((await box.loop()).code).toBe(0);
  expect([box.worker.turns().length, levels(box)]).toEqual([turns, ['reviewed']]);
  expect(taskReviews(box)).toMatchObject([{ prompt: expect.stringContaining('No test fails without this change') }]);
});

test('--require-proof commits nothing on a reviewer’s word', async () => {
  const box = scripted(['Add a fee'], [{ files: CODE }]);
  expect([(await box.loop('--require-proof')).code, levels(box)]).toEqual([4, []]);
});

test('a task that names a failing test is not done by a comment', async () => {
  const red = library({ double: 'return x + 2;' });
  const box = scripted(['Make the test doubles pass'], [{ files: { 'lib.js': `// Doubles.\n${red}` } }], {
    files: { 'lib.js': red },
  });
  expect([(await box.loop()).code, levels(box)]).toEqual([4, []]);
});

test('the reviewer is told of a test that one turn wrote and the next gave up', async () => {
  const showsBug = { 'test/bug.test.js': suite({ 'is free when empty': 'equal(lib.fee(0), 0)' }) };
  const box = scripted(['Add a fee'], [{ files: { ...CODE, ...TEST, ...showsBug } }, { gone: 'test/bug.test.js' }]);
  await box.loop();
  expect(taskReviews(box)).toMatchObject([{ prompt: expect.stringMatching(/given up.*is free when empty/) }]);
});

test('a test that was written to fail first must pass as it was written', async () => {
  const eased = {
    'test/fee.test.js': suite({ fees: 'equal(lib.fee(1), 1)' }),
    'lib.js': library({ ...DOUBLE, fee: 'return x;' }),
  };
  const box = scripted(
    ['Write the test', 'Add a fee'],
    [{ files: TEST, line: 'FAILING_FIRST: there is no fee yet' }, { files: eased }, { files: { ...CODE, ...TEST } }],
  );
  expect((await box.loop()).code).toBe(0);
  expect(box.worker.turns()[2].prompt).toContain('must pass as it was written');
  expect(levels(box)).toEqual(['reviewed', 'proven']);
});

test('a phase whose tests were written to fail is approved, and the next makes them pass', async () => {
  const turns = [{ files: TEST, line: 'FAILING_FIRST: there is no fee yet' }, { files: CODE }];
  const box = scripted([], turns, { plan: planOf(['Write the test'], ['Add a fee']) });
  const { code, stderr } = await box.loop();
  expect([code, box.worker.turns().length], stderr).toEqual([0, 2]);
});

test("a reviewer's failing test is owed by the fix, and committed with it", async () => {
  const left = suite({ free: 'equal(lib.fee(0), 0)' });
  const fix = { 'lib.js': library({ ...DOUBLE, fee: 'return x && x + 5;' }) };
  const box = scripted(
    ['Add a fee'],
    [{ files: { ...CODE, ...TEST } }, { files: { 'README.md': 'Mended.' } }, { files: fix }],
    {
      review: `FINDING: lib.js:5: nothing costs 5\nTEST: test/free.test.js\n\`\`\`js\n${left}\`\`\`\nVERDICT: FAIL`,
      reviewer: ({ count, options }) => (count() === 1 ? options.review : 'VERDICT: PASS'),
    },
  );
  expect((await box.loop()).code).toBe(0);
  expect(box.worker.turns().slice(1)).toMatchObject([
    { prompt: expect.stringContaining('equal(lib.fee(0), 0)') },
    { prompt: expect.stringContaining('- test/free.test.js > free: ') },
  ]);
  expect(box.read('test/free.test.js')).toBe(left);
  expect((await box.run(['polaris-status'])).stdout).toMatch(/Add a fee[^]*fixed later by 1-2/);
});

test("a task's own check proves it only if it failed before", async () => {
  const tasks = ['Write the note\n  - check: `grep -q new note`', 'Write another\n  - check: `true`'];
  const box = scripted(tasks, [{ files: { note: 'new' } }, { files: { other: 'new' } }]);
  expect([(await box.loop()).code, levels(box)]).toEqual([0, ['proven', 'reviewed']]);
});

test("a task runs the checks that are due, and its phase's approval runs them all", async () => {
  const check = (name) => ({ run: `echo ${name} >> "$HOME/runs"`, paths: [`${name}/**`] });
  const files = { ...qaConfig({ checks: { web: check('web'), api: check('api') } }), 'test/a.test.js': suite(DOUBLES) };
  const box = scripted(['Write a page'], [{ files: { 'web/page.html': 'page' } }], { files });
  expect((await box.loop()).code).toBe(0);
  expect(box.read(`${box.home}/runs`)).toBe('web\napi\nweb\nweb\napi\n');
});
