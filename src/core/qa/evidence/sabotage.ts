import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { listSome, plural, SECOND } from '../../text/units.ts';
import type { CheckResult } from '../checks/result.ts';
import { AS_CHANGED } from '../checks/change-runner.ts';
import { byKey, testKey, type TestResult, withStatus } from '../ledger/ledger.ts';
import { type Breakage, type Breakages, inTurn } from './breakages.ts';
import type { Watch } from './control.ts';
import type { Experiments } from './experiments.ts';
import { BROKEN } from './grammars.ts';
import type { Evidence, Reason } from './receipt.ts';
import type { Sides } from './sides.ts';

const MUTANTS = { judged: 4, tried: 8 };
/** Breaking may take this many times as long as the checks did, and at least this long. */
const SHARE = { times: 2, leastMs: 30 * SECOND };
const PATIENCE = { times: 3, extraMs: 5 * SECOND };

type Reaction = 'noticed' | 'unnoticed' | 'invalid';

export interface Sabotaged extends Pick<Evidence, 'noticed' | 'unnoticed'> {
  reasons: Reason[];
  /** A test noticed a wrong result. Any test that only calls a function notices when that fails outright. */
  checksResults: boolean;
}

/** Breaks a few of the changed lines, and each changed function that this has not reached, and sees what the tests notice. */
export async function sabotage(
  { functions, mutants }: Pick<Breakages, 'functions' | 'mutants'>,
  watches: readonly Watch[],
  sides: Sides,
  experiments: Experiments,
): Promise<Sabotaged> {
  const checksMs = watches.reduce((sum, { subject }) => sum + subject.now.durationMs, 0);
  const deadline = performance.now() + Math.max(SHARE.leastMs, SHARE.times * checksMs);
  const hasTime = () => performance.now() < deadline && experiments.leftMs > 0;
  const sourceOf = ({ path }: Breakage) => sides.files.find((file) => file.path === path)?.after ?? '';
  const tried = new Map<Breakage, Reaction | undefined>();
  const having = (outcome: Reaction, some: readonly Breakage[]) => some.filter((each) => tried.get(each) === outcome);
  const attempt = (breakage: Breakage, isWide = false) =>
    tryBreakage(breakage, broken(breakage, sourceOf(breakage)), watches, isWide, experiments);

  for (const mutant of inTurn(mutants).slice(0, MUTANTS.tried)) {
    const [noticed, unnoticed] = [having('noticed', mutants).length, having('unnoticed', mutants).length];
    if (!hasTime() || noticed + unnoticed >= MUTANTS.judged || noticed > MUTANTS.judged / 2) break;
    tried.set(mutant, await attempt(mutant));
  }
  const unreached = functions.filter(
    ({ within }) => !having('noticed', mutants).some((mutant) => mutant.within === within),
  );
  for (const breakage of unreached) {
    const outcome = hasTime() ? await attempt(breakage) : undefined;
    tried.set(breakage, outcome === 'unnoticed' ? await attempt(breakage, true) : outcome);
  }

  const left = unreached.filter((each) => !tried.get(each));
  if (left.length > 0)
    experiments.notTried.push(
      `breaking ${listSome(left.map(({ path, line }) => `${path}:${line}`))}, for lack of time`,
    );
  const reasons = having('unnoticed', functions).map(
    ({ path, line, what }): Reason => ({ kind: 'unnoticed', message: `No test fails when ${what} (${path}:${line}).` }),
  );
  const [noticed, unnoticed] = [having('noticed', mutants).length, having('unnoticed', mutants).length];
  if (unnoticed > 0 && unnoticed >= noticed)
    reasons.push({
      kind: 'unnoticed',
      message: `The tests noticed ${noticed} of ${plural(noticed + unnoticed, 'fault')} put into the changed lines.`,
    });
  const all = [...tried.keys()];
  return {
    reasons,
    checksResults: noticed > 0,
    noticed: having('noticed', all).map(({ path, line, what }) => ({ path, line, what })),
    unnoticed: having('unnoticed', all).map((each) => ({
      path: each.path,
      line: each.line,
      what: each.what,
      diff: diffOf(each, sourceOf(each)),
    })),
  };
}

/** With `isWide`, all of each check is run, since an older test elsewhere may be the one that notices. */
async function tryBreakage(
  { path, line }: Breakage,
  text: string,
  watches: readonly Watch[],
  isWide: boolean,
  experiments: Experiments,
): Promise<Reaction | undefined> {
  for (const { subject, tests, durationMs } of watches) {
    const timeoutMs = PATIENCE.times * Math.max(durationMs, isWide ? subject.now.durationMs : 0) + PATIENCE.extraMs;
    const passing = isWide ? withStatus(subject.now.ledger, 'passed') : tests;
    const experiment = { about: `breaking ${path}:${line}`, only: isWide ? undefined : tests, timeoutMs };
    const result = await experiments.run(subject.check, { ...AS_CHANGED, edits: new Map([[path, text]]) }, experiment);
    const outcome = result && outcomeOf(result, tests && passing);
    if (outcome !== 'unnoticed') return outcome;
  }
  return 'unnoticed';
}

/** Code that a compiler or a linter turns away has been seen by no test. */
function outcomeOf(
  { status, ledger, failures, output }: CheckResult,
  passing: readonly TestResult[] | undefined,
): Reaction {
  if (status === 'timed_out') return 'noticed';
  if (!passing)
    return status === 'passed'
      ? 'unnoticed'
      : /SyntaxError/.test(output) || failures.some(({ text }) => /\.\w+: /.test(text))
        ? 'invalid'
        : 'noticed';
  const results = byKey(ledger?.tests);
  const statuses = passing.map((test) => results.get(testKey(test))?.status);
  if (statuses.every((each) => each === 'passed')) return 'unnoticed';
  const failsToLoad = withStatus(ledger, 'failed').some(
    ({ name, runner, failure }) =>
      !name && !/^(?:go|cargo)$/.test(runner) && !/Syntax|error TS|Transform|Parse/i.test(failure?.message ?? ''),
  );
  const hasCrashed = Boolean(ledger?.flaws.length) && !failures.some(({ text }) => /error|\.go: /.test(text));
  if (statuses.includes('failed') || failsToLoad || hasCrashed || output.includes(`: ${BROKEN}`)) return 'noticed';
  return status === 'passed' ? 'unnoticed' : 'invalid';
}

function broken({ edit }: Breakage, source: string): string {
  return source.slice(0, edit.start) + edit.text + source.slice(edit.end);
}

function diffOf(breakage: Breakage, source: string): string {
  const { path } = breakage;
  return createTwoFilesPatch(`a/${path}`, `b/${path}`, source, broken(breakage, source), undefined, undefined, {
    context: 2,
    headerOptions: FILE_HEADERS_ONLY,
  });
}
