import type { ChangeRunner } from '../checks/change-runner.ts';
import { commandLine, mayRunTests } from '../checks/check.ts';
import { resultAtBase } from '../checks/base.ts';
import type { CheckResult } from '../checks/result.ts';
import type { Checked } from '../checks/stage.ts';
import type { NewTest } from '../guard/find.ts';
import type { GuardReport } from '../guard/guard.ts';
import { leafName, type TestResult, testTitle } from '../ledger/ledger.ts';
import { hasRun } from '../ledger/losses.ts';
import type { Project } from '../projects/project.ts';
import type { Proof } from '../report.ts';
import { traceFailToPass } from './apart.ts';
import { runControl } from './control.ts';
import { Experiments, outcomeOf } from './experiments.ts';
import { judgeMutants, mutantsByFate, runKillers, runMutants } from './mutation.ts';
import { failToPassIn, runNewTests, statusesWithoutChange } from './new-tests.ts';
import { doubtsIn, droppedTests, failuresIn, silentRunners, unpaidDebts } from './objections.ts';
import { runOldTests } from './old-tests.ts';
import { partsOf } from './parts.ts';
import { traceDeleted, traceStatements, traceWider } from './reach.ts';
import type { Evidence } from './receipt.ts';
import type { Run, Subject } from './scenario.ts';
import { findSigns, partsLeftOut } from './signs.ts';
import { runUndone } from './undone.ts';
import { confirmedIn, judgeEvidence } from './verdict.ts';

/** What the other stages have found. */
export interface Groundwork extends Checked {
  guarded: GuardReport;
}

export interface GatheredEvidence {
  evidence: Evidence;
  proofs: Proof[];
}

/** Asks the code whether the change does something, and whether its tests would notice if it were wrong. */
export async function gatherEvidence(runner: ChangeRunner, groundwork: Groundwork): Promise<GatheredEvidence> {
  const { request, change, place } = runner;
  const { guarded, checks } = groundwork;
  const subjects = checks.map((now) => subjectOf(runner, now));
  const parts = await partsOf(change.paths, guarded.files, subjects);
  const reasons = [...failuresIn(groundwork), ...(await unpaidDebts(runner, checks))];
  const isRefuted = reasons.length > 0;
  const runs = await runsAtBase(runner, subjects);
  const experiments = new Experiments(runner, parts, runs, subjects);

  if (!isRefuted || request.wantsProofs) await runNewTests(subjects, experiments);
  if (!isRefuted) {
    await runExperiments(subjects, place.checkout, experiments);
    const shown = confirmedIn(parts, runs);
    reasons.push(
      ...findSigns(parts, shown, place.checkout),
      ...partsLeftOut(request.task ?? '', parts, shown),
      ...silentRunners(shown, place.checkout),
      ...doubtsIn(groundwork, parts, runs),
      ...(await droppedTests(runner)),
    );
  }
  const statuses = statusesWithoutChange(runs);
  const ran = checks.flatMap(({ ledger }) => ledger?.tests.filter(hasRun) ?? []);
  const idleTests = guarded.newTests
    .filter((test) => ran.length > 0 && !ran.some((each) => isCaseOf(test, each)))
    .map(({ path, name }) => testTitle({ file: path, name }));
  return {
    evidence: judgeEvidence({ parts, subjects, debts: request, idleTests, reasons }, runs),
    proofs: guarded.newTests.map((test) => proofOf(test, statuses)),
  };
}

/** Those that can refute come first, and then the cheapest, since the budget may end at any time. */
async function runExperiments(
  subjects: readonly Subject[],
  checkout: Project,
  experiments: Experiments,
): Promise<void> {
  const { parts, runs } = experiments;
  await runOldTests(subjects, experiments);
  const found = failToPassIn(runs);
  for (const each of found) await runControl(each, experiments);
  const shown = confirmedIn(parts, runs);
  if (found.length > 0 && shown.length === 0) return;
  await traceStatements(subjects, shown, checkout, experiments);
  if (shown.length === 0) return;
  await traceFailToPass(shown, experiments);
  await runUndone(experiments);
  await traceDeleted(subjects, shown, checkout, experiments);
  await runMutants(experiments);
  if (judgeMutants(parts, runs).reasons.some(({ kind }) => kind === 'unnoticed')) {
    // A test further away may reach a survivor's line too.
    const sought = mutantsByFate(runs).survived.flatMap(({ statement }) => statement ?? []);
    for (const subject of subjects) await traceWider(subject, sought, checkout, experiments);
    await runMutants(experiments);
  }
  await runKillers(experiments);
}

function subjectOf({ request }: ChangeRunner, now: CheckResult): Subject {
  const check = request.settings.checks.find((each) => each.name === now.name && commandLine(each) === now.command);
  return { check: check ?? { name: now.name, command: now.command }, now, isOwn: !check };
}

/** The checks have run most of these already. */
async function runsAtBase(runner: ChangeRunner, subjects: readonly Subject[]): Promise<Run[]> {
  const runs: Run[] = [];
  for (const subject of subjects) {
    const { check, now, isOwn } = subject;
    const known = now.ledger ? undefined : runner.request.baseline?.find(({ name }) => name === now.name);
    if (isOwn || !(known || now.ledger || mayRunTests(check))) continue;
    const result = known ?? (await resultAtBase(check, now, runner));
    const outcome = result ? outcomeOf(result) : ({ kind: 'not-run', cause: 'which could not be started' } as const);
    runs.push({ scenario: { kind: 'base', subject }, outcome });
  }
  return runs;
}

/** A test with several cases shows the change if any of them does. */
function proofOf(test: NewTest, statuses: readonly [TestResult, Proof['status']][]): Proof {
  const { path, line, name } = test;
  const found = statuses.flatMap(([each, status]) => (isCaseOf(test, each) ? status : []));
  const status = (['fails_at_base', 'passes_at_base'] as const).find((each) => found.includes(each)) ?? 'not_run';
  return { path, line, name, status };
}

function isCaseOf({ path, line, name }: NewTest, test: TestResult): boolean {
  return test.file === path && (leafName(test) === name || test.name.endsWith(name) || test.line === line);
}
