import { dirname } from 'node:path';
import type { Context } from '../../context.ts';
import { UnavailableError } from '../../errors.ts';
import { clip } from '../../text/clip.ts';
import { isWithin } from '../../text/paths.ts';
import { oneLine } from '../../text/printable.ts';
import type { Candidate } from '../candidate.ts';
import { mayRunTests } from '../checks/check.ts';
import type { CheckResult } from '../checks/result.ts';
import type { OwedTest } from '../evidence/owed.ts';
import type { Evidence } from '../evidence/receipt.ts';
import { withRunner } from '../execute.ts';
import { type TestId, testKey, type TestResult, testTitle } from '../ledger/ledger.ts';
import { describeCheck } from '../report.ts';
import type { ChangeRequest } from '../request.ts';
import { PART_SIZE, readDiff } from '../review/diff.ts';
import { isNewTestFile } from '../review/left-tests.ts';
import { readHearing, readRound } from './answer.ts';
import { askAgent } from './ask.ts';
import {
  type ExamStep,
  failureOf,
  failuresIn,
  isMeant,
  isUpheld,
  mendedBy,
  NO_EXAM,
  requirementOf,
  type Round,
  sitExam,
  type Sitting,
  unrunIn,
} from './exam.ts';
import { withOnlyTests } from './excerpt.ts';
import { withExam } from './grade.ts';
import { examPrompt, hearingMaterial, hearingPrompt, mendingRequest, type Sight } from './prompt.ts';
import { examinedFiles } from './scope.ts';
import { newSignatures } from './signatures.ts';

const MAX_SIGNATURES = 8000;

/** Sets a change a whole exam, and gives the evidence with what that has shown. */
export async function examine(
  context: Context,
  request: ChangeRequest,
  candidate: Candidate,
  evidence: Evidence,
): Promise<Evidence> {
  const steps = new ExamSteps(context, request, candidate);
  return withExam(evidence, await sitExam(NO_EXAM, (step) => steps.take(step)));
}

/** The steps of an exam, for one change. */
export class ExamSteps {
  constructor(
    private readonly context: Context,
    private readonly request: ChangeRequest,
    private readonly candidate: Candidate,
  ) {}

  take({ kind, ...sitting }: ExamStep): Promise<Sitting> {
    return this[kind](sitting);
  }

  /** An answer that was cut short, or a first round with nothing in it, is asked for once more. */
  async write({ exam, results }: Sitting): Promise<Sitting> {
    const [first] = exam.rounds;
    for (let asked = 0; asked < 2; asked++) {
      const round = await this.askExaminer(first);
      if (round && (first || round.requirements.length + Object.keys(round.files).length > 0))
        return { exam: { ...exam, rounds: [...exam.rounds, round] }, results };
    }
    return { exam, results, hasLapsed: true };
  }

  async mend({ exam, results }: Sitting): Promise<Sitting> {
    const [earlier, round, ran = []] = [exam.rounds.slice(0, -1), exam.rounds.at(-1), results.at(-1)];
    if (!round) throw new Error('there is no round to mend');
    const problem = (test: TestId) => {
      const unloaded = ran.find(({ file, name }) => !name && [test.file, dirname(test.file)].includes(file));
      if (unloaded) return `${test.file} does not load: ${failureOf(unloaded)}`;
      return Object.hasOwn(round.files, test.file)
        ? `The test runner did not run ${testTitle(test)}.`
        : `${test.file} was not given, or its name is taken, or is not that of a test file.`;
    };
    const again = await this.askExaminer(earlier[0], round, [...new Set(unrunIn(round, ran).map(problem))]);
    const mended = { ...(again ? mendedBy(again, round) : round), is_frozen: true, at_base: undefined };
    return { exam: { ...exam, rounds: [...earlier, mended] }, results: results.slice(0, -1) };
  }

