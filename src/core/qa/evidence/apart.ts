import { listSome } from '../../text/units.ts';
import type { ChangeRunner } from '../checks/change-runner.ts';
import { byKey, testKey, type TestResult, testTitle } from '../ledger/ledger.ts';
import type { Statement } from './code/statements.ts';
import { Experiments } from './experiments.ts';
import type { FailToPass } from './new-tests.ts';
import { type Parts, partsOf } from './parts.ts';
import { reachOf } from './reach.ts';
import type { Reason } from './receipt.ts';
import type { Run, Subject } from './scenario.ts';

// A test that runs none of a change can neither blame it nor show it.

/** Whether these tests, when they are run alone, are seen to run nothing that has changed. */
export async function runsNoneOfChange(
  runner: ChangeRunner,
  subject: Subject,
  tests: readonly TestResult[],
): Promise<boolean> {
  const parts = await partsOf(runner.change.paths, runner.change.files, [subject]);
  const testFiles = new Set(subject.now.ledger?.tests.map(({ file }) => file));
  const bearsOnThem = (path: string) => !testFiles.has(path) || tests.some(({ file }) => file === path);
  if (!isWatched(parts) || parts.tests.some(bearsOnThem)) return false;
  const experiments = new Experiments(runner, parts, [], [subject]);
  const passBy = async (code: 'new' | 'old', sought: readonly Statement[]) => {
    if (sought.length === 0) return true;
    // With a cache that an earlier run has filled, a test may pass the change by.
    const outcome = await experiments.run({ kind: 'trace', code, isCold: true, subject, tests, sought });
    if (outcome.kind !== 'finished') return false;
    const ran = byKey(outcome.result.ledger?.tests);
    return outcome.hits.length === 0 && tests.every((test) => ran.has(testKey(test)));
  };
  return (await passBy('new', parts.statements)) && passBy('old', parts.deleted);
}

/** A neighbour may have run the change for them, as by filling a cache. */
export async function traceFailToPass(shown: readonly FailToPass[], experiments: Experiments): Promise<void> {
  const { parts, runs } = experiments;
  for (const { subject, tests } of shown)
    if (judgeChance(shown, parts, runs).length > 0)
      await experiments.run({ kind: 'trace', code: 'new', subject, tests, sought: parts.statements });
}

export function judgeChance(shown: readonly FailToPass[], parts: Parts, runs: readonly Run[]): Reason[] {
  const reaches = parts.statements.flatMap((statement) => reachOf(statement, runs));
  const reaching = byKey(reaches.flatMap(({ tests = [] }) => tests));
  const isApart = ({ tests }: FailToPass) => tests.length > 0 && !tests.some((test) => reaching.has(testKey(test)));
  if (!isWatched(parts) || parts.deleted.length > 0 || reaches.length === 0 || !shown.every(isApart)) return [];
  const titles = listSome(shown.flatMap(({ tests }) => tests.map(testTitle)));
  return [{ kind: 'no-test', message: `Only ${titles} failed without the change, and that runs none of it.` }];
}

/** Whether a test can meet the change only where there is a probe. */
function isWatched({ effective, code }: Parts): boolean {
  return effective.every((path) => code.some((each) => each.path === path && each.isWatched));
}
