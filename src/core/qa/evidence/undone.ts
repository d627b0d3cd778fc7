import { listSome } from '../../text/units.ts';
import { byKey, testKey, withStatus } from '../ledger/ledger.ts';
import { isSound } from './control.ts';
import type { Experiments } from './experiments.ts';
import type { Parts } from './parts.ts';
import type { Reason } from './receipt.ts';
import { type Finished, finishedOf, type Run, type ScenarioOf } from './scenario.ts';

/** The changed files for which no probe can speak: settings, data, scripts, declarations, and files that are deleted. */
function unprobedFiles({ effective, statements, deleted, settings }: Parts): string[] {
  const probed = new Set([...statements, ...deleted].map(({ path }) => path));
  // If there is no other, the new tests have already failed without this one.
  const isAlone = (path: string) => effective.length === 1 && !settings.includes(path);
  return effective.filter((path) => !probed.has(path) && !isAlone(path));
}

/** Takes such files out of the change, first all at once and then singly, to see whether any test misses them. */
export async function runUndone(experiments: Experiments): Promise<void> {
  const all = unprobedFiles(experiments.parts);
  const controls = finishedOf(experiments.runs, 'control').filter(isSound);
  const isMissed = async (paths: string[]) => {
    for (const { scenario: control, outcome: passing } of controls) {
      const tests = control.tests && withStatus(passing.result.ledger, 'passed');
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
