import type { Change } from '../../change/change.ts';
import { holdsTests, isTestPath } from '../../change/test-files.ts';
import { isWithin } from '../../text/paths.ts';
import { SECOND } from '../../text/units.ts';
import type { Gap } from '../gap.ts';
import type { TestResult } from '../ledger/ledger.ts';
import { isSource } from '../projects/coverage.ts';
import type { ChangeRequest } from '../request.ts';
import type { Check } from './check.ts';
import { nearnessOf } from './nearness.ts';
import { type CheckSummary, hasFailed } from './result.ts';

export const LONG_SUITE_MS = 30 * SECOND;
/** These can be told to run some files alone. */
export const NARROWABLE = /^(?:pytest|vitest|jest|node|go)$/;
/** A sign that up to eight files share makes each of them matter. */
const NEAR_ENOUGH = 1 / 8;
const PROSE = /\.(?:md|rst|adoc)$/i;

/** The checks that are worth narrowing, if together they take at least `longMs`. A failure is compared in a whole run. */
export function longSuite(baseline: readonly CheckSummary[], longMs: number): CheckSummary[] {
  const suite = baseline.filter(({ runners }) => runners?.every((runner) => NARROWABLE.test(runner)));
  const isLong = suite.reduce((sum, { durationMs }) => sum + durationMs, 0) >= longMs;
  return isLong && !baseline.some(hasFailed) ? suite : [];
}

/** The request, with each check of its long suite narrowed to the test files that matter to the change. */
export async function narrowed(
  request: ChangeRequest,
  change: Change,
): Promise<{ request: ChangeRequest; gaps: Gap[] }> {
  const { suite = [], settings, owed = [] } = request;
  const files =
    suite.length > 0 &&
    (await filesThatMatter(
      change,
      owed.map(({ file }) => file),
    ));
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
async function filesThatMatter(change: Change, owed: readonly string[]): Promise<string[] | undefined> {
  const { paths, pathsAfter, read } = change;
  const changed = paths.filter((path) => !PROSE.test(path) || isTestPath(path));
  if (!changed.every((path) => holdsTests(path) || (isSource(path) && !isTestPath(path) && !/config\./.test(path))))
    return undefined;
  const { readChangedCode } = await import('../evidence/code/reading.ts');
  const sources = change.files.filter(({ path }) => changed.includes(path) && !holdsTests(path));
  const code = [];
  for (const file of sources) code.push({ path: file.path, touched: (await readChangedCode(file))?.touched ?? [] });
  const files = [...nearnessOf(pathsAfter.filter(holdsTests), code, read)].flatMap(([path, nearness]) =>
    nearness >= NEAR_ENOUGH || changed.includes(path) || owed.includes(path) ? path : [],
  );
  return files.length > 0 || changed.length === 0 ? files : undefined;
}
