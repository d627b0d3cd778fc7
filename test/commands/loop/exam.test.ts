import { expect, test } from 'vitest';
import { addAgent } from '../../support/agents.ts';
import { ends, loopBox, planOf, working } from '../../support/loop.ts';
import { connect } from '../../support/mcp.ts';
import { DOUBLE, library, NODE_PROJECT, suite } from '../../support/node-project.ts';
import { qaConfig, runQa } from '../../support/qa.ts';
import { jsonLines, until } from '../../support/sandbox.ts';

const TASK = 'Add a fee of 5, and none for an empty cart';
const OWN_TEST = { 'test/fee.test.js': suite({ 'costs five more': 'equal(lib.fee(1), 6)' }) };
const HALF = { 'lib.js': library({ ...DOUBLE, fee: 'return x + 5;' }), ...OWN_TEST };
const WHOLE = { 'lib.js': library({ ...DOUBLE, fee: 'return x && x + 5;' }) };

const FILE = 'test/exam-fee.test.js';
const TESTS = { adds: 'equal(lib.fee(10), 15)', empty: 'equal(lib.fee(0), 0)' };
const examOf = (tests, source = suite(tests)) =>
  [
    ...Object.keys(tests).map((name) => `REQUIREMENT: It is right when ${name}\nTEST: ${FILE} > ${name}`),
    `FILE: ${FILE}\n\`\`\`js\n${source}\`\`\``,
  ].join('\n');

/** Each turn of the worker writes its files. Each of the examiner's and of the hearings gives the next of its answers. */
function examined({ turns, exams = [examOf(TESTS)], hearings = ['VERDICT: FAIL'], ...more }) {
  return loopBox({
    plan: planOf([TASK]),
    files: NODE_PROJECT,
    options: { turns, exams, hearings },
    worker: ({ options, count, write, DONE }) => {
      for (const [path, text] of Object.entries(options.turns[count() - 1] ?? {})) write(path, text);
      return DONE;
    },
    examiner: ({ options, count }) => options.exams[count() - 1] ?? 'I found no fault.',
    reviewer: ({ prompt, options, count }) =>
      (prompt.includes('An examiner wrote tests') && options.hearings[count('heard') - 1]) || 'VERDICT: PASS',
    ...more,
  });
}

const resultOf = async (box, ...args) => JSON.parse((await ends(box.loop('--json', ...args))).stdout).results[0];
const statuses = ({ evidence }) => evidence.requirements.map(({ status }) => status);

test('half a task goes back with the upheld test, which is kept, and the rest of the exam stays hidden', async () => {
  const box = examined({
    turns: [HALF, { ...WHOLE, [FILE]: suite({ empty: 'ok(true)' }) }],
    exams: [`${examOf({ ...TESTS, rounds: 'equal(lib.fee(0.5), 6)' })}\nBEYOND: double takes strings`],
    hearings: ['DISMISS: 2, since nothing asks for rounding\nVERDICT: FAIL'],
  });
  const result = await resultOf(box);

  const [blind, sighted] = box.examiner.turns();
  expect(blind.prompt).toContain('exports.fee = function (x)');
  expect(blind.prompt).not.toMatch(/x \+ 5|costs five more/);
  expect(sighted.prompt).toContain('+  return x && x + 5;');
  const retry = box.worker.turns()[1].prompt;
  expect(retry).toContain('"It is right when empty" is not met');
  expect(retry).not.toMatch(/when adds|fee\(10\)|rounds/);
  expect(box.git('show', `HEAD:${FILE}`)).toBe(suite({ empty: TESTS.empty }).trimEnd());
  expect(statuses(result)).toEqual(['met', 'met', 'dismissed']);
  expect(result.level).toBe('reviewed');
  expect(box.reviewer.turns().at(-1).prompt).toContain('- dismissed: It is right when rounds');
  expect((await box.run(['polaris-status', '--markdown'])).stdout).toMatch(
    /Dismissed: It is right when rounds.*\n.*Beyond the task: double/,
  );
  expect((await box.run(['polaris-usage', '--by', 'stage'])).stdout).toMatch(/^exam +2 /m);
});

test('a test that does not load is mended at no cost to the worker, on the far side too, and docs get no exam', async () => {
  const box = examined({
    plan: planOf([TASK, 'Document the fee']),
    turns: [HALF, { 'README.md': 'There is a fee.\n' }],
    exams: [examOf({ adds: '' }, 'test((\n'), examOf({ adds: TESTS.adds })],
  });
  box.configure({ launchers: { far: ['env'] } });
  const result = await resultOf(box, '--on', 'far');

  expect(result).toMatchObject({ level: 'proven', attempts: 1, evidence: { examined: true } });
  expect(box.examiner.turns()).toHaveLength(3);
  expect(box.examiner.turns()[1].prompt).toMatch(/exam-fee.test.js does not load: .*SyntaxError/);
  expect(box.exists(FILE)).toBe(false);
  expect((await box.run(['polaris-usage', '--by', 'stage'])).stdout).toMatch(/^exam +3 /m);
});

