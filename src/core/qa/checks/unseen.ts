import { extname } from 'node:path';
import { isWithin } from '../../text/paths.ts';
import { oneLine } from '../../text/printable.ts';
import { listSome } from '../../text/units.ts';
import type { Gap } from '../gap.ts';
import { discoveryOf, SUREST } from '../guard/paths.ts';
import { withStatus } from '../ledger/ledger.ts';
import { isForeignTest } from '../projects/foreign.ts';
import type { Project } from '../projects/project.ts';
import { type Check, mayRunTests } from './check.ts';
import type { CheckResult } from './result.ts';
import { textBehind } from './scripts.ts';

const STOPS_AT_A_FAILURE =
  /-(?:bail|fail-?fast|stop-on-\w+)\b(?<!no-fail-fast)|\bcargo (?:test|nextest)\b(?!.*--no-fail-fast)/;

const RUNNER_WITH_LEDGER =
  /(?:^|[;&|(\t]) *@?(?:(?:env(?: -i)?|\w+=\S*|uv run|npx|bundle exec|\S*python3? -m) +)*(?:\S*\/)?(?:pytest|unittest|vitest|jest|mocha|rspec|phpunit|(?:go|cargo) test|node --test)(?![\w./-])/m;

/** It passed with no ledger, although its runner writes one. Something in the change may have stood in for that. */
export function isSilentRunner(check: Check, { status, ledger }: CheckResult, checkout: Project): boolean {
  return status === 'passed' && !ledger && mayRunTests(check) && RUNNER_WITH_LEDGER.test(textBehind(check, checkout));
}

/** What a check that passed, or failed no worse than at the base, has left unknown. */
export function unseenTests(check: Check, result: CheckResult, checkout: Project): Gap[] {
  const { name, status, atBase, ledger } = result;
  const gap = (message: string): Gap[] => [{ kind: 'tests-unknown', message, paths: [check.cwd ?? '.'] }];
  if (!ledger && !mayRunTests(check)) return [];
  if (status === 'passed')
    return ledger
      ? []
      : gap(`${name} gave no results by test, so a test that was lost, or a run that ended early, would not be seen`);
  const why = atBase === 'same' && status !== 'no_tests' && whyCutShort(check, result, checkout);
  return why
    ? gap(`${name} fails as it does at the base, and ${why}, so a test that the change broke may not have run`)
    : [];
}

function whyCutShort(check: Check, { ledger }: CheckResult, checkout: Project): string | undefined {
  if (!ledger?.tests.length) return 'gave no results by test';
  const unloadable = withStatus(ledger, 'failed').filter(({ name }) => !name);
  if (unloadable.length > 0) return `can't load ${listSome(unloadable.map(({ file }) => file))}`;
  if (ledger.flaws.length > 0 || STOPS_AT_A_FAILURE.test(textBehind(check, checkout))) return 'stops there';
  const files = new Set(ledger.tests.map(({ file }) => file));
  const endings = new Set([...files].map((file) => extname(file)).filter((ending) => ending !== '.rs'));
  const idle = checkout.files.filter(
    (path) =>
      endings.has(extname(path)) &&
      !files.has(path) &&
      !isForeignTest(path) &&
      isWithin(check.cwd ?? '.', path) &&
      discoveryOf(path) === SUREST,
  );
  return idle.length > 0 ? `ran nothing in ${listSome(idle)}` : undefined;
}

/** A base that was not run, or not as far as the tests that it has, can't show that one was lost. */
export function unseenAtBase(now: CheckResult, base: CheckResult | undefined, changed: ReadonlySet<string>): Gap[] {
  if (!base) {
    const message = `${now.name} could not be run at the base, so what the change did to its results is unknown`;
    return [{ kind: 'base-not-run', message, paths: [] }];
  }
  if (now.status !== 'passed' || base.status === 'passed' || base.status === 'no_tests') return [];
  const files = new Set(base.ledger?.tests.filter(({ name }) => name).map(({ file }) => file));
  const paths = [...new Set(now.ledger?.tests.map(({ file }) => file))].filter(
    (file) => !files.has(file) && !changed.has(file),
  );
  if (paths.length === 0) return [];
  const [failure] = base.failures;
  const cause = failure ? [failure.text, failure.message].filter(Boolean).join(': ') : base.output.split('\n').at(-1);
  const message = `at the base ${now.name} did not get to ${listSome(paths)}, so a test that was lost or skipped would not be seen: ${oneLine(cause || base.status, 200)}`;
  return [{ kind: 'base-unknown', message, paths }];
}
