import { isTestPath } from '../../change/test-files.ts';
import { oneLine } from '../../text/printable.ts';
import { listSome, plural } from '../../text/units.ts';
import type { Finding } from '../finding.ts';
import type { Gap } from '../gap.ts';
import { type Ledger, type TestResult, testTitle, withStatus } from '../ledger/ledger.ts';
import type { LedgerPair } from '../ledger/losses.ts';
import { optionally } from '../optional.ts';
import { isSource } from '../projects/coverage.ts';
import { describeCheck } from '../report.ts';
import type { GateRequest } from '../request.ts';
import { resultAtBase } from './base.ts';
import { type Check, commandLine } from './check.ts';
import { compareWithBase, differsByChance, failuresOfTheCopy } from './compare.ts';
import { excuseFlakyTests } from './flaky.ts';
import type { Compared } from './found.ts';
import { type CheckResult, type CheckSummary, hasRegressed, type Rewrite } from './result.ts';
import { runCheck, type Place } from './run.ts';
import type { ChangeRunner } from './change-runner.ts';
import { isSilentRunner, unseenAtBase, unseenTests } from './unseen.ts';

const MAX_FAILURES_TOLD = 10;

export interface Judged extends Compared {
  /** Its flaky tests. */
  findings: Finding[];
  gaps: Gap[];
  /** Only where a test that is missing now would mean something. */
  ledgers?: LedgerPair;
}

/** Whether these tests of a check, when they are run alone, are seen to run nothing that has changed. */
export type IsApart = (check: Check, now: CheckResult, tests: readonly TestResult[]) => Promise<boolean>;

/** Runs one check, and compares it with the base, test by test. */
export async function judgeCheck(
  check: Check,
  place: Place,
  request: GateRequest,
  runner: ChangeRunner | undefined,
  isApart?: IsApart,
): Promise<Judged> {
  const first = await runAloud(check, place, request);
  const isBase = runner?.change.paths.length === 0;
  const known = request.baseline?.find(({ name, command }) => name === check.name && command === commandLine(check));
  const wantsBase =
    runner && !isBase && (isSilentRunner(check, first, place.checkout) || needsBase(first, request, known));
  const base = wantsBase ? await resultAtBase(check, first, runner) : undefined;
  const {
    result,
    findings,
    gaps: flukes,
  } = await excuseFlakyTests(first, {
    base: base?.ledger,
    onChange(only) {
      request.onEvent?.({ type: 'check', name: check.name, atBase: false });
      return !only && runner && !isBase && place.workspace ? runner.runAfresh(check) : runCheck(check, place, { only });
    },
    onBase: isBase ? undefined : async (only) => runner?.runAtBase(check, { only }),
    isApart: async (tests) => (await isApart?.(check, first, tests)) ?? false,
  });
  if (result.ledger || result.status !== 'passed') await runner?.remember(check, result);

  // A failure that was not seen again excuses nothing. With the same files, though, this run is the base's.
  const unseen = known?.status === 'passed' ? known : undefined;
  const compared = compareWithBase(result, base ?? unseen ?? (isBase ? result : undefined));
  if (
    base &&
    compared.atBase === 'different' &&
    (await differsByChance(result, base, async () => runner?.runAtBase(check)))
  )
    compared.atBase = 'same';
  const doubt = runner && base && compared.atBase === 'same' && (await doubtBase(check, compared, base, runner));
  const ruling = doubt || acceptIgnoredFailures(check, compared);
  const { result: final, gaps } = runner && !isBase ? await judgeRewrites(check, first, ruling, runner) : ruling;
  const now = result.ledger ?? (isSilentRunner(check, result, place.checkout) ? { tests: [], flaws: [] } : undefined);
  // A failure that stops the run explains the tests that did not get their turn.
  const isExplained = result.status !== 'passed' && result.status !== 'no_tests' && compared.atBase !== 'same';
  return {
    check,
    result: final,
    base,
    findings: findings.map((found) => ({ ...found, check: check.name })),
    gaps: [
      ...flukes,
      ...gaps,
      ...unseenTests(check, final, place.checkout),
      ...(wantsBase ? unseenAtBase(final, base, new Set(runner.change.paths)) : []),
    ],
    ledgers: now && base?.ledger && !isExplained ? { check: check.name, now, base: base.ledger } : undefined,
  };
}

