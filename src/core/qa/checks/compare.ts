import { dirname } from 'node:path';
import { groupBy } from '../../text/group.ts';
import { byKey, type Ledger, type TestId, testKey, type TestResult, withStatus } from '../ledger/ledger.ts';
import type { CheckResult } from './result.ts';
import { VOLATILE } from './volatile.ts';

const KILLED = 128;

/** Adds to a failed check's result what the same check did at the base. In doubt, the failure counts as new. */
export function compareWithBase(now: CheckResult, base: CheckResult | undefined): CheckResult {
  if (now.status === 'passed' || !base) return now;
  if (base.status === 'passed') return { ...now, atBase: 'passed' };
  return { ...now, atBase: failsNoWorse(now, base) ? 'same' : 'different' };
}

function failsNoWorse(now: CheckResult, base: CheckResult): boolean {
  if (now.status !== base.status) return false;
  if (now.status === 'no_tests' || (now.status === 'missing' && !now.ledger)) return true;
  if (now.status === 'timed_out') return newFailures(now.ledger, base.ledger).length === 0;
  // A runner that was killed never got to the rest of its tests.
  const hasFinished = now.status === 'failed' && now.exitCode !== null && now.exitCode < KILLED;
  if (now.ledger?.flaws.some((flaw) => !base.ledger?.flaws.includes(flaw)) && !isUnloadable(base.ledger)) return false;
  if (withStatus(now.ledger, 'failed').length > 0)
    return hasFinished && newFailures(now.ledger, base.ledger).length === 0;
  if (now.exitCode === base.exitCode && now.fingerprint === base.fingerprint) return true;
  const texts = ({ failures }: CheckResult) => failures.map(({ text }) => text);
  return hasFinished && now.failures.length > 0 && isAmong(texts(now), texts(base));
}

/** Two failures that differ only in numbers and temporary names are the same, if the base differs so from itself. */
export async function differsByChance(
  now: CheckResult,
  base: CheckResult,
  runBaseAgain: () => Promise<CheckResult | undefined>,
): Promise<boolean> {
  const isLikeBase = ({ status, exitCode, outline, fingerprint, failures }: CheckResult) =>
    status === 'failed' &&
    failures.length === 0 &&
    exitCode === base.exitCode &&
    outline === base.outline &&
    fingerprint !== base.fingerprint;
  const again = isLikeBase(now) ? await runBaseAgain() : undefined;
  return again !== undefined && isLikeBase(again);
}

function isUnloadable(ledger: Ledger | undefined): boolean {
  return Boolean(ledger?.tests.length) && ledger?.tests.every(({ name }) => !name) === true;
}

/** The tests that fail now, and did not fail in that way at the base. */
function newFailures(now: Ledger | undefined, base: Ledger | undefined): TestResult[] {
  const failed = withStatus(base, 'failed');
  const before = byKey(failed);
  const unloadable = new Set(failed.filter(({ name }) => !name).map(({ file }) => file));
  return withStatus(now, 'failed').filter((test) => {
    const old = before.get(testKey(test));
    if (old) return !isAmong(test.failure?.complaints ?? [], old.failure?.complaints ?? []);
    // A file that could not even be loaded had no passing test to break.
    return !unloadable.has(test.file) && !unloadable.has(dirname(test.file));
  });
}

/**
 * The tests whose failure at the base comes from the copy that it ran in: the change fails there in just that way, and
 * otherwise in the checkout. The copy may lack a folder that git ignores.
 */
export async function failuresOfTheCopy(
  now: CheckResult,
  base: CheckResult,
  runInCopy: (only: readonly TestResult[] | undefined) => Promise<CheckResult | undefined>,
): Promise<TestResult[]> {
  const [saidNow, saidAtBase] = [messagesOf(now), messagesOf(base)];
  const changed = withStatus(now.ledger, 'failed').filter((test) => saidNow(test) !== saidAtBase(test));
  if (changed.length === 0) return [];
  const inCopy = await runInCopy(changed.every(({ name }) => name) ? changed : undefined);
  const saidInCopy = inCopy && messagesOf(inCopy);
  return changed.filter((test) => saidInCopy && saidInCopy(test) === saidAtBase(test));
}

/** What a test failed with or, if it did not get to run, what its file or its package did. */
function messagesOf({ ledger }: CheckResult): (test: TestId) => string | undefined {
  const failed = byKey(withStatus(ledger, 'failed'));
  return (test) =>
    [test, { file: test.file, name: '' }, { file: dirname(test.file), name: '' }]
      .map((each) => failed.get(testKey(each)))
      .find(Boolean)
      ?.failure?.message.replace(VOLATILE, '');
}

/** Each old failure excuses one new one, so a second copy of an old diagnostic is new. */
function isAmong(now: readonly string[], base: readonly string[]): boolean {
  const unused = groupBy(base, (text) => text);
  return now.every((text) => unused.get(text)?.pop() !== undefined);
}