test('a task that reads both ways is parked, and the next run pays for no round again', async () => {
  const box = examined({ turns: [HALF], hearings: ['QUESTION: Is a cart of 0 empty?\nVERDICT: PARTIAL'] });
  const { stdout } = await ends(box.loop(), 4);
  expect(stdout).toContain('Is a cart of 0 empty?');

  await box.run(['polaris-plan', 'answer', '1-1', 'It is not']);
  expect(statuses(await resultOf(box))).toEqual(['met', 'dismissed']);
  expect(box.examiner.turns().filter(({ prompt }) => prompt.includes("can't see their work"))).toHaveLength(1);
});

test('a correction by the user withdraws the upheld test, and the exam is set anew from the new words', async () => {
  const box = examined({ turns: [HALF], exams: [examOf(TESTS), examOf({ empty: 'equal(lib.fee(0), 5)' })] });
  await ends(box.loop('--max-iterations', '1'), 4);
  box.write({ 'Polaris.md': `${box.read('Polaris.md')}  Correction: an empty cart pays too.\n` });
  const result = await resultOf(box, '--max-iterations', '2');

  expect(box.worker.turns()[1].prompt).not.toContain('Tests that you owe');
  expect(box.examiner.turns()[1].prompt).toContain('an empty cart pays too');
  expect(result.level).toBe('proven');
  expect(box.exists(FILE)).toBe(false);
});

test('a second round that is twice cut short proves nothing', async () => {
  const box = examined({ plan: undefined, turns: [], exams: [examOf({ adds: TESTS.adds }), '', ''] });
  box.write(HALF);
  const { evidence } = await runQa(box, ['--only', 'checks', '--exam', '--task', TASK]);

  expect(evidence.level).toBe('unproven');
  expect(evidence.reasons[0].message).toBe('The examiner finished no answer in its second round.');
});

test('a test that ends at the base and hangs with the change is heard as a failure', async () => {
  const files = { ...NODE_PROJECT, ...qaConfig({ checks: { test: 'node --test' }, timeout: '20s' }) };
  const box = examined({ plan: undefined, files, turns: [], exams: [examOf({ empty: TESTS.empty })] });
  box.write({
    'lib.js': library({
      ...DOUBLE,
      fee: 'if (!x) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0); return x + 5;',
    }),
  });
  const report = await runQa(box, ['--only', 'checks', '--exam', '--task', TASK]);

  expect(statuses(report)).toEqual(['failed']);
  expect(box.examiner.turns()).toHaveLength(1);
});

test('a retry stays with its worker, although the router has since come to prefer the examiner', async () => {
  const box = examined({ turns: [HALF, WHOLE], examiner: undefined });
  const examines = ({ options, count }) => (count() === 1 ? options.exam : 'No fault found');
  const zed = addAgent(box, 'zed', examines, { policy: 'auto', options: { exam: examOf(TESTS) } });
  box.configure({ routes: { review: 'reviewer', exam: 'zed' } });
  await ends(box.run(['polaris-loop']));

  expect(box.worker.turns()).toHaveLength(2);
  expect(zed.turns().filter(({ prompt }) => prompt.startsWith('# Your task'))).toEqual([]);
});

test('a kill in the second round pays for the first no more, and loses none of the work', async () => {
  const box = examined({
    turns: [{ ...OWN_TEST, ...WHOLE }],
    examiner: async ({ options, count, write, sleep }) => {
      const nth = count();
      if (nth === 2) await (write(`${process.env.HOME}/../waiting`, ''), sleep(600_000));
      return nth === 1 ? options.exams[0] : 'No fault found';
    },
  });
  const loop = box.start(['polaris-loop']);
  await until(() => box.exists('../waiting'));
  loop.kill('SIGKILL');
  await loop.done;
  const result = await resultOf(box);

  expect(result).toMatchObject({ level: 'proven', attempts: 1 });
  expect(statuses(result)).toEqual(['met', 'met']);
  expect(box.examiner.turns().filter(({ prompt }) => prompt.includes("can't see their work"))).toHaveLength(1);
});

