import * as z from 'zod/mini';

/** The shell's exit codes for a program that it could not start. */
export const NOT_RUNNABLE = 126;
export const NOT_FOUND = 127;

const failureSchema = z.object({
  /** A test's name, or a diagnostic without its line number, so that it is the same after unrelated edits. */
  text: z.string(),
  path: z.optional(z.string()),
  line: z.optional(z.number()),
});
export type Failure = z.output<typeof failureSchema>;

/** How one check ended. It has a schema because the loop keeps its baseline across restarts. */
export const checkResultSchema = z.object({
  name: z.string(),
  command: z.string(),
  status: z.enum(['passed', 'failed', 'timed_out', 'missing', 'no_tests']),
  exitCode: z.nullable(z.number()),
  durationMs: z.number(),
  /** The part of the output that explains a failure. It is empty after a pass. */
  output: z.string(),
  /** Empty if the output is of no known kind, or names too many failures to keep. */
  failures: z.array(failureSchema),
  /** A hash of the output, less what changes from one run to the next. */
  fingerprint: z.string(),
  /** For a check that did not pass: it passes at the base, fails there no less, or fails there otherwise. */
  atBase: z.optional(z.enum(['passed', 'same', 'different'])),
});
export type CheckResult = z.output<typeof checkResultSchema>;
