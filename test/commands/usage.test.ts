import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { priceCall } from '../../src/core/models/price.ts';
import { openHistory } from '../../src/core/store/history.ts';
import { NO_TOKENS, recordCall } from '../../src/core/store/history/calls.ts';
import { addNote } from '../../src/core/store/history/notes.ts';
import { recordOutcome } from '../../src/core/store/history/outcomes.ts';
import { DAY } from '../../src/core/text/units.ts';
import { addAgent } from '../support/agents.ts';
import { sandbox } from '../support/sandbox.ts';

const SONNET = 'claude-sonnet-4-5';

function usageBox({ calls = [], outcomes = [] }) {
  const box = sandbox();
  const history = openHistory(join(box.dir, '.polaris'));
  onTestFinished(() => history.close());
  const recordAt = (at, record) => {
    const clock = vi.spyOn(Date, 'now').mockReturnValue(at);
    record();
    clock.mockRestore();
  };
  for (const { at = Date.now(), usage, ...call } of calls) {
    const usual = { agent: 'claude', model: SONNET, stage: 'work', status: 'end_turn', cached: false, latencyMs: 1000 };
    recordAt(at, () => recordCall(history, { ...usual, ...call, usage: { ...NO_TOKENS, ...usage } }));
  }
  for (const { at = Date.now(), ...outcome } of outcomes) {
    recordAt(at, () => recordOutcome(history, { agent: 'claude', model: SONNET, taskType: 'debug', ...outcome }));
  }
  const usage = (args = [], options = {}) => box.run(['polaris-usage', ...args], options);
  const json = async (args = [], options = {}) => JSON.parse((await usage(['--json', ...args], options)).stdout);
  return { box, history, usage, json };
}

const MIXED = {
  calls: [
    { taskType: 'debug', usage: { inputTokens: 100_000, outputTokens: 10_000, cacheReadTokens: 50_000 } },
    { taskType: 'debug', status: 'outage', latencyMs: 3000 },
    { stage: 'review', cached: true, latencyMs: 2 },
    { agent: 'mine', model: 'home-made', usage: { inputTokens: 400, outputTokens: 20, estimated: true } },
  ],
  outcomes: [{ passed: true }, { passed: false }, { passed: true }],
};

test('the table marks what is estimated and what is unknown', async () => {
  expect((await usageBox(MIXED).usage()).stdout).toBe(`\
AGENT   CALLS  FAILED  CACHED     INPUT   OUTPUT  LATENCY     COST   QA PASS
claude      3       1       1   100,000   10,000       2s    $0.32  67% of 3
mine        1       0       0      ~400      ~20       1s  unknown         -
total       4       1       1  ~100,400  ~10,020     1.7s   $0.32+  67% of 3

Costs are API-equivalent estimates, not what a subscription bills.
They leave out 1 call of unknown price.
~ The tokens of 1 call are estimated from the text's length.
Input includes the prompt cache: 50,000 read, 0 written.
`);
});

test('in JSON an unknown price is null, and cache reads cost their own rate', async () => {
  const report = await usageBox(MIXED).json();
  // 50k at $3, 50k at $0.30 and 10k at $15 a million.
  expect(report).toMatchObject({ calls: 4, input_tokens: 100_400, output_tokens: 10_020, cost_usd: 0.315 });
  expect(report.groups).toMatchObject([
    { agent: 'claude', cost_usd: 0.315, cache_hits: 1, mean_latency_ms: 2000, qa_pass_rate: 2 / 3 },
    { agent: 'mine', cost_usd: null, unpriced_calls: 1, estimated_calls: 1, qa_pass_rate: null },
  ]);
});

test('a free cache hit does not make an unknown cost 0', async () => {
  const calls = [{ model: 'home-made', usage: { inputTokens: 5 } }, { cached: true }];
  expect((await usageBox({ calls }).json()).cost_usd).toBeNull();
});

test("an agent's own figure is used, unless it is 0", async () => {
  const usage = { inputTokens: 100_000 };
  const calls = [0.5, 0].map((costUsd, index) => ({ agent: `a${index}`, costUsd, usage }));
  expect((await usageBox({ calls }).json()).groups.map(({ cost_usd }) => cost_usd)).toEqual([0.5, 0.3]);
});

test('calls are priced one by one, since long prompts have a higher rate', async () => {
  const calls = Array.from({ length: 3 }, () => ({ usage: { inputTokens: 100_000 } }));
  expect((await usageBox({ calls }).json()).cost_usd).toBe(0.9);
});

test('groups can be by any key, or by several', async () => {
  const { json } = usageBox(MIXED);
  expect((await json(['--by', 'stage'])).groups).toMatchObject([
    { stage: 'review', calls: 1, qa_judged: 0 },
    { stage: 'work', calls: 3, qa_judged: 3 },
  ]);
  expect((await json(['--by', 'model,task_type'])).groups).toMatchObject([
    { model: SONNET, task_type: null, calls: 1 },
    { model: SONNET, task_type: 'debug', calls: 2, qa_passed: 2 },
    { model: 'home-made', task_type: null, calls: 1 },
  ]);
});

test("days and dates are the user's own", async () => {
  const { json } = usageBox({
    calls: ['2026-03-08T10:00Z', '2026-03-08T20:00Z'].map((at) => ({ at: Date.parse(at) })),
  });
  const days = async (TZ, ...args) =>
    (await json(['--by', 'day', ...args], { env: { TZ } })).groups.map(({ day }) => day);
  expect(await days('UTC')).toEqual(['2026-03-08']);
  expect(await days('Asia/Tokyo')).toEqual(['2026-03-08', '2026-03-09']);
  expect(await days('Asia/Tokyo', '--since', '2026-03-09')).toEqual(['2026-03-09']);
});

