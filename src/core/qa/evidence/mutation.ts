import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { groupBy } from '../../text/group.ts';
import { plural, SECOND } from '../../text/units.ts';
import type { CheckResult } from '../checks/result.ts';
import { byKey, testKey, withStatus } from '../ledger/ledger.ts';
import { textOf } from './arrangement.ts';
import { edited } from './code/edits.ts';
import { inTurn, type Mutant } from './code/mutants.ts';
import { causeOf } from './control.ts';
import type { Experiments } from './experiments.ts';
import type { Parts } from './parts.ts';
import { reachOf } from './reach.ts';
import type { Evidence, Reason } from './receipt.ts';
import { finishedOf, placeOf, type Run, runsOf, type ScenarioOf } from './scenario.ts';

/** The tests must kill more than they miss, of four. A mutant that does not load is replaced by another. */
const SAMPLE = { killed: 3, missed: 2, most: 8 };
const PATIENCE = { times: 3, extraMs: 5 * SECOND };
const DOES_NOT_LOAD = /SyntaxError|ImportError|ModuleNotFound|MODULE_NOT_FOUND|Cannot find (?:module|package)/;

/** Of a mutant that is run under several checks, the first of these that it meets stands. */
const FATES = ['killed', 'unknown', 'survived', 'unviable'] as const;
type Fate = (typeof FATES)[number];

/** Runs a few mutants of the reached lines, each under the tests that reach it and that it has not met yet. */
export async function runMutants(experiments: Experiments): Promise<void> {
  const { parts, runs } = experiments;
  let tried = 0;
  for (const mutant of inTurn(parts.mutants)) {
    const { killed, unknown, survived } = mutantsByFate(runs);
    if (killed.length >= SAMPLE.killed || tried >= SAMPLE.most) return;
    const isNew = !runsOf(runs, 'mutant').some(({ scenario }) => scenario.mutant === mutant);
    if (isNew && unknown.length + survived.length >= SAMPLE.missed) continue;
    const reaches = reachOf(mutant.statement, runs);
    if (reaches.length > 0) tried++;
    if (!isNew && !survived.includes(mutant)) continue;

    for (const { subject, tests, durationMs } of reaches) {
      const earlier = runsOf(runs, 'mutant').filter(({ scenario: s }) => s.mutant === mutant && s.subject === subject);
      const met = byKey(earlier.flatMap(({ scenario }) => scenario.tests ?? []));
      const scenario = {
        kind: 'mutant',
        subject,
        mutant,
        tests: tests?.filter((test) => !met.has(testKey(test))),
      } as const;
      if (scenario.tests ? scenario.tests.length === 0 : earlier.length > 0) continue;
      const outcome = await experiments.run(scenario, PATIENCE.times * durationMs + PATIENCE.extraMs);
      if (outcome.kind === 'not-run') return;
      if (fateIn({ scenario, outcome }) !== 'survived') break;
    }
  }
}

/** A test that needs its neighbours fails whatever the mutant is. If every kill reads the same, that is ruled out. */
export async function runKillers(experiments: Experiments): Promise<void> {
  const { runs } = experiments;
  const kills = finishedOf(runs, 'mutant').filter((run) => fateIn(run) === 'killed');
  const said = new Set(kills.map(({ outcome }) => outcome.result.failures.map(({ message }) => message).join()));
  const { subject, tests } = kills[0]?.scenario ?? {};
  const isControlled = runsOf(runs, 'control').some(({ scenario }) => scenario.tests?.length === tests?.length);
  if (subject && tests && said.size === 1 && !isControlled) await experiments.run({ kind: 'killers', subject, tests });
}

export function judgeKillers(runs: readonly Run[]): Reason[] {
  return finishedOf(runs, 'killers').flatMap(({ outcome }): Reason[] => {
    const message = `The tests that reach the change fail when they are run alone, so no mutant shows anything: ${causeOf(outcome)}`;
    return withStatus(outcome.result.ledger, 'failed').length > 0 ? [{ kind: 'not-run', message }] : [];
  });
}

export function mutantsByFate(runs: readonly Run[]): Record<Fate, Mutant[]> {
  const byFate: Record<Fate, Mutant[]> = { killed: [], unknown: [], survived: [], unviable: [] };
  for (const [mutant, own] of groupBy(runsOf(runs, 'mutant'), ({ scenario }) => scenario.mutant))
    byFate[FATES.find((fate) => own.some((run) => fateIn(run) === fate)) ?? 'unknown'].push(mutant);
  return byFate;
}

export function judgeMutants(parts: Parts, runs: readonly Run[]): Pick<Evidence, 'reasons' | 'noticed' | 'unnoticed'> {
  const { killed, unknown, survived } = mutantsByFate(runs);
  const missed = survived.length + unknown.length;
  const [first] = survived;
  const count = `The tests noticed ${killed.length} of ${plural(killed.length + missed, 'mutant')} of the changed lines`;
  const hasTimedOut = runsOf(runs, 'mutant').some(({ outcome }) => outcome.kind === 'timed-out');
  const isTooFew = missed > 0 && missed >= killed.length;
  return {
    reasons:
      isTooFew && first
        ? [{ kind: 'unnoticed', message: `${count}, and not ${first.what} at ${placeOf(first)}.` }]
        : isTooFew && hasTimedOut
          ? [{ kind: 'not-run', message: `${count}. With the rest they timed out.` }]
          : [],
    noticed: killed.map(({ path, line, what }) => ({ path, line, what })),
    unnoticed: survived.map((mutant) => {
      const { path, line, what } = mutant;
      return { path, line, what, diff: diffOf(mutant, textOf(parts, path, 'after')) };
    }),
  };
}

/** Code that does not compile or load has been seen by no test. */
function fateIn({ scenario: { tests }, outcome }: Run<ScenarioOf<'mutant'>>): Fate {
  if (outcome.kind !== 'finished') return 'unknown';
  const { result } = outcome;
  if (!tests) return result.status === 'passed' ? 'survived' : isTurnedAway(result) ? 'unviable' : 'killed';
  const results = byKey(result.ledger?.tests);
  const own = tests.map((test) => results.get(testKey(test)));
  if (own.some((test) => test?.status === 'failed' && !DOES_NOT_LOAD.test(test.failure?.message ?? '')))
    return 'killed';
  if (result.status === 'passed' || own.every((test) => test?.status === 'passed')) return 'survived';
  const isUnloaded = withStatus(result.ledger, 'failed').some(({ name }) => !name);
  // A test that takes its whole process down has noticed too.
  const hasCrashed = Boolean(result.ledger?.flaws.length && result.ledger.tests.length);
  return hasCrashed && !isUnloaded ? 'killed' : 'unviable';
}

/** A compiler or a linter names a file in what it says. */
function isTurnedAway({ status, output, failures }: CheckResult): boolean {
  return status !== 'failed' || DOES_NOT_LOAD.test(output) || failures.some(({ text }) => /\.\w+: /.test(text));
}

function diffOf({ path, edit }: Mutant, source: string): string {
  return createTwoFilesPatch(`a/${path}`, `b/${path}`, source, edited(source, [edit]), undefined, undefined, {
    context: 2,
    headerOptions: FILE_HEADERS_ONLY,
  });
}
