import { listSome, SECOND } from '../../text/units.ts';
import type { Finding } from '../finding.ts';
import type { Gap } from '../gap.ts';
import { namedAs } from '../ledger/identity.ts';
import { byKey, type Ledger, testKey, type TestResult, testTitle, withStatus } from '../ledger/ledger.ts';
import { type CheckResult, failureOf } from './result.ts';

/** More failures than this are no accident. */
const MAX_SUSPECTS = 20;
const RERUNS = { most: 4, withinMs: 3 * SECOND };
const TRIES_ON_CHANGE = { most: 8, withinMs: 20 * SECOND };
const TRIES_AT_BASE = { most: 12, withinMs: 60 * SECOND };
const WHOLE_RERUNS = { most: 3, withinMs: 20 * SECOND };
/** These give each file of tests its own copy of the code, so no other file can leave it spoilt. */
const ISOLATES_FILES = /^(?:vitest|jest|node)$/;
const ONCE = 'It failed only once, so it is taken to be flaky.';

export interface Reruns {
  /** Runs the check again on the change: these tests alone, or all. */
  onChange: (only?: readonly TestResult[]) => Promise<CheckResult>;
  /** The same on the base. Undefined if the files are the base's. */
  onBase: ((only: readonly TestResult[]) => Promise<CheckResult | undefined>) | undefined;
  base: Ledger | undefined;
  /** Whether these tests run none of the change. */
  isApart: (tests: readonly TestResult[]) => Promise<boolean>;
}

/**
 * Runs failed tests again. A test that then passes is held against the change only if it goes on failing now and then
 * with the change, never does at the base, and may reach the change.
 */
export async function excuseFlakyTests(
  result: CheckResult,
  reruns: Reruns,
): Promise<{ result: CheckResult; findings: Finding[]; gaps: Gap[] }> {
  const { onChange, onBase, base, isApart } = reruns;
  const failed = withStatus(result.ledger, 'failed');
  const suspects = result.status === 'failed' && failed.length <= MAX_SUSPECTS ? failed.filter(({ name }) => name) : [];
  const before = byKey(base?.tests);
  const had = (status: TestResult['status'], tests: readonly TestResult[]) =>
    tests.filter((test) => before.get(testKey(test))?.status === status);
  const areApart = async (tests: readonly TestResult[]) => tests.length > 0 && (await isApart(tests));
  const recovered = await whichShow('passed', suspects, RERUNS, onChange);
  const stubborn = had('passed', suspects).filter((test) => !recovered.includes(test));
  const unlucky = (await areApart(stubborn)) ? await whichShow('passed', stubborn, TRIES_ON_CHANGE, onChange) : [];
  const unsteady = [...recovered, ...unlucky];
  if (unsteady.length === 0) return { result, findings: [], gaps: [] };

  const steadyAtBase = had('passed', recovered);
  const repeated = await whichShow('failed', steadyAtBase, TRIES_ON_CHANGE, onChange);
  const once = steadyAtBase.filter((test) => !repeated.includes(test));
  const apart = [...unlucky, ...((await areApart(repeated)) ? repeated : [])];
  const near = repeated.filter((test) => !apart.includes(test));
  const old = onBase
    ? [...apart, ...(await whichShow('failed', near, TRIES_AT_BASE, onBase)), ...had('failed', unsteady)]
    : unsteady;
  // The failure may have kept the rest of the command from running, or may come only beside the other tests.
  const whole = old.length + once.length === failed.length ? await onChange() : undefined;
  const failedAgain = withStatus(whole?.ledger && namedAs(result.ledger?.tests ?? [], whole.ledger), 'failed');
  const [again, passedFirst] = [byKey(failedAgain), byKey(withStatus(result.ledger, 'passed'))];
  const latecomers = failedAgain.filter((test) => passedFirst.has(testKey(test)) && before.has(testKey(test)));
  const others = latecomers.length <= MAX_SUSPECTS ? latecomers : [];
  const accidents = [...once.filter((test) => !again.has(testKey(test))), ...others];
  const twice = once.filter((test) => again.has(testKey(test)));
  const { flaky, unsettled } = await judgeBesideOthers(twice, result, reruns);
  apart.push(...flaky, ...unsettled);

  const findings = [...unsteady, ...others].map((test): Finding => {
    const { file: path, name, failure } = test;
    const excuse =
      (apart.includes(test) && 'It runs none of the change.') ||
      (old.includes(test) && 'It is flaky at the base too.') ||
      (accidents.includes(test) && ONCE);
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
  // A first run may have left what the later ones needed, such as a folder or a table.
  const doubtful = onBase && !(await areApart(accidents)) ? accidents : [];
  const gaps = [
    ...unexplained(doubtful, 'failed once, only with the change, and may reach it'),
    ...unexplained(unsettled, 'runs none of the change and passes alone, but failed in both whole runs with it'),
  ];
  return { result: withoutFailures(whole ?? result, [...old, ...accidents, ...apart]), findings, gaps };
}

/**
 * These pass alone, and have failed in two whole runs. That is the change's doing if another test now spoils them, so
 * nothing in their files may reach it, and they must pass in some whole run, if the suite is short enough to tell.
 */
async function judgeBesideOthers(
  tests: readonly TestResult[],
  { ledger, durationMs }: CheckResult,
  { onChange, isApart }: Reruns,
): Promise<Record<'flaky' | 'unsettled', readonly TestResult[]>> {
  const files = new Set(tests.map(({ file }) => file));
  const mates = ledger?.tests.filter(({ file, status }) => files.has(file) && status !== 'skipped') ?? [];
  if (mates.length === 0 || !(await isApart(mates))) return { flaky: [], unsettled: [] };
  return durationMs > WHOLE_RERUNS.withinMs && tests.every(({ runner }) => ISOLATES_FILES.test(runner))
    ? { flaky: [], unsettled: tests }
    : { flaky: await whichShow('passed', tests, WHOLE_RERUNS, () => onChange()), unsettled: [] };
}

function unexplained(tests: readonly TestResult[], what: string): Gap[] {
  const paths = [...new Set(tests.map(({ file }) => file))];
  const message = `${listSome(tests.map(testTitle))} ${what}`;
  return paths.length > 0 ? [{ kind: 'failure-unexplained', message, paths }] : [];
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
