import { listSome } from '../../text/units.ts';
import { byKey, testKey, withStatus } from '../ledger/ledger.ts';
import { isSound } from './control.ts';
import type { Experiments } from './experiments.ts';
import type { Parts } from './parts.ts';
import { reachOf } from './reach.ts';
import type { Reason } from './receipt.ts';
import { type Finished, finishedOf, type Run, type ScenarioOf } from './scenario.ts';

/** The changed files for which no probe can speak: settings, data, scripts, what runs only on import, and deleted files. */
function unprobedFiles({ effective, statements, deleted, settings, code }: Parts, runs: readonly Run[]): string[] {
  // One that no test has even loaded is told as unreached.
  const telling = statements.filter((each) => each.isCalled || reachOf(each, runs).length === 0);
  const probed = new Set(
    [...telling, ...deleted, ...code.filter(({ onlyWires }) => onlyWires)].map(({ path }) => path),
  );
  // If there is no other, the new tests have already failed without this one.
  const isAlone = (path: string) => effective.length === 1 && !settings.includes(path);
  return effective.filter((path) => !probed.has(path) && !isAlone(path));
}

/** Takes such files out of the change, first all at once and then singly, to see whether any test misses them. */
export async function runUndone(experiments: Experiments): Promise<void> {
  const all = unprobedFiles(experiments.parts, experiments.runs);
  const controls = finishedOf(experiments.runs, 'control').filter(isSound);
  const isMissed = async (paths: string[]) => {
    for (const { scenario: control, outcome: passing } of controls) {
      const loaders = reachOf(
        experiments.parts.statements.find(({ path }) => paths.includes(path)),
        experiments.runs,
      );
      const far = loaders.flatMap(({ subject, tests = [] }) => (subject === control.subject ? tests : []));
      const tests = control.tests && [...byKey([...withStatus(passing.result.ledger, 'passed'), ...far]).values()];
      const scenario = { kind: 'undone', subject: control.subject, tests, paths } as const;
      const outcome = await experiments.run(scenario);
      if (outcome.kind === 'finished' && fails({ scenario, outcome })) return true;
    }
    return false;
  };
  if (all.length === 0 || !(await isMissed(all)) || all.length === 1) return;
  for (const path of all) if (!(await isMissed([path]))) return;
}

export function judgeUndone(runs: readonly Run[]): Reason[] {
  const undone = finishedOf(runs, 'undone');
  const missed = new Set(undone.filter(fails).map(({ scenario }) => scenario.paths));
  const paths = undone.find(({ scenario }) => !missed.has(scenario.paths))?.scenario.paths;
  return paths ? [{ kind: 'unchecked', message: `No test or check shows the change to ${listSome(paths, 5)}.` }] : [];
}

function fails({ scenario: { tests }, outcome: { result } }: Run<ScenarioOf<'undone'>, Finished>): boolean {
  const passed = byKey(withStatus(result.ledger, 'passed'));
  return tests ? tests.some((test) => !passed.has(testKey(test))) : result.status !== 'passed';
}
