import { groupBy } from '../../text/group.ts';
import { escapePattern } from '../../text/pattern.ts';
import type { Finding } from '../finding.ts';
import { testLanguageOf } from '../guard/paths.ts';
import { finding } from '../guard/rules.ts';
import { byKey, leafName, type Ledger, testKey, type TestResult } from '../ledger/ledger.ts';
import type { Project } from '../projects/project.ts';
import type { Trial } from './trial.ts';

const MAX_NAMED = 20;

/**
 * The tests that ran at the base and no longer do. One that its own file's change explains is left to the guard, or is
 * a warning if the guard did not read that test. Where the guard can read no test of the file, the count decides.
 */
export function findLostTests(now: Ledger, base: Ledger, { change, venue, guardedTests }: Trial): Finding[] {
  const [current, before] = [byKey(now.tests), byKey(base.tests)];
  const ran = now.tests.filter(({ status }) => status !== 'skipped');
  const gained = ran.filter((test) => !before.has(testKey(test)));
  const moved = new Set(gained.map(({ name }) => name));
  const [ranIn, gainedIn] = [groupBy(ran, ({ file }) => file), groupBy(gained, ({ file }) => file)];
  const wasIn = groupBy(base.tests, ({ file }) => file);
  const lost = base.tests.filter((test) => {
    const heir = current.get(testKey(test));
    return test.name && test.status !== 'skipped' && (heir ? heir.status === 'skipped' : !moved.has(test.name));
  });

  return [...groupBy(lost, ({ file }) => file)].flatMap(([file, tests]) => {
    const absent = tests.filter((test) => !current.has(testKey(test)));
    const isRenamed = absent.length <= (gainedIn.get(file)?.length ?? 0);
    const isChanged = change.paths.includes(file);
    const guarded = guardedTests?.filter(({ path }) => path === file).map(({ name }) => name);
    const isReadable = guarded ? guarded.length > 0 : testLanguageOf(file) !== undefined;
    // A title that is computed as the tests run may stand for any of them.
    const titles = new Set(wasIn.get(file)?.map(leafName));
    const isGuarded = (test: TestResult) => guarded?.some((name) => name === leafName(test) || !titles.has(name));
    const findingFor = (test: TestResult): Finding[] => {
      const isSkipped = current.has(testKey(test));
      // Gradle reports nothing for a module that is up to date.
      if (!isSkipped && (isRenamed || (test.runner === 'gradle' && !isChanged && !ranIn.has(file)))) return [];
      // A table's cases may come from the code under test.
      const isCase = (other: TestResult) =>
        leafName(other) === leafName(test) || (!isChanged && test.line && other.line === test.line);
      const isExplained = isChanged && isReadable && !isStillWritten(test, venue.checkout);
      const isMild = !isSkipped && (isExplained || ranIn.get(file)?.some(isCase) || test.name.startsWith('doctest'));
      if (isMild && isGuarded(test)) return [];
      const message = `"${test.name}" ran at the base, and ${isSkipped ? 'is skipped now' : 'no longer runs'}.`;
      const found = finding(
        isSkipped ? 'test-skipped' : 'test-removed',
        { path: file, line: test.line ?? 1, test: leafName(test) },
        message,
      );
      return [isMild ? { ...found, severity: 'warning' } : found];
    };
    return tests
      .flatMap(findingFor)
      .sort((a, b) => a.severity.localeCompare(b.severity))
      .slice(0, MAX_NAMED);
  });
}

function isStillWritten(test: TestResult, checkout: Project): boolean {
  return new RegExp(
    `(?:def|fn|func|void) ${escapePattern(leafName(test))}\\(|\\b(?:it|test)\\S*\\(\\s*["'\`]${escapePattern(leafName(test))}["'\`]`,
  ).test(checkout.read(test.file));
}
