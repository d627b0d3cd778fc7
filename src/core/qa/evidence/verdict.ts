import { listSome } from '../../text/units.ts';
import { mayRunTests } from '../checks/check.ts';
import { testTitle, withStatus } from '../ledger/ledger.ts';
import { isSource } from '../projects/coverage.ts';
import { judgeChance } from './apart.ts';
import { causeOf, isConfirmed, judgeControl, selfMade } from './control.ts';
import { judgeKillers, judgeMutants } from './mutation.ts';
import { bringsTests, type FailToPass, failToPassIn, statusesWithoutChange } from './new-tests.ts';
import { judgeOldTests } from './old-tests.ts';
import type { Debts } from './owed.ts';
import { isDeleted, isProse, type Parts } from './parts.ts';
import { judgeDeleted, judgeReach } from './reach.ts';
import { type Evidence, evidenceFrom, type Reason } from './receipt.ts';
import { describeUnknown, finishedOf, type Run, runsOf, type Subject } from './scenario.ts';
import { judgeUndone } from './undone.ts';

/** All that is known of a change without an experiment. */
export interface Facts {
  parts: Parts;
  /** Each check, with its outcome on the change. */
  subjects: readonly Subject[];
  debts: Debts;
  /** The new tests that no ledger has as run, as for want of a feature or a platform. */
  idleTests?: readonly string[];
  /** What the checks, the guard and a reading of the diff hold against it. */
  reasons: readonly Reason[];
}

/**
 * The level, as a pure function of the outcomes. Each kind of scenario is judged from its finished runs alone, and any
 * other run is a reason by itself, so nothing unknown can be taken for a pass.
 */
export function judgeEvidence(facts: Facts, runs: readonly Run[]): Evidence {
  const { parts } = facts;
  const found = failToPassIn(runs);
  const shown = confirmedIn(parts, runs);
  const isShown = shown.length > 0;
  const unshown = found.length === 0 ? whyNothingShows(facts, runs) : [];
  const reach = judgeReach(parts, isShown, runs);
  const mutants = judgeMutants(parts, runs);
  const unknown = runs.filter(({ outcome }) => outcome.kind !== 'finished');
  // A mutant that runs for ever is to be expected. It counts as one that the tests have missed.
  const gaps = unknown.filter(({ scenario, outcome }) => scenario.kind !== 'mutant' || outcome.kind !== 'timed-out');
  const untraceable = parts.effective.filter(
    (path) => isProgram(path) && !parts.code.some((code) => code.path === path),
  );

  return evidenceFrom({
    reasons: [
      ...unshown.filter(({ kind }) => kind === 'no-code'),
      ...judgeOldTests(runs, facts.debts),
      ...unshown.filter(({ kind }) => kind !== 'no-code'),
      ...found.flatMap((each) => judgeControl(each, parts, runs)),
      ...reach.reasons,
      ...mutants.reasons,
      ...judgeKillers(runs),
      ...(isShown ? [...judgeChance(shown, parts, runs), ...judgeUndone(runs), ...judgeDeleted(parts, runs)] : []),
      ...(isShown ? judgeStrength(shown, parts, mutants.noticed.length) : []),
      ...facts.reasons,
      ...gaps.slice(0, 1).map((run): Reason => ({ kind: 'not-run', message: `Unknown: ${describeUnknown(run)}.` })),
    ],
    fail_to_pass: [
      ...new Set(shown.flatMap(({ subject, tests }) => (tests.length > 0 ? tests.map(testTitle) : subject.check.name))),
    ],
    noticed: mutants.noticed,
    unnoticed: mutants.unnoticed,
    unreached: reach.unreached,
    not_tried: [
      ...new Set(unknown.flatMap((run) => describeUnknown(run) ?? [])),
      ...reach.not_tried,
      ...(isShown && untraceable.length > 0
        ? [`tracing and mutating ${listSome(untraceable)}, whose language Polaris can't trace`]
        : []),
    ],
  });
}

/** What fails without the change, and passes with it in the same workspace. */
export function confirmedIn(parts: Parts, runs: readonly Run[]): FailToPass[] {
  return failToPassIn(runs).filter((each) => isConfirmed(each, parts, runs));
}

function isProgram(path: string): boolean {
  return isSource(path) || /\.(?:(?:ba|z)?sh|ps1|sql)$/.test(path);
}

function judgeStrength(shown: readonly FailToPass[], parts: Parts, killed: number): Reason[] {
  const isWords = (path: string) =>
    isProse(path) || parts.code.some((each) => each.path === path && each.depth === 'words');
  const isSelfMade = (each: FailToPass) => each.tests.length > 0 && selfMade(each, parts).length === each.tests.length;
  if (parts.product.length > 0 && parts.product.every(({ path }) => isWords(path)) && shown.every(isSelfMade))
    return [{ kind: 'no-code', message: 'Apart from its tests, it changes only comments, docs or layout.' }];
  if (killed > 0 || shown.some(({ isWeak }) => !isWeak)) return [];
  const message =
    'Without the change its tests fail only to import or to compile, and they were not seen to notice a wrong result.';
  return [{ kind: 'weak', message }];
}

function whyNothingShows({ parts, subjects, idleTests = [] }: Facts, runs: readonly Run[]): Reason[] {
  const because = (kind: Reason['kind'], message: string) => [{ kind, message }];
  if (runsOf(runs, 'new-tests').some(({ outcome }) => outcome.kind !== 'finished')) return [];
  if (subjects.some(({ isOwn }) => isOwn))
    return because('passes-without', "The task's own check passes without the change too, so it shows nothing.");
  const code = parts.effective.filter(isSource);
  if (code.length === 0)
    return because('no-code', 'No test or check shows this change, which is not to code that runs.');
  const noTest = because('no-test', 'No test fails without this change and passes with it.');
  if (!bringsTests(parts))
    return code.every((path) => isDeleted(parts.files, path))
      ? because('no-code', 'It only deletes code, and no test shows that nothing needs it.')
      : noTest;

  const hasPass = ({ check, now }: Subject) =>
    now.ledger ? withStatus(now.ledger, 'passed').length > 0 : now.status === 'passed' && mayRunTests(check);
  if (!subjects.some(hasPass))
    return because('not-run', 'No test was seen to pass with this change, so none can show it.');
  if (idleTests.length > 0)
    return because('not-run', `No check runs ${listSome(idleTests)} here, and no other test shows the change.`);
  const statuses = statusesWithoutChange(runs);
  const [first] = finishedOf(runs, 'new-tests');
  if (!first || statuses.length === 0 || statuses.some(([, status]) => status !== 'not_run'))
    return because('passes-without', 'The new and changed tests pass without the change too, so they show nothing.');
  return first.scenario.written?.length === 0
    ? noTest
    : because('not-run', `The new and changed tests did not run without the change: ${causeOf(first.outcome)}`);
}
