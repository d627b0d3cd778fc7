import * as z from 'zod/mini';
import { ledgerSchema, type TestResult, testTitle } from '../ledger/ledger.ts';

/** The shell's exit codes for a program that it could not start. */
export const NOT_RUNNABLE = 126;
export const NOT_FOUND = 127;

const failureSchema = z.object({
  /** A test's file and name, or a diagnostic without its line number, so that it is the same after unrelated edits. */
  text: z.string(),
  path: z.optional(z.string()),
  line: z.optional(z.number()),
  /** What a test failed with. */
  message: z.optional(z.string()),
  expected: z.optional(z.string()),
  actual: z.optional(z.string()),
});
export type Failure = z.output<typeof failureSchema>;

/** How one check ended. The loop keeps its baseline in this form, which leaves out the ledger. */
export const checkSummarySchema = z.object({
  name: z.string(),
  command: z.string(),
  status: z.enum(['passed', 'failed', 'timed_out', 'missing', 'no_tests']),
  exitCode: z.nullable(z.number()),
  durationMs: z.number(),
  /** The part of the output that explains a failure. It is empty after a pass. */
  output: z.string(),
  /** The tests that failed or, if none did, the diagnostics in the output. */
  failures: z.array(failureSchema),
  /** A hash of the output, less what changes from one run to the next. */
  fingerprint: z.string(),
  /** The test runners that wrote its ledger. */
  runners: z.optional(z.array(z.string())),
  /** What the sandbox refused it, whether or not it failed for that. */
  denials: z.optional(z.array(z.string())),
  /** Its own folder, if that is what is missing. */
  missingFolder: z.optional(z.string()),
  /** Its failure is shown, and fails nothing. */
  isAdvisory: z.optional(z.boolean()),
  /** For a check that did not pass: it passes at the base, fails there no less, or fails there otherwise. */
  atBase: z.optional(z.enum(['passed', 'same', 'different'])),
});
export type CheckSummary = z.output<typeof checkSummarySchema>;

const rewriteSchema = z.object({ path: z.string(), diff: z.string() });
export type Rewrite = z.output<typeof rewriteSchema>;

export const checkResultSchema = z.extend(checkSummarySchema, {
  ledger: z.optional(ledgerSchema),
  /** For a check that did not pass: the file that it comes from, where a report puts a failure that has no place. */
  definedIn: z.optional(z.string()),
  /** The files that it was given, and has left with another text. */
  rewrites: z.optional(z.array(rewriteSchema)),
  /** It has failed for those. */
  isRewriter: z.optional(z.boolean()),
  /** As `fingerprint`, less every word that may be made up at each run. */
  outline: z.optional(z.string()),
  /** The denial that it failed for. */
  denial: z.optional(z.string()),
});
export type CheckResult = z.output<typeof checkResultSchema>;

/** Whether it keeps the gate from passing. */
export function hasFailed({ status, isAdvisory }: CheckSummary): boolean {
  return status !== 'passed' && !isAdvisory;
}

/** Whether the change is to blame for that. */
export function hasRegressed(check: CheckSummary): boolean {
  return hasFailed(check) && check.atBase !== 'same';
}

export function withoutLedger(result: CheckResult): CheckSummary {
  const failures = result.failures.map(({ text, path, line }) => ({ text, path, line }));
  const runners = [...new Set(result.ledger?.tests.map(({ runner }) => runner))];
  return checkSummarySchema.parse({ ...result, failures, runners: runners.length > 0 ? runners : undefined });
}

export function failureOf(test: TestResult): Failure {
  const { complaints: _, ...failure } = test.failure ?? {};
  return { text: testTitle(test), ...failure };
}
