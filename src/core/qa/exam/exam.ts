import * as z from 'zod/mini';
import { owedTestSchema } from '../evidence/owed.ts';
import { leafName, ledgerSchema, type TestId, testKey, type TestResult } from '../ledger/ledger.ts';

const testId = z.object({ file: z.string(), name: z.string() });

/** What an examiner has set. The first round is blind, and the second sighted. */
const roundSchema = z.object({
  /** Each new test file, by its path. */
  files: z.record(z.string(), z.string()),
  /** A test with no name stands for all in its file. */
  requirements: z.array(z.object({ text: z.string(), tests: z.array(testId) })),
  /** What it noticed that the task does not ask for. */
  beyond: z.array(z.string()),
  /** Its tests have all run, or have had their one chance to be mended. */
  is_frozen: z.boolean(),
  /** How its tests do at the base. */
  at_base: z.optional(ledgerSchema.shape.tests),
});
export type Round = z.output<typeof roundSchema>;

/** One task's exam. It judges every attempt at the task. */
export const examSchema = z.object({
  rounds: z.array(roundSchema),
  /** The reviewer's word on each test that has failed. */
  rulings: z.array(z.extend(testId, { is_upheld: z.boolean() })),
  /** The upheld tests, each in a file that has no other kind. */
  owed: z.array(owedTestSchema),
});
export type Exam = z.output<typeof examSchema>;

export const NO_EXAM: Exam = { rounds: [], rulings: [], owed: [] };

/** One change's way through an exam. */
export interface Sitting {
  exam: Exam;
  /** For each round that has been run on the change: its tests, and its files that did not load. */
  results: TestResult[][];
  /** What only the user can say, since the task can be read both ways. */
  question?: string;
}

/** Each step asks one agent at most, so that a loop can wait for that agent, and save what it has paid for. */
export interface ExamStep extends Sitting {
  kind: 'write' | 'run' | 'mend' | 'hear';
}

/** Whose turn a step is, if it asks anyone. */
export function stageOf({ kind }: ExamStep): 'exam' | 'review' {
  return kind === 'hear' ? 'review' : 'exam';
}

/** Takes the steps that are still due. */
export async function sitExam(exam: Exam, take: (step: ExamStep) => Promise<Sitting>): Promise<Sitting> {
  let sitting: Sitting = { exam, results: [] };
  for (let kind = nextStep(sitting); kind; kind = nextStep(sitting)) sitting = await take({ ...sitting, kind });
  return sitting;
}

export function nextStep(sitting: Sitting): ExamStep['kind'] | undefined {
  const { exam, results, question } = sitting;
  if (results.length < exam.rounds.length) return 'run';
  if (exam.rounds.at(-1)?.is_frozen === false) return 'mend';
  if (question) return undefined;
  const rulings = failuresIn(sitting).map((test) => isUpheld(exam, test));
  if (rulings.includes(undefined)) return 'hear';
  return rulings.includes(true) || exam.rounds.length === 2 ? undefined : 'write';
}

/** A file that does not load shows no fault but its own. */
export function failuresIn({ results }: Sitting): TestResult[] {
  return results.flat().filter(({ name, status }) => name && status === 'failed');
}

/** Undefined if the reviewer has not read it. */
export function isUpheld({ rulings }: Exam, test: TestId): boolean | undefined {
  return rulings.find((ruling) => testKey(ruling) === testKey(test))?.is_upheld;
}

/** Whether an examiner's `TEST:` line means this test. It may leave out the suites around it, and its cases. */
export function isMeant({ file, name }: TestId, test: TestId): boolean {
  const isNamed = test.name === name || leafName(test) === leafName({ name }) || test.name.endsWith(` ${name}`);
  return test.name !== '' && (name ? isNamed && [file, ''].includes(test.file) : test.file === file);
}

/** The tests that a round names, and that did not run. */
export function unrunIn({ requirements }: Round, results: readonly TestResult[]): TestId[] {
  return requirements
    .flatMap(({ tests }) => tests)
    .filter((named) => !results.some((test) => test.status !== 'skipped' && isMeant(named, test)));
}

/** What a test is there to show. */
export function requirementOf({ rounds }: Exam, test: TestId): string {
  const all = rounds.flatMap(({ requirements }) => requirements);
  return all.find(({ tests }) => tests.some((named) => isMeant(named, test)))?.text ?? leafName(test);
}
