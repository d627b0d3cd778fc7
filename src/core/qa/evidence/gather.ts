import { readChange } from '../../change/change.ts';
import { languageOf } from '../../indexing/languages.ts';
import { listSome } from '../../text/units.ts';
import { commandLine, mayRunTests } from '../checks/check.ts';
import { type CheckResult, hasRegressed } from '../checks/result.ts';
import type { Checked } from '../checks/stage.ts';
import type { ChangeRunner } from '../checks/change-runner.ts';
import type { NewTest } from '../guard/find.ts';
import { type GuardReport, runGuard } from '../guard/guard.ts';
import { leafName, type TestResult, testTitle, withStatus } from '../ledger/ledger.ts';
import { isSource } from '../projects/coverage.ts';
import { describeCheck, describeFinding, type Proof } from '../report.ts';
import { type Breakages, findBreakages } from './breakages.ts';
import { runControl, type Watch } from './control.ts';
import { Experiments, type Subject } from './experiments.ts';
import { judgeRewritten, owes, runLeftTests, stillOwed } from './owed.ts';
import { type Evidence, evidenceFrom, type Reason } from './receipt.ts';
import { replayOldTests } from './replay.ts';
import { sabotage } from './sabotage.ts';
import { Sides } from './sides.ts';
import { findSigns, partsLeftOut } from './signs.ts';
import { runWithoutChange, type Showing } from './without.ts';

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
  const subjects = await subjectsOf(runner, checks);
  const sides = new Sides(
    change.paths,
    guarded.files,
    subjects.map(({ check }) => check),
    checks.flatMap(({ ledger }) => ledger?.tests ?? []),
  );
  const experiments = new Experiments(runner);
  const refutations = [...breakagesIn(groundwork), ...(await debtsOf(runner, checks))];
  const without =
    refutations.length === 0 || request.wantsProofs ? await runWithoutChange(subjects, sides, experiments) : undefined;
  const proofs = guarded.newTests.map((test) => proofOf(test, without?.statuses ?? new Map()));
  if (!without || refutations.length > 0) return { evidence: evidenceFrom({ reasons: refutations }), proofs };

  const reasons: Reason[] = [];
  for (const { subject, tests } of await replayOldTests(subjects, sides, experiments)) {
    const whole: Reason = {
      kind: 'expectation-changed',
      message: `With the tests as they were, ${subject.check.name} fails.`,
    };
    reasons.push(...(tests.length > 0 ? judgeRewritten(tests, request) : [whole]));
  }
  const controls: (Watch | Reason)[] = [];
  for (const showing of without.showings) controls.push(await runControl(showing, sides, experiments));
  const watches = controls.filter((each) => 'subject' in each);
  const showings = without.showings.filter(({ subject }) => watches.some((watch) => watch.subject === subject));
  const shown = showings.flatMap(({ tests }) => tests);
  const breakages = await breakagesOf(sides, watches.length > 0 ? experiments.notTried : []);
  const confinement = watches.length > 0 ? await runner.confinement() : undefined;
  if (confinement?.kind === 'bare' && breakages.mutants.length + breakages.functions.length > 0)
    reasons.push({ kind: 'not-run', message: `No mutant was run, since ${confinement.advice}` });
  const sabotaged =
    confinement && confinement.kind !== 'bare' ? await sabotage(breakages, watches, sides, experiments) : undefined;

  reasons.push(
    ...controls.filter((each) => 'kind' in each),
    ...(controls.length === 0 ? [whyNothingShows(sides, breakages.changesCode, subjects, experiments)] : []),
    ...(sabotaged?.reasons ?? []),
    ...findSigns(sides, shown, place.checkout),
    ...(shown.length > 0 ? partsLeftOut(request.task ?? '', breakages.untouched, sides, shown) : []),
    ...doubtsIn(groundwork),
    ...(await droppedTests(runner)),
  );
  if (showings.length > 0 && showings.every(({ isWeak }) => isWeak) && !sabotaged?.checksResults)
    reasons.push({
      kind: 'weak',
      message:
        'Without the change its tests fail only to import or to compile, and they were not seen to notice a wrong result.',
    });
  // A task's own check, or a test that was there before, may well be about words.
  const isSelfMade = ({ subject, tests }: Showing) =>
    !subject.isOwn && tests.length > 0 && tests.every(({ file }) => sides.tests.includes(file));
  if (showings.length > 0 && breakages.isOnlyWords && showings.every(isSelfMade))
    reasons.push({
      kind: 'no-code',
      message: 'Apart from its tests, it changes only comments, docs or layout, so nothing could be broken.',
    });
  if (showings.length > 0 && experiments.notTried.some((each) => each.includes('as they were')))
    reasons.push({ kind: 'not-run', message: 'The tests as they were could not be run within the budget.' });
  const fail_to_pass = showings.flatMap(({ subject, tests }) =>
    tests.length > 0 ? tests.map(testTitle) : subject.check.name,
  );
  return {
    evidence: evidenceFrom({
      ...sabotaged,
      reasons,
      fail_to_pass: [...new Set(fail_to_pass)],
      not_tried: experiments.notTried,
    }),
    proofs,
  };
}

