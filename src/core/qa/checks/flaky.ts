import { SECOND } from '../../text/units.ts';
import type { Finding } from '../finding.ts';
import { namedAs } from '../ledger/identity.ts';
import { byKey, type Ledger, testKey, type TestResult, withStatus } from '../ledger/ledger.ts';
import { type CheckResult, failureOf } from './result.ts';

/** More failures than this are no accident. */
const MAX_SUSPECTS = 20;
const RERUNS = { most: 4, withinMs: 3 * SECOND };
const TRIES_ON_CHANGE = { most: 8, withinMs: 20 * SECOND };
const TRIES_AT_BASE = { most: 12, withinMs: 60 * SECOND };
const ONCE = 'It failed only once, so it is taken to be flaky.';

export interface Reruns {
  /** Runs the check again on the change: these tests alone, or all. */
  onChange: (only?: readonly TestResult[]) => Promise<CheckResult>;
  /** The same on the base. Undefined if the files are the base's. */
  onBase: ((only: readonly TestResult[]) => Promise<CheckResult | undefined>) | undefined;
  base: Ledger | undefined;
}

/**
 * Runs failed tests again. A test that then passes is held against the change only if it goes on failing now and then
 * with the change, and never does at the base.
 */
export async function excuseFlakyTests(
  result: CheckResult,
  reruns: Reruns,
): Promise<{ result: CheckResult; findings: Finding[] }> {
  const { onChange, onBase, base } = reruns;
  const failed = withStatus(result.ledger, 'failed');
  const suspects = result.status === 'failed' && failed.length <= MAX_SUSPECTS ? failed.filter(({ name }) => name) : [];
  const unsteady = await whichShow('passed', suspects, RERUNS, onChange);
  if (unsteady.length === 0) return { result, findings: [] };

  const before = byKey(base?.tests);
  const hadStatus = (status: TestResult['status']) =>
    unsteady.filter((test) => before.get(testKey(test))?.status === status);
  const steadyAtBase = hadStatus('passed');
  const repeated = await whichShow('failed', steadyAtBase, TRIES_ON_CHANGE, onChange);
  const once = steadyAtBase.filter((test) => !repeated.includes(test));
  const old = onBase
    ? [...(await whichShow('failed', repeated, TRIES_AT_BASE, onBase)), ...hadStatus('failed')]
    : unsteady;
  // The failure may have kept the rest of the command from running, or may come only beside the other tests.
  const whole = old.length + once.length === failed.length ? await onChange() : undefined;
  const failedAgain = withStatus(whole?.ledger && namedAs(result.ledger?.tests ?? [], whole.ledger), 'failed');
  const [again, passedFirst] = [byKey(failedAgain), byKey(withStatus(result.ledger, 'passed'))];
  const latecomers = failedAgain.filter((test) => passedFirst.has(testKey(test)) && before.has(testKey(test)));
  const others = latecomers.length <= MAX_SUSPECTS ? latecomers : [];
  const accidents = [...once.filter((test) => !again.has(testKey(test))), ...others];

  const findings = [...unsteady, ...others].map((test): Finding => {
    const { file: path, name, failure } = test;
    const excuse = (old.includes(test) && 'It is flaky at the base too.') || (accidents.includes(test) && ONCE);
    const message = `"${name}" failed in one run, and passed in another. ${excuse || 'It was not seen to fail at the base.'}`;
    return {
      rule: 'test-flaky',
      severity: excuse ? 'warning' : 'error',
      path,
      line: failure?.line ?? 1,
      message,
      test: name,
    };
  });
  return { result: withoutFailures(whole ?? result, [...old, ...accidents]), findings };
}

/** The tests that have this status in any of several runs. */
async function whichShow(
  status: TestResult['status'],
  tests: readonly TestResult[],
  { most, withinMs }: typeof RERUNS,
  run: (only: readonly TestResult[]) => Promise<CheckResult | undefined>,
): Promise<TestResult[]> {
  let left = tests;
  const deadline = performance.now() + withinMs;
  for (let tries = 0; tries < most && left.length > 0 && performance.now() < deadline; tries++) {
    const results = byKey((await run(left))?.ledger?.tests);
    left = left.filter((test) => results.get(testKey(test))?.status !== status);
  }
  return tests.filter((test) => !left.includes(test));
}

function withoutFailures(result: CheckResult, excused: readonly TestResult[]): CheckResult {
  const keys = byKey(excused);
  const isExcused = (test: TestResult) => test.status === 'failed' && keys.has(testKey(test));
  if (!result.ledger?.tests.some(isExcused)) return result;
  const tests = result.ledger.tests.map(
    (test): TestResult => (isExcused(test) ? { ...test, status: 'passed', failure: undefined } : test),
  );
  const ledger = { ...result.ledger, tests };
  const failures = withStatus(ledger, 'failed').map(failureOf);
  const isClean = failures.length === 0 && ledger.flaws.length === 0;
  return { ...result, ledger, failures, ...(isClean && { status: 'passed', output: '' }) };
}
