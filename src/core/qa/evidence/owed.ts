import { basename, dirname } from 'node:path';
import * as z from 'zod/mini';
import { matchesAny } from '../../text/glob.ts';
import { isWithin } from '../../text/paths.ts';
import { escapePattern } from '../../text/pattern.ts';
import { listSome } from '../../text/units.ts';
import { type Check, mayRunTests } from '../checks/check.ts';
import type { CheckResult } from '../checks/result.ts';
import { leafName, type TestId, testKey, type TestResult, testTitle, withStatus } from '../ledger/ledger.ts';
import type { GateSettings } from '../settings.ts';
import type { Reason } from './receipt.ts';

/** A test that fails now, and must pass as it is written. */
export const owedTestSchema = z.object({
  file: z.string(),
  name: z.string(),
  /** The whole file, for a test that a reviewer left and that the project does not have. */
  source: z.optional(z.string()),
  /** It is an exam's, and is owed for as long as it is upheld. */
  by_exam: z.optional(z.boolean()),
});
export type OwedTest = z.output<typeof owedTestSchema>;

/** What says which tests a change owes. */
export interface Debts {
  task?: string;
  owed?: readonly OwedTest[];
  settings: Pick<GateSettings, 'allow'>;
}

const ASKS_TO_MEND = /\b(?:fix|mend|repair|pass(?:es|ing)?|fail\w*|green|broken|red)\b/i;
/** A task that says so may be to change what a test expects. */
const BLAMES_THE_TEST =
  /\b(?:expect\w*|assert\w*|snapshots?|outdated|stale|obsolete|(?:update|rewrite|correct) (?:the )?test|test (?:\S+ )?is wrong)\b/i;

/** Whether a task's words name this test, or ask for its file to pass. */
export function names(task: string, test: TestId): boolean {
  const mentions = (text: string) =>
    text !== '' && new RegExp(`(?<![\\w/])${escapePattern(text)}(?!\\w|::)`, 'i').test(task);
  const leaf = leafName(test);
  // A single plain word is a name only where the task speaks of tests.
  const isDistinct = /[_\s]|[a-z][A-Z]/.test(leaf);
  if (mentions(leaf) && (isDistinct || /\btests?\b/i.test(task))) return true;
  return (
    ASKS_TO_MEND.test(task) && /test|spec/i.test(test.file) && (mentions(test.file) || mentions(basename(test.file)))
  );
}

/** The tests that the task names and that still fail. */
export function stillOwed(task: string, results: readonly CheckResult[]): Reason[] {
  const failing = results.flatMap(({ ledger, failures }): TestId[] =>
    ledger
      ? withStatus(ledger, 'failed')
      : failures.flatMap(({ text, path }) => (path ? [] : { file: '', name: text })),
  );
  return failing
    .filter((test) => names(task, test))
    .map((test) => owes(`The task names ${testTitle(test)}, which still fails.`));
}

/** What it means that these old tests fail over the new code, although their new versions pass or are gone. */
export function judgeRewritten(tests: readonly TestResult[], { task = '', owed = [], settings }: Debts): Reason[] {
  const isAllowed = ({ file }: TestId) => settings.allow.some(({ path }) => !path || matchesAny([path], file));
  const isOwed = (test: TestResult) =>
    owed.some((each) => testKey(each) === testKey(test)) ||
    (test.status === 'failed' && names(task, test) && !BLAMES_THE_TEST.test(task));
  const titles = (some: readonly TestResult[]) => listSome(some.map(testTitle));
  const unpaid = tests.filter((test) => isOwed(test) && !isAllowed(test));
  return unpaid.length > 0
    ? [owes(`${titles(unpaid)} must pass as it was written, and does not. Restore it, and mend the code.`)]
    : [{ kind: 'expectation-changed', message: `As it was written before, ${titles(tests)} fails with this change.` }];
}

/** Runs a reviewer's tests over the change. Returns those that fail. */
export async function runLeftTests(
  left: ReadonlyMap<string, string>,
  checks: readonly Check[],
  run: (check: Check, edits: ReadonlyMap<string, string>) => Promise<CheckResult>,
): Promise<TestResult[]> {
  const failing: TestResult[] = [];
  for (const check of left.size > 0 ? checks.filter(mayRunTests) : []) {
    if (![...left.keys()].some((path) => isWithin(check.cwd ?? '.', path))) continue;
    const { ledger } = await run(check, left);
    failing.push(
      ...withStatus(ledger, 'failed').filter(
        ({ file, name }) => left.has(file) || (!name && [...left.keys()].some((path) => dirname(path) === file)),
      ),
    );
  }
  return failing;
}

export function owes(message: string): Reason {
  return { kind: 'test-owed', message };
}
