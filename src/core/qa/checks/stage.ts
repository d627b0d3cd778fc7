import { hideToolFolders } from '../../change/tool-folders.ts';
import { listSome, plural } from '../../text/units.ts';
import type { Finding } from '../finding.ts';
import type { Gap } from '../gap.ts';
import { testTitle } from '../ledger/ledger.ts';
import { optionally } from '../optional.ts';
import { uncheckedProjects, uncoveredCode } from '../projects/coverage.ts';
import { isWithin } from '../projects/project.ts';
import { describeCheck } from '../report.ts';
import type { GateRequest } from '../request.ts';
import { type Check, commandLine, dueChecks, mayRunTests } from './check.ts';
import { compareWithBase, failuresOfTheCopy } from './compare.ts';
import { excuseFlakyTests } from './flaky.ts';
import { findLostTests } from './lost.ts';
import type { CheckResult } from './result.ts';
import { runCheck, type Venue } from './run.ts';
import { staleBuilds } from './stale-builds.ts';
import type { Trial } from './trial.ts';

const RUNNER_WITH_LEDGER =
  /^(?:uv run |npx |bundle exec )?(?:\S*python3? -m )?(?:\S*\/)?(?:pytest|unittest|vitest|jest|mocha|rspec|phpunit|(?:go|cargo) test|node --test)\b/;

export interface Checked {
  checks: CheckResult[];
  findings: Finding[];
  gaps: Gap[];
}

/** Runs the checks that are due, and compares each with the base, test by test. Outside git there is no `trial`. */
export async function runChecks(venue: Venue, request: GateRequest, trial: Trial | undefined): Promise<Checked> {
  const { settings, extraChecks = [], onlyDue } = request;
  const changed = trial?.change.paths ?? [];
  const due = onlyDue ? dueChecks(settings.checks, changed) : settings.checks;
  const parts: Checked[] = [];
  try {
    for (const check of due) parts.push(await judgeCheck(check, venue, request, trial));
    for (const check of request.displacedChecks ?? [])
      parts.push(ifRegressed(await judgeCheck(check, venue, request, trial)));
    // A task's own check is expected to fail until the task is done, so the base is no excuse for it.
    for (const command of extraChecks)
      parts.push(await judgeCheck({ name: command, command }, venue, request, undefined));
  } finally {
    if (!venue.workspace) await hideToolFolders(venue.checkout.folder, venue.checkout.files);
  }
  const waiting = settings.checks.filter((check) => !due.includes(check)).map(({ name }) => name);
  const gaps: Gap[] = [
    ...parts.flatMap((part) => part.gaps),
    ...(trial ? staleBuilds(trial.change) : []),
    ...(waiting.length > 0
      ? [{ kind: 'check-not-due' as const, message: `not due: ${listSome(waiting, 5)}`, paths: [] }]
      : []),
    ...(request.isPartial ? [] : uncheckedProjects(venue.checkout, settings.checks)),
    ...(request.isPartial || extraChecks.length > 0 ? [] : uncoveredCode(venue.checkout, settings.checks, changed)),
  ];
  return { checks: parts.flatMap(({ checks }) => checks), findings: parts.flatMap(({ findings }) => findings), gaps };
}

async function judgeCheck(
  check: Check,
  venue: Venue,
  request: GateRequest,
  trial: Trial | undefined,
): Promise<Checked> {
  request.onEvent?.({ type: 'check', name: check.name, atBase: false });
  const first = await runCheck(check, venue);
  const isBase = trial?.change.paths.length === 0;
  const base = trial && !isBase ? await baseFor(check, first, trial) : undefined;
  const { result, findings } = await excuseFlakyTests(first, {
    base: base?.ledger,
    onChange: (only) => runCheck(check, venue, { only }),
    onBase: isBase ? undefined : async (only) => trial?.runAtBase(check, { only }),
  });
  if (result.ledger || result.status !== 'passed') await trial?.remember(check, result);

  const compared = compareWithBase(result, isBase ? baselineOf(check, request, result) : base);
  const ledger = result.ledger ?? (isSilentRunner(check, result) ? { tests: [], flaws: [] } : undefined);
  // A failure that stops the run explains the tests that did not get their turn.
  const isExplained = result.status !== 'passed' && result.status !== 'no_tests' && compared.atBase !== 'same';
  const lost = trial && ledger && base?.ledger && !isExplained ? findLostTests(ledger, base.ledger, trial) : [];
  const doubted = trial && base && compared.atBase === 'same' && (await doubtBase(check, compared, base, trial));
  return {
    ...(doubted || excuse(check, compared, trial?.change.paths ?? [])),
    findings: [...findings, ...lost].map((found) => ({ ...found, check: check.name })),
  };
}

