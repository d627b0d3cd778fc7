import { groupBy } from '../../text/group.ts';
import { LONG_SUITE_MS, NARROWABLE } from '../checks/narrow.ts';
import { nearnessOf } from '../checks/nearness.ts';
import type { CheckResult } from '../checks/result.ts';
import { byKey, isIn, testKey, type TestResult, withStatus } from '../ledger/ledger.ts';
import type { Project } from '../projects/project.ts';
import { changedLines } from './code/lines.ts';
import type { Parts } from './parts.ts';
import type { Subject } from './scenario.ts';

// Which tests an experiment starts. A short suite can afford any of them, and a long one only a share of its time.

const SHARE = { unedited: 0.02, wider: 0.15 };

/** The passing tests in the files that have changed, or that show the change. Undefined for a check with no ledger. */
export function nearTests({ now }: Subject, parts: Parts, failToPass: readonly TestResult[]): TestResult[] | undefined {
  const [files, shown] = [[...new Set(failToPass.map(({ file }) => file)), ...parts.tests], byKey(failToPass)];
  const near = withStatus(now.ledger, 'passed').filter((test) => isIn(files, test) || shown.has(testKey(test)));
  const edited = editedTests(now.ledger?.tests ?? [], parts, 'added');
  return now.ledger && affordable(near, now, (test) => edited.has(test) || shown.has(testKey(test)));
}

/** Of a long suite: the tests that are needed, and the quickest of the others. */
export function affordable(
  tests: readonly TestResult[],
  now: CheckResult,
  isNeeded: (test: TestResult) => boolean,
): TestResult[] {
  let leftMs = isLong(now) ? SHARE.unedited * now.durationMs : Infinity;
  const quickestFirst = tests.filter((test) => !isNeeded(test)).sort((a, b) => (a.ms ?? 0) - (b.ms ?? 0));
  const tooSlow = new Set(quickestFirst.filter(({ ms = 0 }) => (leftMs -= ms) < 0));
  return tests.filter((test) => !tooSlow.has(test));
}

/** Of all the tests of one run, those with such a line between their start and the next test's, or with no known start. */
export function editedTests(tests: readonly TestResult[], parts: Parts, side: 'added' | 'removed'): Set<TestResult> {
  const byFile = groupBy(tests, ({ file }) => file);
  return new Set(
    parts.files.flatMap((file) => {
      const own = byFile.get(file.path) ?? [];
      const starts = own.flatMap(({ line }) => line ?? []).sort((a, b) => a - b);
      const lines = own.length > 0 ? [...changedLines(file)[side]] : [];
      const edited = new Set(lines.map((line) => starts.findLast((start) => start <= line)));
      return own.filter(({ line }) => line === undefined || edited.has(line));
    }),
  );
}

/**
 * The tests to trace when the near ones are not enough. Undefined for all of them. Of a long suite it is the nearest
 * file, and as many of the next as fit.
 */
export function widerTests(subject: Subject, parts: Parts, checkout: Project): TestResult[] | undefined {
  const { now } = subject;
  if (!isLong(now)) return undefined;
  const [passed, near] = [withStatus(now.ledger, 'passed'), new Set(nearTests(subject, parts, []))];
  const timeOf = (tests: readonly TestResult[]) => tests.reduce((sum, { ms = 0 }) => sum + ms, 0);
  const loadingMs = Math.max(0, now.durationMs - timeOf(passed)) / new Set(passed.map(({ file }) => file)).size;
  let leftMs = SHARE.wider * Math.max(now.durationMs, timeOf(passed));
  const byFile = groupBy(
    passed.filter((test) => !near.has(test)),
    ({ file }) => file,
  );
  return [...nearnessOf([...byFile.keys()], parts.code, (path) => checkout.read(path))].flatMap(
    ([file, nearness], rank) => {
      const tests = byFile.get(file) ?? [];
      const ms = loadingMs + timeOf(tests);
      if (ms > leftMs && (rank > 0 || nearness === 0)) return [];
      leftMs -= ms;
      return tests;
    },
  );
}

/** One whose runner can't start some files alone gains too little by leaving tests out. */
function isLong({ durationMs, ledger }: CheckResult): boolean {
  const passed = withStatus(ledger, 'passed');
  return durationMs >= LONG_SUITE_MS && passed.length > 0 && passed.every(({ runner }) => NARROWABLE.test(runner));
}
