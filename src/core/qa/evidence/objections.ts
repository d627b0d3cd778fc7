import { readChange } from '../../change/change.ts';
import type { ChangeRunner } from '../checks/change-runner.ts';
import { type CheckResult, hasFailed, hasRegressed } from '../checks/result.ts';
import type { Checked } from '../checks/stage.ts';
import { isSilentRunner } from '../checks/unseen.ts';
import type { Finding } from '../finding.ts';
import type { Gap } from '../gap.ts';
import { runGuard } from '../guard/guard.ts';
import { testTitle } from '../ledger/ledger.ts';
import type { Project } from '../projects/project.ts';
import { describeCheck, describeFinding } from '../report.ts';
import type { FailToPass } from './new-tests.ts';
import { stillHolds } from './old-tests.ts';
import { owes, runLeftTests, stillOwed } from './owed.ts';
import type { Parts } from './parts.ts';
import type { Reason } from './receipt.ts';
import type { Run } from './scenario.ts';

// What the checks and the guard hold against a change, as reasons.

const UNKNOWN: readonly Gap['kind'][] = ['base-not-run', 'files-rewritten', 'failure-unexplained'];

export function failuresIn({ checks, findings }: Checked): Reason[] {
  const messages = [
    ...checks.flatMap((check) => (hasRegressed(check) ? `${check.name} ${describeCheck(check)}.` : [])),
    ...findings.flatMap((found) => (found.severity === 'error' ? describeFinding(found) : [])),
  ];
  return messages.slice(0, 10).map((message) => ({ kind: 'broken', message }));
}

export async function unpaidDebts(runner: ChangeRunner, checks: readonly CheckResult[]): Promise<Reason[]> {
  const { task = '', owed = [], settings } = runner.request;
  const left = new Map(owed.flatMap(({ file, source }) => (source === undefined ? [] : [[file, source] as const])));
  const unpaid = await runLeftTests(left, settings.checks, (check, edits) => runner.runInWorkspace(check, edits));
  return [
    ...stillOwed(task, checks),
    ...unpaid.map((test) => owes(`The reviewer's test ${testTitle(test)} still fails: ${test.failure?.message}`)),
  ];
}

/** Its runner could have told which tests ran, and whether it got to the last. */
export function silentRunners(shown: readonly FailToPass[], checkout: Project): Reason[] {
  return shown
    .filter(({ subject: { check, now } }) => isSilentRunner(check, now, checkout))
    .map(({ subject: { check } }) => ({
      kind: 'not-run',
      message: `${check.name} gave no results by test. Have it keep $PYTHONPATH, $NODE_OPTIONS and $PATH, or give it \`results\`.`,
    }));
}

export function doubtsIn({ checks, findings, gaps }: Checked, parts: Parts, runs: readonly Run[]): Reason[] {
  // Tests silence a type checker to pass a wrong argument, and that hides nothing of the code.
  const isInTests = ({ rule, path }: Finding) => rule === 'suppression-added' && parts.onlyTests.includes(path);
  const warnings = findings.filter(
    (found) => found.rule !== 'test-flaky' && !isInTests(found) && !stillHolds(found, runs),
  );
  // A check that passes with no ledger is one test. One that stops at an old failure has left tests out.
  const isCutShort = (message: string) => checks.some((each) => hasFailed(each) && message.startsWith(`${each.name} `));
  return [
    ...warnings.slice(0, 10).map((found): Reason => ({ kind: 'suspect', message: describeFinding(found) })),
    ...gaps.flatMap(({ kind, message }): Reason[] => {
      if (kind === 'code-uncovered') return [{ kind: 'unchecked', message: `Changed, but ${message}.` }];
      const isUnknown = UNKNOWN.includes(kind) || (kind === 'tests-unknown' && isCutShort(message));
      return isUnknown ? [{ kind: 'not-run', message: `Not seen: ${message}.` }] : [];
    }),
  ];
}

/** The guard reads the change since each earlier turn, in which it finds a test that was written and then given up. */
export async function droppedTests({ change, request: { drafts = [], signal } }: ChangeRunner): Promise<Reason[]> {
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