async function baseFor(check: Check, now: CheckResult, trial: Trial): Promise<CheckResult | undefined> {
  // Of a missing tool or a timeout, the base would only tell the same story, and slowly.
  const isTelling = now.status === 'failed' || now.status === 'no_tests';
  const known = baselineOf(check, trial.request, undefined);
  if (!now.ledger && !isSilentRunner(check, now)) return known ?? (isTelling ? trial.resultAtBase(check) : undefined);
  if (!isTelling && now.status !== 'passed') return known;
  const found = await trial.resultAtBase(check);
  // A copy may lack what the checkout has, so its failure excuses nothing that is known to have passed.
  return known?.status === 'passed' && found?.status !== 'passed' ? known : found;
}

/** A failure at the base is no excuse if the copy was its cause. */
async function doubtBase(
  check: Check,
  now: CheckResult,
  base: CheckResult,
  trial: Trial,
): Promise<Pick<Checked, 'checks' | 'gaps'> | undefined> {
  const tests = await failuresOfTheCopy(now, base, (only) =>
    optionally(trial.request, 'the checks could not be run in a copy', () =>
      trial.runInWorkspace(check, undefined, { only }),
    ),
  );
  if (tests.length === 0) return undefined;
  const message = `whether ${listSome(tests.map(testTitle))} passed at the base is unknown: it fails in a copy of the project, which may lack a folder that git ignores`;
  const paths = [...new Set(tests.map(({ file }) => file))];
  return { checks: [{ ...now, atBase: 'different' }], gaps: [{ kind: 'base-unknown', message, paths }] };
}

/** It passed with no ledger, although its runner writes one. Something in the change may have stood in for that. */
function isSilentRunner({ command }: Check, { status, ledger }: CheckResult): boolean {
  return status === 'passed' && !ledger && RUNNER_WITH_LEDGER.test(command);
}

function baselineOf(
  check: Check,
  { baseline }: GateRequest,
  otherwise: CheckResult | undefined,
): CheckResult | undefined {
  const known = baseline?.find(({ name, command }) => name === check.name && command === commandLine(check));
  if (!baseline) return otherwise;
  // The baseline has no ledger, and with the same files there is no test to tell apart.
  return known && otherwise && known.status === otherwise.status ? otherwise : known;
}

/** Turns into gaps the failures that say nothing about the change. */
function excuse(check: Check, result: CheckResult, changed: readonly string[]): Pick<Checked, 'checks' | 'gaps'> {
  const { name, status, exitCode, atBase, ledger } = result;
  const paths = [check.cwd ?? '.'];
  const isTouched = changed.some((path) => isWithin(check.cwd ?? '.', path));
  if (check.apartFrom && ((status === 'missing' && !isTouched) || (status === 'no_tests' && atBase === 'same')))
    return {
      checks: [],
      gaps: [
        { kind: 'project-unchecked', message: `${name} ${describeCheck({ ...result, atBase: undefined })}`, paths },
      ],
    };
  if (status === 'failed' && exitCode === 0 && atBase === 'same' && !check.results && !ledger?.flaws.length) {
    const message = `${name} exits with 0 although ${plural(result.failures.length, 'test')} failed, as at the base`;
    const passed: CheckResult = { ...result, status: 'passed', atBase: undefined, failures: [], output: '' };
    return { checks: [passed], gaps: [{ kind: 'failures-ignored', message, paths }] };
  }
  const message = `${name} gave no results by test, so a test that was lost, or a run that ended early, would not be seen`;
  const isBlind = !ledger && status === 'passed' && mayRunTests(check);
  return { checks: [result], gaps: isBlind ? [{ kind: 'tests-unknown', message, paths }] : [] };
}

/** A check that the change's own config would replace counts only for what the change broke. */
function ifRegressed({ checks, findings }: Checked): Checked {
  const isNew = ({ status, atBase, ledger }: CheckResult) =>
    status === 'failed' && (atBase === 'passed' || (atBase === 'different' && ledger !== undefined));
  return { checks: checks.filter(isNew), findings, gaps: [] };
}