  /** Runs the first round that has not been run on the change and, once for each task, on the base. */
  async run({ exam, results }: Sitting): Promise<Sitting> {
    const round = exam.rounds[results.length];
    if (!round) throw new Error('there is no round to run');
    const named = round.requirements.flatMap(({ tests }) => tests);
    const { tests, timeOut } = await this.runTests(round.files, named, true);
    const loaded = tests.filter(({ name }) => name);
    const isBaseDue = timeOut ?? (loaded.length > 0 && (round.is_frozen || unrunIn(round, tests).length === 0));
    const atBase =
      round.at_base ??
      (isBaseDue ? (await this.runTests(round.files, named, false, timeOut ? undefined : loaded)).tests : undefined);
    const stalled = timeOut ? stalledIn(loaded, atBase ?? [], timeOut) : [];
    const ran = stalled.length > 0 ? [...loaded, ...stalled] : tests;
    const is_frozen = round.is_frozen || unrunIn(round, ran).length === 0;
    const known = { ...round, is_frozen, at_base: atBase?.map((test) => ({ ...test, failure: undefined })) };
    return {
      exam: { ...exam, rounds: exam.rounds.map((each) => (each === round ? known : each)) },
      results: [...results, ran],
    };
  }

  async hear(sitting: Sitting): Promise<Sitting> {
    const { exam, results } = sitting;
    const failures = failuresIn(sitting).filter((test) => isUpheld(exam, test) === undefined);
    const { verdict, dismissed, question } = await this.askReviewer(exam, failures);
    const [first] = failures;
    if (verdict === 'PARTIAL' && first) {
      const asked = question ?? `Does the task ask for this? ${requirementOf(exam, first)}`;
      return { ...sitting, question: oneLine(`${asked} (${testTitle(first)} fails: ${failureOf(first)})`, 1500) };
    }
    const rulings = failures.map((test, index) => ({
      file: test.file,
      name: test.name,
      is_upheld: verdict === 'FAIL' && !dismissed.includes(index + 1),
      failure: failureOf(test),
    }));
    const others = exam.rulings.filter((ruling) => !failures.some((test) => testKey(test) === testKey(ruling)));
    const ruled = { ...exam, rulings: [...others, ...rulings] };
    const owed = rulings.some(({ is_upheld }) => is_upheld) ? await this.upheldTests(ruled) : exam.owed;
    return { exam: { ...ruled, owed }, results };
  }

  /** With `first`, the round is the sighted one. With `last`, it is being mended. Undefined if no answer was finished. */
  private async askExaminer(
    first: Round | undefined,
    last?: Round,
    problems: string[] = [],
  ): Promise<Round | undefined> {
    const { context, request, candidate } = this;
    const { change } = candidate;
    const sight: Sight = first ? { first, diff: await this.diff() } : { signatures: await this.signatures() };
    const isFree = (path: string) => isNewTestFile(path, change) && !Object.hasOwn(first?.files ?? {}, path);
    const answer = await askAgent(context, request, candidate, {
      stage: 'exam',
      about: last ? 'mending its tests' : first ? 'trying to break the change' : 'writing tests from the task',
      isBlind: !first,
      prompt: (setting) =>
        examPrompt({ task: request.task ?? '', setting }, sight, last && mendingRequest(last, problems)),
      mayWrite: isFree,
    });
    if (!answer.text.trim()) return undefined;
    const given = readRound(answer.text);
    const wasSet = (test: TestId) =>
      first?.requirements.some(({ tests }) =>
        tests.some((was) => isMeant(was, test) || testTitle(was) === testTitle(test)),
      );
    // A second round adds only what it has a new test for.
    const requirements = given.requirements.filter(({ tests }) => !first || !tests.every(wasSet));
    const files = Object.entries({ ...given.files, ...answer.files }).filter(([path]) => isFree(path));
    const round = { files: Object.fromEntries(files), requirements, beyond: given.beyond, is_frozen: false };
    return (await context.secrets()).maskAll(round);
  }

  /** No worker could mend the lack of a verdict, so the reviewer is asked twice. */
  private async askReviewer(exam: Sitting['exam'], failures: readonly TestResult[]) {
    const { context, request, candidate } = this;
    const material = hearingMaterial(exam, failures, await this.diff());
    for (let asked = 0; asked < 2; asked++) {
      const { text } = await askAgent(context, request, candidate, {
        stage: 'review',
        about: "reading the exam's failures",
        isBlind: false,
        prompt: (setting) => hearingPrompt({ task: request.task ?? '', setting }, material),
      });
      const hearing = readHearing(text, material, failures);
      if (hearing) return hearing;
    }
    throw new UnavailableError(
      'the reviewer twice gave no clear verdict on the tests of an exam',
      'Ask again. If this agent cannot review, route review to another.',
    );
  }