/** Tells how far it got as soon as that is known, since the user may stop the gate at any time. */
async function runAloud(check: Check, place: Place, { onEvent }: GateRequest): Promise<CheckResult> {
  const { name } = check;
  const tell = (outcome: string, ledger: Ledger | undefined) => {
    const failed = withStatus(ledger, 'failed').slice(0, MAX_FAILURES_TOLD).map(testTitle);
    onEvent?.({ type: 'checked', name, outcome, failed });
  };
  const onStop = (ledger: Ledger | undefined) => {
    const [passed, failed] = [withStatus(ledger, 'passed').length, withStatus(ledger, 'failed').length];
    tell(
      `was stopped${passed + failed > 0 ? ` after ${plural(passed + failed, 'test')}, of which ${failed} failed` : ''}`,
      ledger,
    );
  };
  onEvent?.({ type: 'check', name, atBase: false });
  const result = await runCheck(check, place, { onStop });
  tell(describeCheck(result), result.ledger);
  return result;
}

function needsBase(now: CheckResult, { submitted }: GateRequest, known: CheckSummary | undefined): boolean {
  if (now.status === 'passed') return now.ledger !== undefined;
  // A tree is not let through because its checks have ceased to start, or to end, at the base too.
  return !submitted || known?.status === now.status || (now.status !== 'missing' && now.status !== 'timed_out');
}

type Ruling = Pick<Judged, 'result' | 'gaps'>;

/** A failure at the base is no excuse if its workspace was the cause. */
async function doubtBase(
  check: Check,
  now: CheckResult,
  base: CheckResult,
  runner: ChangeRunner,
): Promise<Ruling | undefined> {
  const tests = await failuresOfTheCopy(now, base, (only) =>
    optionally(runner.request, 'the checks could not be run in a copy', () =>
      runner.runInWorkspace(check, undefined, { only }),
    ),
  );
  if (tests.length === 0) return undefined;
  const cause = withStatus(base.ledger, 'failed').find(({ file }) => file === tests[0]?.file)?.failure?.message ?? '';
  const message = `whether ${listSome(tests.map(testTitle))} passed at the base is unknown: in a copy of the project it fails with "${oneLine(cause, 150)}"`;
  const paths = [...new Set(tests.map(({ file }) => file))];
  return { result: { ...now, atBase: 'different' }, gaps: [{ kind: 'base-unknown', message, paths }] };
}

/** A check that mends what it is given, as with `--fix` or `--update-snapshots`, has passed other files than the change's. */
async function judgeRewrites(check: Check, first: CheckResult, ruling: Ruling, runner: ChangeRunner): Promise<Ruling> {
  const { change, place, request } = runner;
  // Any other new file may be a report that an earlier run has left.
  const all = (first.rewrites ?? []).filter(
    ({ path }) => isSource(path) || isTestPath(path) || change.pathsBefore.includes(path),
  );
  if (all.length === 0 || hasRegressed(ruling.result)) return ruling;
  const isIn = (run: CheckResult | undefined, { path }: Rewrite) => run?.rewrites?.some((each) => each.path === path);
  const base = await runner.resultAtBase(check);
  const fresh = all.filter((each) => base && !isIn(base, each));
  // In the user's checkout, somebody may have saved a file meanwhile.
  const again =
    fresh.length > 0 && !place.workspace
      ? await optionally(request, 'the checks could not be run in a copy', () => runner.runInWorkspace(check))
      : first;
  const rewrites = fresh.filter((each) => isIn(again, each));
  if (rewrites.length > 0) {
    const failures = rewrites.map(({ path }) => ({ text: `${path}: the check rewrites this file`, path }));
    const output = ['Make these edits a part of the change:', ...rewrites.map(({ diff }) => diff)].join('\n').trim();
    const atBase = base?.status === 'passed' ? 'passed' : 'different';
    const result = {
      ...ruling.result,
      status: 'failed',
      isRewriter: true,
      atBase,
      rewrites,
      failures,
      output,
    } as const;
    return { ...ruling, result };
  }
  const paths = all.map(({ path }) => path).filter((path) => change.paths.includes(path));
  const message = `${listSome(paths)} changed while ${check.name} ran, so its result may be that of another text`;
  return {
    ...ruling,
    gaps: [...ruling.gaps, ...(paths.length > 0 ? [{ kind: 'files-rewritten', message, paths } as const] : [])],
  };
}

/** A command may have been written to pass over the failures that the base has. */
function acceptIgnoredFailures(check: Check, result: CheckResult): Ruling {
  const { name, status, exitCode, atBase, ledger, failures } = result;
  if (status !== 'failed' || exitCode !== 0 || atBase !== 'same' || check.results || ledger?.flaws.length)
    return { result, gaps: [] };
  const message = `${name} exits with 0 although ${plural(failures.length, 'test')} failed, as at the base`;
  return {
    result: { ...result, status: 'passed', atBase: undefined, failures: [], output: '' },
    gaps: [{ kind: 'failures-ignored', message, paths: [check.cwd ?? '.'] }],
  };
}
