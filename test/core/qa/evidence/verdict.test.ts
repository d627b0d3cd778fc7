import fc from 'fast-check';
import { expect, test } from 'vitest';
import { partsOf } from '../../../../src/core/qa/evidence/parts.ts';
import { evidenceFrom, evidenceSchema, receiptLines } from '../../../../src/core/qa/evidence/receipt.ts';
import { judgeEvidence } from '../../../../src/core/qa/evidence/verdict.ts';

const [OLD, NEW] = ['doubles', 'fees'].map((name) => ({ runner: 'node', file: 'a.test.js', name, status: 'passed' }));

function finished(tests, hits = []) {
  const status = tests.every((each) => each.status === 'passed') ? 'passed' : 'failed';
  const result = { name: 'test', status, exitCode: 0, durationMs: 1, output: '', failures: [] };
  return { kind: 'finished', result: { ...result, ledger: { tests, flaws: [] } }, hits };
}
const failing = (each, message = '5 == 6') => ({ ...each, status: 'failed', failure: { message } });

const subject = { check: { name: 'test', command: 'node --test' }, now: finished([OLD, NEW]).result, isOwn: false };
const files = [
  {
    path: 'lib.js',
    before: 'fee = (x) => x;\nkeep();\ndrop();\n',
    after: 'fee = (x) => x > 9 ? 0 : x + 5;\nkeep();\n',
  },
  { path: 'rates.json', before: '{}', after: '[]' },
  { path: 'a.test.js', before: 'old', after: 'new' },
];
const parts = await partsOf(
  files.map(({ path }) => path),
  files,
  [subject],
);
const facts = { parts, subjects: [subject], debts: { owed: [OLD], settings: { allow: [] } }, reasons: [] };
const hitsOf = (statements) => statements.map((statement) => ({ statement, file: '', name: '' }));
const control = (disguise) => ({ kind: 'control', tests: [OLD, NEW], failToPass: [NEW], disguise });
const [PASS, FAIL] = [finished([OLD, NEW]), finished([OLD, failing(NEW)])];

/** Each scenario, with first the outcome that speaks for the change, and then others that it may have. */
const SCENARIOS = [
  [{ kind: 'base' }, finished([OLD]), finished([failing(OLD)])],
  [{ kind: 'new-tests', tests: [OLD, NEW] }, FAIL, PASS, finished([OLD, failing(NEW, 'fee is not a function')])],
  [{ kind: 'old-tests', tests: [OLD], expected: [OLD] }, finished([OLD]), finished([failing(OLD)])],
  [control({ isProbed: true, hidesMarkers: true }), finished([OLD, NEW], hitsOf(parts.statements)), PASS, FAIL],
  [control({ hidesMarkers: true }), PASS, FAIL],
  [control({}), PASS, FAIL],
  [{ kind: 'trace', code: 'new', sought: parts.statements }, finished([OLD, NEW], hitsOf(parts.statements)), PASS],
  [{ kind: 'trace', code: 'old', sought: parts.deleted }, finished([OLD], hitsOf(parts.deleted)), PASS],
  [{ kind: 'undone', tests: [OLD, NEW], paths: ['rates.json'] }, FAIL, PASS],
  [{ kind: 'killers', tests: [NEW] }, PASS, FAIL],
  ...parts.mutants
    .slice(0, 4)
    .map((mutant) => [{ kind: 'mutant', tests: [NEW], mutant }, FAIL, PASS, finished([failing({ ...NEW, name: '' })])]),
];
const unknown = fc.constantFrom({ kind: 'timed-out', afterMs: 1000 }, { kind: 'not-run', cause: 'for lack of time' });
const anyRuns = fc.tuple(
  ...SCENARIOS.map(([scenario, good, ...others]) =>
    fc
      .oneof(
        { weight: 30, arbitrary: fc.constant(good) },
        { weight: 10, arbitrary: fc.constantFrom(...others) },
        { weight: 1, arbitrary: unknown },
      )
      .map((outcome) => ({ scenario: { ...scenario, subject }, outcome })),
  ),
);

test('an outcome that becomes unknown proves nothing, refutes nothing, and is never left unsaid', () => {
  const levels = new Set();
  const property = fc.property(anyRuns, fc.nat(SCENARIOS.length - 1), unknown, (runs, index, outcome) => {
    const before = judgeEvidence(facts, runs);
    const after = judgeEvidence(facts, runs.with(index, { ...runs[index], outcome }));
    levels.add(`${before.level} to ${after.level}`);

    expect([before.level, 'unproven']).toContain(after.level);
    expect(after.not_tried).not.toEqual([]);
    if (before.level === 'refuted' && after.level !== 'refuted')
      expect(after.reasons).toContainEqual({ kind: 'not-run', message: expect.any(String) });
  });
  fc.assert(property, { seed: 22, numRuns: 400 });
  expect([...levels]).toEqual(expect.arrayContaining(['proven to unproven', 'refuted to unproven']));
});

test('a mutant that does not load counts for nothing', () => {
  const runs = SCENARIOS.map(([scenario, good, ...others]) => ({
    scenario: { ...scenario, subject },
    outcome: scenario.kind === 'mutant' || scenario.kind === 'new-tests' ? others.at(-1) : good,
  }));
  expect(judgeEvidence(facts, runs)).toMatchObject({ noticed: [], unnoticed: [], reasons: [{ kind: 'weak' }] });
});

test('a receipt that was stored without `unreached` is still read', () => {
  const { unreached: _, ...stored } = evidenceFrom({ fail_to_pass: ['fees'] });
  expect(evidenceSchema.parse(stored).unreached).toEqual([]);
});

test('a receipt has its survivors before the mutants that were killed', () => {
  const mutant = { path: 'lib.js', line: 1, what: '`+` made `-`' };
  const evidence = evidenceFrom({
    fail_to_pass: ['fees'],
    noticed: [mutant, mutant],
    unnoticed: [{ ...mutant, diff: '' }],
  });
  expect(receiptLines(evidence)[0]).toMatch(/^Broken and not noticed/);
});
