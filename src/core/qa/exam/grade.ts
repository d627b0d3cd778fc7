import { type OwedTest, owes } from '../evidence/owed.ts';
import { type Evidence, evidenceFrom, type Reason } from '../evidence/receipt.ts';
import { testKey, type TestResult, testTitle } from '../ledger/ledger.ts';
import { failureOf, failuresIn, isMeant, isUpheld, requirementOf, type Round, type Sitting, unrunIn } from './exam.ts';

type Requirement = Evidence['requirements'][number];

/** The evidence, with what the exam has shown. That can only lower its level. */
export function withExam(evidence: Evidence, sitting: Sitting): Evidence {
  const { exam, results, question, hasLapsed } = sitting;
  const graded = exam.rounds.flatMap((round, index) => gradeRound(sitting, round, results[index] ?? []));
  const upheld = failuresIn(sitting).filter((test) => isUpheld(exam, test));
  const doubts = [
    ...(hasLapsed
      ? [`The examiner finished no answer in its ${exam.rounds.length > 0 ? 'second' : 'first'} round.`]
      : []),
    ...graded.flatMap(({ doubt }) => doubt ?? []),
    ...(question ? [`The task can be read both ways: ${question}`] : []),
    ...(showsChange(sitting) ? [] : ['The exam gave no test that fails without the change and passes with it.']),
  ];
  return evidenceFrom({
    ...evidence,
    examined: true,
    requirements: graded.map(({ text, status, tests }) => ({ text, status, tests })),
    beyond_task: exam.rounds.flatMap(({ beyond }) => beyond),
    reasons: [
      ...upheld.map((test) =>
        owes(`"${requirementOf(exam, test)}" is not met: ${testTitle(test)}: ${failureOf(test)}`),
      ),
      ...doubts.map((message): Reason => ({ kind: 'exam', message })),
      ...evidence.reasons,
    ],
  });
}

/** The upheld tests that this change fails. */
export function owedBy(sitting: Sitting): OwedTest[] {
  const failing = failuresIn(sitting);
  return sitting.exam.owed.filter((owed) => failing.some((test) => testKey(test) === testKey(owed)));
}

function gradeRound({ exam }: Sitting, round: Round, results: readonly TestResult[]) {
  const isNamed = (test: TestResult) =>
    round.requirements.some(({ tests }) => tests.some((each) => isMeant(each, test)));
  // A failure counts although the examiner forgot to list its test.
  const unlisted = results
    .filter((test) => test.name && test.status === 'failed' && !isNamed(test))
    .map((test) => ({ text: requirementOf(exam, test), tests: [test] }));
  const unloaded = results.find(({ name }) => !name);
  return [...round.requirements, ...unlisted].map(({ text, tests }): Requirement & { doubt?: string } => {
    const ran = results.filter((test) => tests.some((named) => isMeant(named, test)));
    const failed = ran.filter(({ status }) => status === 'failed');
    const rulings = failed.map((test) => isUpheld(exam, test));
    const own = { text, tests: (ran.length > 0 ? ran : tests).map(testTitle) };
    if (rulings.includes(true)) return { ...own, status: 'failed' };
    if (rulings.includes(undefined)) return { ...own, status: 'untested' };
    if (failed[0])
      return {
        ...own,
        status: 'dismissed',
        doubt: `The reviewer dismissed ${testTitle(failed[0])}, which fails: ${failureOf(failed[0])}`,
      };
    if (tests.length > 0 && unrunIn({ ...round, requirements: [{ text, tests }] }, results).length === 0)
      return { ...own, status: 'met' };
    const why = unloaded && tests.length > 0 ? ` (${failureOf(unloaded)})` : '';
    return { ...own, status: 'untested', doubt: `No test of the exam ran for: ${text}${why}` };
  });
}

function showsChange({ exam, results }: Sitting): boolean {
  return exam.rounds.some(({ at_base = [] }, index) => {
    const passedBefore = new Set(at_base.filter(({ status }) => status === 'passed').map(testKey));
    const shows = (test: TestResult) => test.status === 'passed' && !passedBefore.has(testKey(test));
    return at_base.length > 0 && results[index]?.some(shows);
  });
}