async function subjectsOf(runner: ChangeRunner, results: readonly CheckResult[]): Promise<Subject[]> {
  const { settings, baseline } = runner.request;
  const subjects: Subject[] = [];
  for (const now of results) {
    const check = settings.checks.find((each) => each.name === now.name && commandLine(each) === now.command);
    const known = baseline?.find(({ name }) => name === now.name);
    const base =
      check &&
      (now.ledger
        ? await runner.resultAtBase(check)
        : (known ?? (mayRunTests(check) ? await runner.resultAtBase(check) : undefined)));
    subjects.push({ check: check ?? { name: now.name, command: now.command }, now, base, isOwn: !check });
  }
  return subjects;
}

function breakagesIn({ checks, findings }: Checked): Reason[] {
  const messages = [
    ...checks.flatMap((check) => (hasRegressed(check) ? `${check.name} ${describeCheck(check)}.` : [])),
    ...findings.flatMap((found) => (found.severity === 'error' ? describeFinding(found) : [])),
  ];
  return messages.slice(0, 10).map((message) => ({ kind: 'broken', message }));
}

async function debtsOf(runner: ChangeRunner, checks: readonly CheckResult[]): Promise<Reason[]> {
  const { task = '', owed = [], settings } = runner.request;
  const left = new Map(owed.flatMap(({ file, source }) => (source === undefined ? [] : [[file, source] as const])));
  const unpaid = await runLeftTests(left, settings.checks, (check, edits) => runner.runInWorkspace(check, edits));
  return [
    ...stillOwed(task, checks),
    ...unpaid.map((test) => owes(`The reviewer's test ${testTitle(test)} still fails: ${test.failure?.message}`)),
  ];
}

async function breakagesOf({ product }: Sides, notTried: string[]): Promise<Breakages> {
  const all: Breakages = {
    functions: [],
    mutants: [],
    changesCode: false,
    isOnlyWords: product.length > 0,
    untouched: [],
  };
  const unknown: string[] = [];
  for (const file of product) {
    const found = await findBreakages(file);
    const language = languageOf(file.path, file.after);
    if (!found && (isSource(file.path) || /^(?:bash|powershell|sql)$/.test(language))) unknown.push(file.path);
    all.isOnlyWords &&= found?.isOnlyWords ?? language === 'markdown';
    all.functions.push(...(found?.functions ?? []));
    all.mutants.push(...(found?.mutants ?? []));
    all.untouched.push(...(found?.untouched ?? []));
    all.changesCode ||= found?.changesCode ?? isSource(file.path);
  }
  if (unknown.length > 0) notTried.push(`breaking ${listSome(unknown)}, whose language Polaris can't break`);
  return all;
}

function whyNothingShows(
  sides: Sides,
  changesCode: boolean,
  subjects: readonly Subject[],
  { notTried }: Experiments,
): Reason {
  if (notTried.length > 0)
    return { kind: 'not-run', message: 'The tests could not be run without the change within the budget.' };
  if (subjects.some(({ isOwn }) => isOwn))
    return {
      kind: 'passes-without',
      message: "The task's own check passes without the change too, so it shows nothing.",
    };
  if (!changesCode)
    return { kind: 'no-code', message: 'No test or check shows this change, which is not to code that runs.' };
  if (sides.tests.length === 0)
    return { kind: 'no-test', message: 'No test fails without this change and passes with it.' };
  const hasPass = ({ check, now }: Subject) =>
    now.ledger ? withStatus(now.ledger, 'passed').length > 0 : now.status === 'passed' && mayRunTests(check);
  return subjects.some(hasPass)
    ? {
        kind: 'passes-without',
        message: 'The new and changed tests pass without the change too, so they show nothing.',
      }
    : { kind: 'not-run', message: 'No test was seen to pass with this change, so none can show it.' };
}

function doubtsIn({ findings, gaps }: Checked): Reason[] {
  const warnings = findings.filter(({ rule }) => rule !== 'test-flaky');
  return [
    ...warnings.slice(0, 10).map((found): Reason => ({ kind: 'suspect', message: describeFinding(found) })),
    ...gaps.flatMap(({ kind, message }): Reason[] =>
      kind === 'code-uncovered' ? [{ kind: 'unchecked', message: `Changed, but ${message}.` }] : [],
    ),
  ];
}

/** The guard reads the change since each earlier turn, in which it finds a test that was written and then given up. */
async function droppedTests({ change, request: { drafts = [], signal } }: ChangeRunner): Promise<Reason[]> {
  const messages = new Set<string>();
  for (const base of drafts) {
    const { findings } = await runGuard({
      change: await readChange(change.repository, base, change.tree, change.folder),
      allow: [],
      signal,
    });
    for (const { rule, path, message } of findings)
      if (/^(?:test-(?:removed|skipped|undiscovered)|assertion-)/.test(rule))
        messages.add(`An earlier turn's test was given up, in ${path}: ${message}`);
  }
  return [...messages].slice(0, 5).map((message) => ({ kind: 'test-dropped', message }));
}

/** A test with several cases shows the change if any of them does. */
function proofOf({ path, line, name }: NewTest, statuses: ReadonlyMap<TestResult, Proof['status']>): Proof {
  const isIt = (test: TestResult) =>
    test.file === path && (leafName(test) === name || test.name.endsWith(name) || test.line === line);
  const found = [...statuses].flatMap(([test, status]) => (isIt(test) ? status : []));
  return {
    path,
    line,
    name,
    status: (['fails_at_base', 'passes_at_base'] as const).find((each) => found.includes(each)) ?? 'not_run',
  };
}