const OLD_AND_NEW = {
  calls: [{ at: Date.now() - 10 * DAY }, {}],
  outcomes: [{ at: Date.now() - 10 * DAY, passed: false }, { passed: true }],
};

test('--since applies to calls and to outcomes', async () => {
  expect(await usageBox(OLD_AND_NEW).json(['--since', '7d'])).toMatchObject({ calls: 1, qa_judged: 1, qa_passed: 1 });
});

test('pruning deletes what is older, and keeps notes', async () => {
  const { box, history, usage, json } = usageBox(OLD_AND_NEW);
  addNote(history, 'user', 'Keep me');
  history.exec('UPDATE notes SET at = 0');
  expect((await usage(['--prune', '7d'])).stdout).toBe('Deleted 1 call, 1 outcome, 0 QA runs and 0 cached answers.\n');
  expect(await json()).toMatchObject({ calls: 1, qa_judged: 1, qa_passed: 1 });
  expect((await box.run(['polaris-plan', 'notes'])).stdout).toContain('Keep me');
});

test.each([
  [['--prune', '30'], '--prune takes an age such as 12h or 7d'],
  [['--prune', '2026-02-30'], 'not "2026-02-30"'],
  [['--prune', '1s', '--since', '7d'], 'Run it alone.'],
  [['--since', 'soon'], '--since takes an age'],
  [['--by', 'modle'], 'model'],
  [['--json', '--csv'], 'Choose one format.'],
])('%j is refused, and nothing is lost', async (args, message) => {
  const { usage, json } = usageBox(OLD_AND_NEW);
  expect(await usage(args)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
  expect((await json()).calls).toBe(2);
});

test('names stay text in a spreadsheet and in a terminal', async () => {
  const models = ['=SUM(A1)', ' @x', '+1', '-1', 'a,"b"\nc', '\x1b[31mred'];
  const { usage } = usageBox({ calls: models.map((model) => ({ model, usage: { inputTokens: 1 } })) });
  const [header, ...rows] = (await usage(['--by', 'model', '--csv'])).stdout.trimEnd().split('\n');
  expect(header).toMatch(/^model,calls,.*,cost_usd,cost_basis,/);
  expect(rows.map((row) => row.replace(/,1,0,0,1,0,0,0,0,,API-equivalent estimate,.*/, ''))).toEqual([
    'red',
    "'@x",
    "'+1",
    "'-1",
    "'=SUM(A1)",
    '"a,""b"" c"',
  ]);
  expect((await usage(['--by', 'model'])).stdout).not.toContain('\x1b');
});

test('with no history, the report is empty and no file is made', async () => {
  const box = sandbox();
  const { stdout } = await box.shell(
    'polaris-usage; polaris-usage --prune 1d; polaris-usage --csv; polaris-usage --json',
  );
  const [table, pruned, csv, json] = stdout.split('\n');
  expect([table, pruned.slice(0, 15), csv.slice(0, 11)]).toEqual([
    'No calls were recorded.',
    'Deleted 0 calls',
    'agent,calls',
  ]);
  expect(JSON.parse(json)).toMatchObject({ calls: 0, input_tokens: 0, output_tokens: 0, cost_usd: 0, groups: [] });
  expect(box.exists('.polaris')).toBe(false);
});

test.each([true, false])('what polaris-ask spent is shown (in a project: %s)', async (git) => {
  const box = sandbox({ git });
  addAgent(box, 'mine', () => 'Four.');
  const { stdout } = await box.shell('for _ in 1 2; do polaris-ask --bare "2+2?"; done >&2; polaris-usage --json');
  expect(JSON.parse(stdout).groups).toMatchObject([
    { agent: 'mine', calls: 2, cache_hits: 1, estimated_calls: 1, output_tokens: 2, cost_usd: null },
  ]);
});

test('a sum is what its calls cost one by one, whatever their sizes, dates and hours', async () => {
  const call = fc.record({
    model: fc.constantFrom(SONNET, 'gemini-2.5-pro', 'deepseek-chat', 'o3', 'home-made'),
    // The price of o3 fell on the second of these days.
    at: fc.integer({ min: Date.parse('2025-06-09'), max: Date.parse('2025-06-11') }),
    usage: fc.record({
      inputTokens: fc.oneof(fc.nat(400_000), fc.constantFrom(200_000, 200_001)),
      outputTokens: fc.nat(9000),
      cacheReadTokens: fc.nat(150_000),
      cacheWriteTokens: fc.nat(60_000),
    }),
  });
  const calls = fc.sample(call, { seed: 1, numRuns: 400, unbiased: true });
  const costs = await Promise.all(calls.map(priceCall));
  const report = await usageBox({ calls }).json();
  expect(report.cost_usd).toBeCloseTo(
    costs.reduce((sum, cost) => sum + (cost ?? 0), 0),
    6,
  );
  expect(report.unpriced_calls).toBe(costs.filter((cost) => cost === undefined).length);
});

test('the dashboard too says what kind of figure a cost is', async () => {
  expect((await usageBox(MIXED).box.run(['polaris-status'])).stdout).toMatch(/^Usage .* \$0\.32\+ API-equivalent/m);
});
