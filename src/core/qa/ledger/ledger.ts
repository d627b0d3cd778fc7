import * as z from 'zod/mini';

const failureSchema = z.object({
  message: z.string(),
  /** The line that failed, in the project. */
  path: z.optional(z.string()),
  line: z.optional(z.number()),
  expected: z.optional(z.string()),
  actual: z.optional(z.string()),
  /** For a test that goes on after a failure, as Go's do: each thing that it complained of. */
  complaints: z.optional(z.array(z.string())),
});

const testSchema = z.object({
  runner: z.string(),
  /** From the checkout's top. Empty if the runner does not say. */
  file: z.string(),
  /** Unique in its file. Empty for a file that could not be loaded or compiled. */
  name: z.string(),
  status: z.enum(['passed', 'failed', 'skipped']),
  ms: z.optional(z.number()),
  line: z.optional(z.number()),
  /** The file that its runner loaded, if a build made that from `file`. */
  compiled: z.optional(z.string()),
  /** Its place among the cases of its test, from 0. Unlike a random id, that is the same in each run. */
  nthCase: z.optional(z.number()),
  /** What its runner must be told to run it alone. */
  selector: z.optional(z.string()),
  /** The flag with which Cargo builds only the program that has it. */
  target: z.optional(z.string()),
  /** It stands in the code that it tests, as a doctest does. */
  isInline: z.optional(z.boolean()),
  failure: z.optional(failureSchema),
});
export type TestResult = z.output<typeof testSchema>;

/** Each test that a check ran, from its runner's own report. */
export const ledgerSchema = z.object({
  tests: z.array(testSchema),
  /** Why the run, or its report, is not whole. */
  flaws: z.array(z.string()),
});
export type Ledger = z.output<typeof ledgerSchema>;

export type TestId = Pick<TestResult, 'file' | 'name'>;

export function testKey({ file, name }: TestId): string {
  return `${file}\0${name}`;
}

/** A test as its runner's users write it. */
export function testTitle({ file, name }: TestId): string {
  return [file, name].filter(Boolean).join(file.endsWith('.py') ? '::' : ' > ');
}

/** Its own name, without the suites around it or the case that it was given. */
export function leafName({ name }: Pick<TestId, 'name'>): string {
  const own =
    name
      .replace(/ #\d+$/, '')
      .split(' > ')
      .at(-1) ?? '';
  return /^(?:\p{IDC}+(?:::|[.#]))*(\p{IDC}+)(?:\(.*\))?(?:$|\/| ?\[| \()/u.exec(own)?.[1] ?? own;
}

/** Whether it is in one of these files of tests. A doctest goes with its code, so it has no old form and no new. */
export function isIn(files: readonly string[], { file, isInline }: TestResult): boolean {
  return !isInline && files.includes(file);
}

export function byKey(tests: readonly TestResult[] = []): Map<string, TestResult> {
  return new Map(tests.map((test) => [testKey(test), test]));
}

export function withStatus(ledger: Ledger | undefined, status: TestResult['status']): TestResult[] {
  return ledger?.tests.filter((test) => test.status === status) ?? [];
}
