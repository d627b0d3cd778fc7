import { MINUTE } from '../../text/units.ts';
import { mayRunTests } from '../checks/check.ts';
import { byKey, isIn, testKey, type TestResult, withStatus } from '../ledger/ledger.ts';
import type { Proof } from '../report.ts';
import type { Experiments } from './experiments.ts';
import { isDeleted, type Parts } from './parts.ts';
import { baseOf, type Finished, finishedOf, type Run, type ScenarioOf, type Subject } from './scenario.ts';
import { affordable, editedTests } from './selection.ts';

/** The failure of a test that only asks for something that is not there. */
const IS_ABSENT =
  /ImportError|ModuleNotFound|NameError|NoMethodError|has no attribute|unexpected keyword|is not (?:a function|defined|a constructor)|Cannot find module|not provide an export|undefined (?:function|method)/;

/** The workspace may have to build all from nothing. */
const PATIENCE = { times: 3, leastMs: 3 * MINUTE };

/** What a check shows of a change. */
export interface FailToPass {
  subject: Subject;
  /** They fail without the change and pass with it. Empty if the check as a whole does, and has no ledger. */
  tests: TestResult[];
  /** All of them fail only to import or to compile. */
  isWeak: boolean;
}

/** Runs the tests that may show the change on the old code. */
export async function runNewTests(subjects: readonly Subject[], experiments: Experiments): Promise<void> {
  const { parts, runs } = experiments;
  for (const subject of subjects) {
    const { check, now, isOwn } = subject;
    const { tests, written } = now.ledger ? candidatesIn(subject, parts, runs) : {};
    const mayShow = tests
      ? tests.length > 0
      : now.status === 'passed' &&
        (isOwn || baseOf(runs, subject)?.status === 'failed' || (bringsTests(parts) && mayRunTests(check)));
    // A test of a hang does hang on the old code, and must leave time for the other experiments.
    const timeoutMs = Math.max(PATIENCE.times * now.durationMs, PATIENCE.leastMs);
    if (mayShow) await experiments.run({ kind: 'new-tests', subject, tests, written }, timeoutMs);
  }
}

export function bringsTests({ tests, files }: Parts): boolean {
  return tests.some((path) => !isDeleted(files, path));
}

/** A test that has gained a row or an assertion has its old name, so those in a changed file are tried too. */
function candidatesIn(subject: Subject, parts: Parts, runs: readonly Run[]): Record<'tests' | 'written', TestResult[]> {
  const { now, isOwn } = subject;
  const passed = withStatus(now.ledger, 'passed');
  const base = baseOf(runs, subject)?.ledger;
  const before = byKey(withStatus(base, 'passed'));
  const fresh = new Set(passed.filter((test) => !before.has(testKey(test))));
  const edited = editedTests(now.ledger?.tests ?? [], parts, 'added');
  const isNeeded = (test: TestResult) => isOwn || (base !== undefined && fresh.has(test));
  const likely = passed.filter((test) => isNeeded(test) || isIn(parts.tests, test));
  return {
    tests:
      likely.length > 0 || !bringsTests(parts)
        ? affordable(likely, now, (test) => isNeeded(test) || edited.has(test))
        : passed,
    written: [...(fresh.size > 0 ? fresh : edited)],
  };
}

export function failToPassIn(runs: readonly Run[]): FailToPass[] {
  return finishedOf(runs, 'new-tests').flatMap((run): FailToPass[] => {
    const [{ subject }, { result }] = [run.scenario, run.outcome];
    if (!run.scenario.tests) {
      const isWeak = result.status !== 'failed' || IS_ABSENT.test(result.output);
      return result.status === 'passed' ? [] : [{ subject, tests: [], isWeak }];
    }
    const tests = statusesIn(run).flatMap(([test, status]) => (status === 'fails_at_base' ? test : []));
    const results = byKey(result.ledger?.tests);
    const isWeak = tests.every((test) => IS_ABSENT.test(results.get(testKey(test))?.failure?.message ?? 'ImportError'));
    return tests.length > 0 ? [{ subject, tests, isWeak }] : [];
  });
}

/** How each test that was tried did without the change. */
export function statusesWithoutChange(runs: readonly Run[]): [TestResult, Proof['status']][] {
  return finishedOf(runs, 'new-tests').flatMap(statusesIn);
}

function statusesIn({
  scenario: { tests = [], written },
  outcome: { result },
}: Run<ScenarioOf<'new-tests'>, Finished>): [TestResult, Proof['status']][] {
  const [results, causes] = [byKey(result.ledger?.tests), byKey(written)];
  const isUnbuilt =
    result.status === 'failed' &&
    (!result.ledger?.tests.length || withStatus(result.ledger, 'failed').some(({ name }) => !name));
  return tests.map((test) => {
    const status = results.get(testKey(test))?.status;
    const fails = status ? status === 'failed' : isUnbuilt && causes.has(testKey(test));
    return [test, fails ? 'fails_at_base' : status === 'passed' ? 'passes_at_base' : 'not_run'];
  });
}