  /** Cuts the other tests out of their files. One that then no longer fails as it did is left to the exam to enforce. */
  private async upheldTests({ rounds, rulings }: Sitting['exam']): Promise<OwedTest[]> {
    const files: Record<string, string> = {};
    for (const [path, source] of rounds.flatMap((round) => Object.entries(round.files))) {
      const ruled = (wanted: boolean) => rulings.filter(({ file, is_upheld }) => file === path && is_upheld === wanted);
      const text = ruled(true).length > 0 && (await withOnlyTests(path, source, ruled(true), ruled(false)));
      if (text) files[path] = text;
    }
    const failed = (await this.runTests(files, [], true)).tests.filter(({ status }) => status === 'failed');
    const isSound = (path: string) => failed.every((test) => test.file !== path || isUpheld({ rulings }, test));
    return failed.flatMap(({ file, name }) =>
      name && isSound(file) ? { file, name, source: files[file], by_exam: true } : [],
    );
  }

  /** Nobody has read these tests, so they are run as experiments are. Returns their own results. */
  private async runTests(
    files: Round['files'],
    named: readonly TestId[],
    isChanged: boolean,
    only?: readonly TestResult[],
  ): Promise<{ tests: TestResult[]; timeOut?: string }> {
    const { context, request, candidate } = this;
    const edits = new Map(Object.entries(files));
    const paths = [...edits.keys()];
    const checks = request.settings.checks.filter(
      (check) => mayRunTests(check) && paths.some((path) => isWithin(check.cwd ?? '.', path)),
    );
    if (checks.length === 0) return { tests: [] };
    request.onEvent?.({ type: 'prove', about: `running the exam${isChanged ? '' : ' at the base'}` });
    const isOwn = (test: TestResult) =>
      edits.has(test.file) ||
      (test.name
        ? named.some((each) => !test.file && isMeant(each, test))
        : paths.some((path) => dirname(path) === test.file));
    return withRunner(context, request, candidate, async (runner) => {
      const runs: CheckResult[] = [];
      for (const check of checks)
        runs.push(
          await runner.runExperiment(check, { isChanged: () => isChanged, edits }, { only, skipsLinters: true }),
        );
      const own = runs.flatMap(
        ({ ledger, output }) => ledger?.tests.filter(isOwn).map((test) => withCause(test, output)) ?? [],
      );
      // A build that fails leaves no word of these tests. At the base, a run that was cut short is no failure of theirs.
      const broken = runs.find(({ status }) => (isChanged ? status !== 'passed' : status === 'failed'));
      if (!broken) return { tests: own };
      const message = `${broken.name} ${describeCheck(broken)}. ${broken.failures[0]?.text ?? ''}`.trim();
      const unloaded = (file: string): TestResult => ({
        runner: '',
        file,
        name: '',
        status: 'failed',
        failure: { message },
      });
      return {
        tests: own.length > 0 ? own : paths.map(unloaded),
        timeOut: broken.status === 'timed_out' ? message : undefined,
      };
    });
  }

  private async signatures(): Promise<string> {
    const sections: string[] = [];
    for (const file of examinedFiles(this.candidate.change)) {
      const signatures = await newSignatures(file);
      if (signatures.length > 0) sections.push([`${file.path}:`, ...signatures].join('\n  '));
    }
    return clip(sections.join('\n'), MAX_SIGNATURES);
  }

  private async diff(): Promise<string> {
    const { parts } = await readDiff(this.candidate.change, PART_SIZE, true);
    return clip(parts.join(''), this.request.isTight ? PART_SIZE / 4 : PART_SIZE);
  }
}

/** Of a file that does not load, some runners' reports say only that it failed. */
function withCause(test: TestResult, output: string): TestResult {
  const said = test.failure?.message ?? '';
  const cause = test.name || /error/i.test(said) ? undefined : /\b\w*Error\b.*/.exec(output)?.[0];
  return cause ? { ...test, failure: { ...test.failure, message: `${said}: ${cause}` } } : test;
}

/** The tests that end at the base, and did not with the change. That is the change's doing, and for the reviewer to hear. */
function stalledIn(ended: readonly TestResult[], atBase: readonly TestResult[], timeOut: string): TestResult[] {
  const message = `${timeOut} This test ends without the change. With it, this or another of the exam's does not.`;
  return atBase
    .filter((test) => test.name && !ended.some((each) => testKey(each) === testKey(test)))
    .map((test) => ({ ...test, status: 'failed', failure: { message } }));
}