test('--dry-run lists the exam of each task, with what its examiner would be told', async () => {
  const calls = jsonLines((await examined({ turns: [] }).loop('--dry-run', '--json')).stdout);
  expect(calls).toMatchObject([
    { stage: 'work' },
    { stage: 'exam', agent: 'examiner', prompt: TASK },
    { stage: 'review' },
  ]);
});

test("one exam judges a race and picks its winner, after the examiner's outage", async () => {
  const box = examined({
    turns: [HALF],
    hearings: ['VERDICT: PASS'],
    examiner: ({ options, count }) => {
      const nth = count();
      if (nth === 1) throw { code: -32603, message: 'API Error: 429', data: { retryAfterMs: 300 } };
      return nth === 2 ? options.exams[0] : 'I found no fault.';
    },
  });
  const writes = ({ options, write, DONE }) => (Object.entries(options.files).forEach((file) => write(...file)), DONE);
  addAgent(box, 'rival', working(writes), { policy: 'auto', options: { files: { ...OWN_TEST, ...WHOLE } } });
  const result = await resultOf(box, '--race', 'worker,rival');

  expect(result.race).toMatch(/^rival won/);
  expect(statuses(result)).toEqual(['met', 'met']);
  expect(box.examiner.turns()).toHaveLength(3);
});

test('a build that an exam breaks is named to the examiner, and leaves the change unproven', async () => {
  const files = { ...NODE_PROJECT, ...qaConfig({ checks: { test: `test ! -e ${FILE} && node --test` } }) };
  const box = examined({ plan: undefined, files, turns: [], exams: [examOf(TESTS), examOf(TESTS)] });
  box.write(HALF);
  const report = await runQa(box, ['--only', 'checks', '--exam', '--task', TASK]);

  expect(box.examiner.turns()[1].prompt).toContain('does not load: test failed with exit code 1');
  expect(report).toMatchObject({ code: 0, evidence: { level: 'unproven' } });
  expect(statuses(report)).toEqual(['untested', 'untested']);
});

test('complete_task sets an exam when asked, and holds its caller to it from then on', async () => {
  const box = examined({ turns: [] });
  const mcp = await connect(box);
  await mcp.call('start_task');
  box.write(HALF);

  expect((await mcp.call('complete_task', { exam: true })).text).toMatch(
    /is not ticked[^]*Save this as test\/exam-fee/,
  );
  box.write(WHOLE);
  expect((await mcp.call('complete_task')).text).toMatch(/is ticked[^]*Met: It is right when empty[^]*Save this as/);
});

test("a retry goes on in the worker's own conversation, and another task does not", async () => {
  const box = loopBox({ plan: planOf(['a', 'b']) });
  const methods = {
    initialize: () => ({ protocolVersion: 1, agentCapabilities: { sessionCapabilities: { resume: {} } } }),
    'session/resume': () => ({}),
  };
  const play = ({ create, count }) => create(count() === 1 ? 'BROKEN' : 'fine');
  const worker = addAgent(box, 'worker', working(play), { policy: 'auto', methods });
  await ends(box.loop());

  const [first, retry, other] = worker
    .requests()
    .flatMap(({ method, params }) => (method === 'session/prompt' ? params.sessionId : []));
  expect(retry).toBe(first);
  expect(other).not.toBe(first);
});

test('polaris-qa --exam fails a branch for an upheld test, whose examiner could not reach the change', async () => {
  const box = examined({ plan: undefined, turns: [] });
  const looks = ({ options, shell, write, fs }) => {
    fs.writeFileSync(`${process.env.HOME}/seen`, shell('git log --all --reflog -p; cat lib.js; ls test'));
    write('test/exam-fee.test.js', options.source);
    write('lib.js', 'exports.fee = () => 0;');
    return 'REQUIREMENT: No fee when empty\nTEST: test/exam-fee.test.js > empty';
  };
  addAgent(box, 'examiner', looks, { policy: 'auto', options: { source: suite({ empty: TESTS.empty }) } });
  box.git('switch', '--quiet', '--create', 'fee');
  box.write(HALF);
  box.commit();
  box.git('tag', 'done');

  expect((await box.run(['polaris-qa', '--exam'])).code).toBe(2);
  expect(await runQa(box, ['--exam', '--task', TASK])).toMatchObject({
    code: 1,
    evidence: {
      level: 'refuted',
      requirements: [{ text: 'No fee when empty', status: 'failed', tests: [`${FILE} > empty`] }],
    },
  });
  // A commit's hash may have these letters.
  expect(box.read(`${box.home}/seen`)).not.toMatch(/\bfee\b/);
  expect(box.git('status', '--porcelain')).toBe('');
});
