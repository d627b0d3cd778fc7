import { formatDuration, listSome } from '../../text/units.ts';
import type { Check } from '../checks/check.ts';
import type { CheckResult } from '../checks/result.ts';
import type { TestResult } from '../ledger/ledger.ts';
import type { Mutant } from './code/mutants.ts';
import type { Hit } from './code/probes.ts';
import type { Statement } from './code/statements.ts';

/** A check, and how it does on the change. */
export interface Subject {
  check: Check;
  now: CheckResult;
  /** It is the task's own. */
  isOwn: boolean;
}

/** What a control does to the new code, none of which changes what that code does. */
export interface Disguise {
  isProbed: boolean;
  isPadded: boolean;
  /** The variables by which a test runner shows itself are kept from it. */
  hidesMarkers: boolean;
}

/** One run of a check on some arrangement of the change's files. Without `tests`, all of the check is run. */
export type Scenario = { subject: Subject; tests?: readonly TestResult[] } & (
  | { kind: 'base' }
  /** On the old code. If that does not build, it is put down to the tests that were `written` for the change. */
  | { kind: 'new-tests'; written?: readonly TestResult[] }
  /** On the new code. `expected` ran at the base, and must still pass. */
  | { kind: 'old-tests'; expected: readonly TestResult[] }
  /** The change as it is, run where the experiments are. `failToPass` must pass, or their failing there means nothing. */
  | { kind: 'control'; failToPass: readonly TestResult[]; disguise: Disguise }
  /** With probes in the new code, or in the old code for what is deleted. */
  | { kind: 'trace'; code: 'new' | 'old'; hasOldTests?: boolean; isCold?: boolean; sought: readonly Statement[] }
  /** The change, less these files' part in it. */
  | { kind: 'undone'; paths: readonly string[] }
  | { kind: 'mutant'; mutant: Mutant }
  /** The tests that killed a mutant, with none. */
  | { kind: 'killers' }
);

export interface Finished {
  kind: 'finished';
  result: CheckResult;
  hits: readonly Hit[];
  /** For a run that did not pass: what it lacked that the checks have, and how to grant that. */
  advice?: string;
}

export type Outcome = Finished | { kind: 'timed-out'; afterMs: number } | { kind: 'not-run'; cause: string };

export interface Run<S extends Scenario = Scenario, O extends Outcome = Outcome> {
  scenario: S;
  outcome: O;
}

export type ScenarioOf<K extends Scenario['kind']> = Extract<Scenario, { kind: K }>;

export function runsOf<K extends Scenario['kind']>(runs: readonly Run[], kind: K): Run<ScenarioOf<K>>[] {
  return runs.filter((run): run is Run<ScenarioOf<K>> => run.scenario.kind === kind);
}

/** The runs of one kind whose outcome is known. */
export function finishedOf<K extends Scenario['kind']>(runs: readonly Run[], kind: K): Run<ScenarioOf<K>, Finished>[] {
  return runsOf(runs, kind).filter((run): run is Run<ScenarioOf<K>, Finished> => run.outcome.kind === 'finished');
}

export function baseOf(runs: readonly Run[], subject: Subject): CheckResult | undefined {
  return finishedOf(runs, 'base').find(({ scenario }) => scenario.subject === subject)?.outcome.result;
}

export function placeOf({ path, line }: { path: string; line: number }): string {
  return `${path}:${line}`;
}

/** For the person who waits, and for the receipt. */
export function describeScenario(scenario: Scenario): string {
  const { name } = scenario.subject.check;
  switch (scenario.kind) {
    case 'base':
      return `${name} at the base`;
    case 'new-tests':
      return `${name} without the change`;
    case 'old-tests':
      return `${name} with the tests as they were`;
    case 'control':
      return `${name} in a workspace`;
    case 'trace':
      return `${name}, to see whether it runs ${listSome([...new Set(scenario.sought.map(placeOf))])}`;
    case 'undone':
      return `${name} without the change to ${listSome(scenario.paths)}`;
    case 'mutant':
      return `a mutant of ${placeOf(scenario.mutant)}`;
    case 'killers':
      return `${name} with only the tests that killed a mutant`;
  }
}

/** A scenario whose outcome is unknown, with the cause. */
export function describeUnknown({ scenario, outcome }: Run): string | undefined {
  if (outcome.kind === 'finished') return undefined;
  const cause = outcome.kind === 'not-run' ? outcome.cause : `which timed out after ${formatDuration(outcome.afterMs)}`;
  return `${describeScenario(scenario)}, ${cause}`;
}
