import { groupBy } from '../../text/group.ts';
import { listSome, plural } from '../../text/units.ts';
import { mayRunTests } from '../checks/check.ts';
import { namedAs } from '../ledger/identity.ts';
import { byKey, testKey, type TestResult, withStatus } from '../ledger/ledger.ts';
import { uncoveredCode } from '../projects/coverage.ts';
import type { Project } from '../projects/project.ts';
import type { Hit } from './code/probes.ts';
import type { Statement } from './code/statements.ts';
import { causeOf, isSound } from './control.ts';
import type { Experiments } from './experiments.ts';
import type { FailToPass } from './new-tests.ts';
import type { Parts } from './parts.ts';
import { describeLines, type Evidence, type Reason } from './receipt.ts';
import { type Finished, finishedOf, type Run, runsOf, type Scenario, type Subject } from './scenario.ts';
import { nearTests, widerTests } from './selection.ts';

type Trace = Run<Scenario, Finished>;

/** The tests of one check that ran a statement. `tests` is undefined if the check has no ledger. */
export interface Reach {
  subject: Subject;
  tests: TestResult[] | undefined;
  /** How long they took, with those that were traced beside them. */
  durationMs: number;
}

/** Traces the tests that are near the change, and others only while some changed statement is not seen to run. */
export async function traceStatements(
  subjects: readonly Subject[],
  shown: readonly FailToPass[],
  checkout: Project,
  experiments: Experiments,
): Promise<void> {
  const { parts, runs } = experiments;
  const left = () => notHit(parts.statements, tracesOf(runs, 'new'));
  for (const subject of subjects) {
    const tests = nearTests(subject, parts, shown.find((each) => each.subject === subject)?.tests ?? []);
    const isTraced = tracesOf(runs, 'new').some(({ scenario }) => scenario.subject === subject);
    if (tests?.length && !isTraced && left().length > 0)
      await experiments.run({ kind: 'trace', code: 'new', subject, tests, sought: left() });
  }
  for (const subject of subjects) await traceWider(subject, left(), checkout, experiments);
}

/** Traces the rest of a check, unless that has been done, or it has nothing to do with these statements. */
export async function traceWider(
  subject: Subject,
  sought: readonly Statement[],
  checkout: Project,
  experiments: Experiments,
): Promise<void> {
  const { parts, runs } = experiments;
  if (!mayReach(subject, sought, checkout)) return;
  const tests = widerTests(subject, parts, checkout);
  const earlier = [
    ...tracesOf(runs, 'new'),
    ...runsOf(runs, 'trace').filter(({ scenario }) => scenario.code === 'new'),
  ];
  const isLeft = subject.now.ledger
    ? leftOutOf(earlier, subject, tests).length > 0
    : !earlier.some(({ scenario }) => scenario.subject === subject);
  if (isLeft) await experiments.run({ kind: 'trace', code: 'new', subject, tests, sought });
}

/** Those of a check's tests that none of these runs was to start. */
function leftOutOf(
  runs: readonly Run[],
  subject: Subject,
  tests = withStatus(subject.now.ledger, 'passed'),
): TestResult[] {
  const own = runs.filter(({ scenario }) => scenario.subject === subject);
  const started = byKey(own.flatMap(({ scenario }) => scenario.tests ?? tests));
  return tests.filter((test) => !started.has(testKey(test)));
}

/** If some test ran the deleted code, and all pass without it, its going has been tested. */
export async function traceDeleted(
  subjects: readonly Subject[],
  shown: readonly FailToPass[],
  checkout: Project,
  experiments: Experiments,
): Promise<void> {
  const left = () => notHit(experiments.parts.deleted, tracesOf(experiments.runs, 'old'));
  for (const { subject, tests: failToPass, isWeak } of shown) {
    const tests = nearTests(subject, experiments.parts, failToPass);
    if (tests && !isWeak && left().length > 0)
      await experiments.run({ kind: 'trace', code: 'old', subject, tests, sought: left() });
  }
  for (const subject of subjects) {
    if (!mayReach(subject, left(), checkout)) continue;
    const wider = widerTests(subject, experiments.parts, checkout);
    const tests = wider && [...(nearTests(subject, experiments.parts, []) ?? []), ...wider];
    await experiments.run({ kind: 'trace', code: 'old', subject, tests, hasOldTests: true, sought: left() });
  }
}

function mayReach({ check, now, isOwn }: Subject, sought: readonly Statement[], checkout: Project): boolean {
  const runsTests = now.ledger
    ? withStatus(now.ledger, 'passed').length > 0
    : now.status === 'passed' && (isOwn || mayRunTests(check));
  const paths = [...new Set(sought.map(({ path }) => path))];
  return runsTests && (uncoveredCode(checkout, [check], paths)[0]?.paths.length ?? 0) < paths.length;
}

/** Who ran a statement. For a declaration, which has no probe, that is whoever was traced first. */
export function reachOf(statement: Statement | undefined, runs: readonly Run[]): Reach[] {
  const traces: Trace[] = statement ? tracesOf(runs, 'new') : finishedOf(runs, 'control').filter(isSound);
  return [...groupBy(traces, ({ scenario }) => scenario.subject)].flatMap(([subject, own]): Reach[] => {
    const found = new Map<string, TestResult>();
    let durationMs: number | undefined;
    for (const { outcome } of own) {
      const ran = outcome.result.ledger?.tests ?? [];
      const hits = outcome.hits.filter((hit) => hit.statement === statement);
      if (statement && hits.length === 0) continue;
      const behind = statement ? hits.map((hit) => testsBehind(hit, ran)) : [undefined];
      // What runs as a module loads is put down to all tests, but only to those of the first and narrowest trace.
      const isFirst = durationMs === undefined;
      for (const test of behind.includes(undefined) && isFirst ? ran : behind.flatMap((tests) => tests ?? []))
        if (test.status === 'passed') found.set(testKey(test), test);
      durationMs = Math.max(durationMs ?? 0, outcome.result.durationMs);
    }
    const tests = subject.now.ledger && [...found.values()];
    return durationMs === undefined || tests?.length === 0 ? [] : [{ subject, tests, durationMs }];
  });
}

