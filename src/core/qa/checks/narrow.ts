import { posix } from 'node:path';
import type { Change } from '../../change/change.ts';
import { holdsTests, isTestPath } from '../../change/test-files.ts';
import type { Gap } from '../gap.ts';
import type { TestResult } from '../ledger/ledger.ts';
import { isSource } from '../projects/coverage.ts';
import { isWithin } from '../projects/project.ts';
import type { ChangeRequest } from '../request.ts';
import type { Check } from './check.ts';
import { type CheckSummary, hasFailed } from './result.ts';

/** These can be told to run some files alone. */
const NARROWABLE = /^(?:pytest|vitest|jest|node|go)$/;
const PROSE = /\.(?:md|rst|adoc)$/i;

/** The checks that are worth narrowing, if together they take at least `longMs`. A failure is compared in a whole run. */
export function longSuite(baseline: readonly CheckSummary[], longMs: number): CheckSummary[] {
  const suite = baseline.filter(({ runners }) => runners?.every((runner) => NARROWABLE.test(runner)));
  const isLong = suite.reduce((sum, { durationMs }) => sum + durationMs, 0) >= longMs;
  return isLong && !baseline.some(hasFailed) ? suite : [];
}

/** The request, with each check of its long suite narrowed to the test files that matter to the change. */
export function narrowed(request: ChangeRequest, change: Change): { request: ChangeRequest; gaps: Gap[] } {
  const { suite = [], settings, owed = [] } = request;
  const files =
    suite.length > 0 &&
    filesThatMatter(
      change,
      owed.map(({ file }) => file),
    );
  if (!files) return { request, gaps: [] };
  const checks = settings.checks.flatMap((check): Check[] => {
    const runners = suite.find(({ name }) => name === check.name)?.runners;
    if (!runners) return [check];
    const own = files.filter((file) => isWithin(check.cwd ?? '.', file));
    const only = own.flatMap((file) =>
      runners.map((runner): TestResult => ({ runner, file, name: '', status: 'passed' })),
    );
    return only.length > 0 ? [{ ...check, only }] : [];
  });
  const message = 'only the tests nearest to the change were run; the whole suite is run before it is committed';
  return {
    request: { ...request, settings: { ...settings, checks } },
    gaps: [{ kind: 'narrowed', message, paths: files }],
  };
}

/** Undefined if any test might matter, as after a change of settings or of the tests' set-up. */
function filesThatMatter({ paths, pathsAfter }: Change, owed: readonly string[]): string[] | undefined {
  const changed = paths.filter((path) => !PROSE.test(path) || isTestPath(path));
  if (!changed.every((path) => holdsTests(path) || (isSource(path) && !isTestPath(path) && !/config\./.test(path))))
    return undefined;
  const subjects = new Set(changed.map(subjectOf));
  const files = pathsAfter.filter((path) => holdsTests(path) && (subjects.has(subjectOf(path)) || owed.includes(path)));
  return files.length > 0 || changed.length === 0 ? files : undefined;
}

/** What a source file and its tests are both named after. Go's tests belong to their folder. */
function subjectOf(path: string): string {
  if (path.endsWith('.go')) return posix.dirname(path);
  const stem = posix.basename(path).replace(/^test_|(?:_test)?\..*/g, '');
  return /^(?:index|__init__)$/.test(stem) ? posix.basename(posix.dirname(path)) : stem;
}
