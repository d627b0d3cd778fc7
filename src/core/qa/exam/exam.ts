import * as z from 'zod/mini';
import { oneLine } from '../../text/printable.ts';
import { type OwedTest, owedTestSchema } from '../evidence/owed.ts';
import { leafName, ledgerSchema, type TestId, testKey, type TestResult } from '../ledger/ledger.ts';

const FUNCTION_AND_CASE = /^(\p{IDC}+(?:[.#]\p{IDC}+)*)(?:\(.*?\))?((?:\/| ?\[| \().*)?$/u;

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

/** Fingerprints of what the user has asked, and of what they have answered since. */
const wordsSchema = z.object({ asked: z.string(), answered: z.string() });
export type Words = z.output<typeof wordsSchema>;

/** One task's exam. It judges every attempt at the task. */
export const examSchema = z.object({
  words: z.optional(wordsSchema),
  rounds: z.array(roundSchema),
  /** The reviewer's word on each test that has failed. A dismissal holds only for the `failure` that was read. */
  rulings: z.array(z.extend(testId, { is_upheld: z.boolean(), failure: z.optional(z.string()) })),
  /** The upheld tests, each in a file that has no other kind. */
  owed: z.array(owedTestSchema),
});
export type Exam = z.output<typeof examSchema>;

export const NO_EXAM: Exam = { rounds: [], rulings: [], owed: [] };

/** What still stands of an exam. A task in other words gets a new one, and an answer has the failures heard anew. */
export function examFor(exam: Exam, words: Words): Exam {
  const { asked, answered } = exam.words ?? words;
  if (asked !== words.asked) return { ...NO_EXAM, words };
  return answered === words.answered ? { ...exam, words } : { ...NO_EXAM, words, rounds: exam.rounds };
}

/** Whether a test was owed for a ruling that no longer stands. */
export function isWithdrawn({ rulings }: Exam, owed: OwedTest): boolean {
  return owed.by_exam === true && !rulings.some((each) => each.is_upheld && testKey(each) === testKey(owed));
}

/** One change's way through an exam. */
export interface Sitting {
  exam: Exam;
  /** For each round that has been run on the change: its tests, and its files that did not load. */
  results: TestResult[][];
  /** What only the user can say, since the task can be read both ways. */
  question?: string;
  /** The examiner finished no answer, so its round is still due. */
  hasLapsed?: boolean;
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
  const { exam, results, question, hasLapsed } = sitting;
  if (hasLapsed) return undefined;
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

export function failureOf({ failure }: TestResult): string {
  const values = failure?.expected === undefined ? '' : ` (expected ${failure.expected}, got ${failure.actual})`;
  return oneLine(`${failure?.message ?? 'no message'}${values}`, 600);
}

/** Undefined if the reviewer has not read this failure. */
export function isUpheld({ rulings }: Pick<Exam, 'rulings'>, test: TestResult): boolean | undefined {
  const steady = (failure = '') => failure.replace(/0x[\da-f]+|\/\S+\//g, '');
  const ruling = rulings.find((each) => testKey(each) === testKey(test));
  return ruling?.is_upheld || (ruling && steady(ruling.failure) === steady(failureOf(test)) ? false : undefined);
}

/** Whether an examiner's `TEST:` line means this test. It may leave out the suites around it, and its cases. */
export function isMeant({ file, name }: TestId, test: TestId): boolean {
  if (test.name === '' || !name) return test.name !== '' && test.file === file;
  const [said, known] = [partsOf(name), partsOf(test.name)];
  // Runners, too, leave out what is around a test, or join it on with a space.
  const endsAt = (end: number) =>
    said.length > 0 &&
    (isAmong(said.slice(0, -1), known.slice(0, end)) || isAmong(known.slice(0, end), said.slice(0, -1))) &&
    known[end] === said.at(-1);
  const isNamed = known.some((_, end) => endsAt(end)) || ` ${known.join(' ')}`.endsWith(` ${said.join(' ')}`);
  return isNamed && [file, ''].includes(test.file);
}

/** The suites around a test, its own name, and its case. Go writes a space as `_`. */
function partsOf(name: string): string[] {
  const parts = name.replace(/ #\d+$|[`"]/g, '').split(/ > | › |::/);
  return parts.flatMap((part) => {
    const [, own, ofCase = ''] = FUNCTION_AND_CASE.exec(part.trim()) ?? [];
    return own ? [...own.split(/[.#]/), ...ofCase.trim().replaceAll(' ', '_').split('/').filter(Boolean)] : part.trim();
  });
}

function isAmong(some: readonly string[], all: readonly string[]): boolean {
  return some.every((each) => all.includes(each));
}

/** The tests that a round names, and that did not run. */
export function unrunIn({ requirements }: Round, results: readonly TestResult[]): TestId[] {
  return requirements
    .flatMap(({ tests }) => tests)
    .filter((named) => !results.some((test) => test.status !== 'skipped' && isMeant(named, test)));
}

/** A mending replaces what it gives again, and drops no requirement: the change may be why its test can't be run. */
export function mendedBy(again: Round, round: Round): Round {
  const testsOf = ({ tests }: Round['requirements'][number]) => tests.map(testKey);
  const left = round.requirements.filter(
    (old) =>
      !again.requirements.some(
        (each) => each.text === old.text || testsOf(each).some((key) => testsOf(old).includes(key)),
      ),
  );
  const requirements = [...again.requirements, ...left];
  const isNamed = ([path]: [string, string]) =>
    requirements.some(({ tests }) => tests.some(({ file }) => file === path));
  return {
    ...round,
    requirements,
    files: { ...Object.fromEntries(Object.entries(round.files).filter(isNamed)), ...again.files },
    beyond: again.beyond.length > 0 ? again.beyond : round.beyond,
  };
}

/** What a test is there to show. */
export function requirementOf({ rounds }: Exam, test: TestId): string {
  const all = rounds.flatMap(({ requirements }) => requirements);
  return all.find(({ tests }) => tests.some((named) => isMeant(named, test)))?.text ?? leafName(test);
}