/** The test that a probe has named, else those of the file that it has named. Undefined if it could not tell. */
function testsBehind({ file, name }: Hit, ran: readonly TestResult[]): TestResult[] | undefined {
  const inFile = ran.filter((test) => {
    const own = `/${test.compiled ?? test.file}`;
    return file === '' || `/${file}`.endsWith(own) || own.endsWith(`/${file}`);
  });
  const named = inFile.filter(
    (test) =>
      name !== '' &&
      (test.selector === name || test.selector?.endsWith(`#${name}*`) || test.name.replaceAll(' > ', ' ') === name),
  );
  return named.length > 0 ? named : file !== '' && inFile.length > 0 ? inFile : undefined;
}

export function judgeReach(
  parts: Parts,
  isShown: boolean,
  runs: readonly Run[],
): Pick<Evidence, 'reasons' | 'unreached' | 'not_tried'> {
  const traces = tracesOf(runs, 'new');
  const missed = notHit(parts.statements, traces);
  const none = { reasons: [], unreached: [], not_tried: [] };
  const asked = runsOf(runs, 'trace').filter(({ scenario }) => scenario.code === 'new');
  if (missed.length === 0 || asked.some(({ outcome }) => outcome.kind !== 'finished')) return none;

  const untraced = (why: string) => ({
    ...none,
    reasons: [{ kind: 'not-run', message: `Which changed lines the tests run is unknown, since ${why}` } as const],
    not_tried: [`tracing ${listSome([...new Set(missed.map(({ path }) => path))])}`],
  });
  const broken = finishedOf(asked, 'trace').findLast((trace) => !isTelling(trace));
  if (broken)
    return untraced(
      `${broken.scenario.subject.check.name} does not pass in a workspace with probes: ${causeOf(broken.outcome)}`,
    );
  if (traces.length === 0 && !isShown) return none;
  const isOnlyCode = parts.effective.every((path) => missed.some((statement) => statement.path === path));
  if (isShown && isOnlyCode && missed.length === parts.statements.length && traces.length > 0)
    return untraced('no probe was heard from. The tests may run a build of the code, or run it in a browser.');

  const unreached = linesOf(missed);
  const lost = traces.flatMap(lostIn);
  const subjects = [...new Set(traces.map(({ scenario }) => scenario.subject))];
  const far = subjects.flatMap((subject) => leftOutOf(traces, subject));
  const message = `No test ${far.length > 0 ? 'near the change ' : ''}runs ${describeLines(unreached)}.`;
  return {
    unreached,
    reasons: [{ kind: 'unreached', message }],
    not_tried: [
      ...(far.length > 0 ? [`tracing the ${plural(far.length, 'test')} furthest from the change`] : []),
      ...(lost.length > 0 ? [`tracing ${plural(lost.length, 'test')} that did not pass in a workspace`] : []),
    ],
  };
}

export function judgeDeleted(parts: Parts, runs: readonly Run[]): Reason[] {
  const missed = linesOf(notHit(parts.deleted, tracesOf(runs, 'old')));
  const message = `No test was seen to run the code that is deleted, which was ${describeLines(missed)}.`;
  return missed.length > 0 ? [{ kind: 'unchecked', message }] : [];
}

/** The runs with probes that can be believed. */
function tracesOf(runs: readonly Run[], code: 'new' | 'old'): Trace[] {
  const traces = finishedOf(runs, 'trace').filter(({ scenario }) => scenario.code === code);
  // The new tests are meant to fail on the old code.
  if (code === 'old') return traces;
  const controls = finishedOf(runs, 'control').filter((run) => run.scenario.disguise.isProbed && isSound(run));
  return [...controls, ...traces.filter(isTelling)];
}

/** A few tests may need what an experiment lacks. If a whole file of them does not load, the probes may be the cause. */
function isTelling(trace: Trace): boolean {
  const [{ subject, tests }, { result }] = [trace.scenario, trace.outcome];
  if (!subject.now.ledger) return result.status === 'passed';
  const failedBefore = byKey(withStatus(subject.now.ledger, 'failed'));
  const isUnloaded = withStatus(result.ledger, 'failed').some((test) => !test.name && !failedBefore.has(testKey(test)));
  return !isUnloaded && 2 * lostIn(trace).length < (tests ?? withStatus(subject.now.ledger, 'passed')).length;
}

function lostIn({ scenario: { subject, tests }, outcome }: Trace): TestResult[] {
  const expected = tests ?? withStatus(subject.now.ledger, 'passed');
  const { ledger } = outcome.result;
  const passed = byKey(withStatus(ledger && namedAs(expected, ledger), 'passed'));
  return expected.filter((test) => !passed.has(testKey(test)));
}

function notHit(statements: readonly Statement[], traces: readonly Trace[]): Statement[] {
  const hit = new Set(traces.flatMap(({ outcome }) => outcome.hits.map(({ statement }) => statement)));
  return statements.filter((statement) => !hit.has(statement));
}

function linesOf(statements: readonly Statement[]): Evidence['unreached'] {
  return [...groupBy(statements, ({ path }) => path)].map(([path, own]) => ({
    path,
    lines: [...new Set(own.map(({ line }) => line))].sort((a, b) => a - b),
  }));
}
