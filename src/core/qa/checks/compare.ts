import type { CheckResult, Failure } from './result.ts';

const KILLED = 128;

/** Adds to a failed check's result what the same check did at the base. In doubt, the failure counts as new. */
export function compareWithBase(now: CheckResult, base: CheckResult | undefined): CheckResult {
  if (now.status === 'passed' || !base) return now;
  if (base.status === 'passed') return { ...now, atBase: 'passed' };
  return { ...now, atBase: failsNoWorse(now, base) ? 'same' : 'different' };
}

function failsNoWorse(now: CheckResult, base: CheckResult): boolean {
  if (now.status !== base.status) return false;
  if (now.status === 'no_tests') return true;
  if (now.exitCode === base.exitCode && now.fingerprint === base.fingerprint) return true;
  // A runner that was killed never got to the rest of its tests.
  const hasFinished = now.status === 'failed' && now.exitCode !== null && now.exitCode < KILLED;
  return hasFinished && now.failures.length > 0 && isAmong(now.failures, base.failures);
}

/** Each old failure excuses one new one, so a second copy of an old diagnostic is new. */
function isAmong(now: readonly Failure[], base: readonly Failure[]): boolean {
  const unused = new Map<string, number>();
  for (const { text } of base) unused.set(text, (unused.get(text) ?? 0) + 1);
  return now.every(({ text }) => {
    const left = unused.get(text) ?? 0;
    if (left > 0) return unused.set(text, left - 1);
    // A file that could not even be loaded had no passing test to break.
    const [file = text] = text.split(/::| > /);
    return file !== text && unused.has(file);
  });
}
