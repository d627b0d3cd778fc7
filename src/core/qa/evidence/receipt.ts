import * as z from 'zod/mini';
import { clip } from '../../text/clip.ts';
import { fenced } from '../../text/fence.ts';
import { oneLine } from '../../text/printable.ts';
import { listSome } from '../../text/units.ts';

const requirementSchema = z.object({
  text: z.string(),
  status: z.enum(['met', 'failed', 'dismissed', 'untested']),
  tests: z.array(z.string()),
});

const reasonSchema = z.object({
  kind: z.enum([
    // These refute.
    'broken',
    'test-owed',
    'runner-detected',
    // These leave a change unproven.
    'no-code',
    'no-test',
    'passes-without',
    'weak',
    'unreached',
    'unnoticed',
    'expectation-changed',
    'test-dropped',
    'suspect',
    'unchecked',
    'not-run',
    'exam',
  ]),
  message: z.string(),
});
export type Reason = z.output<typeof reasonSchema>;

const mutantSchema = z.object({ path: z.string(), line: z.number(), what: z.string() });

/** What running the code has shown of a change, in the words of `--json`. */
export const evidenceSchema = z.object({
  level: z.enum(['refuted', 'unproven', 'proven']),
  /** A second agent has written tests from the task. */
  examined: z._default(z.boolean(), false),
  requirements: z._default(z.array(requirementSchema), []),
  /** The faults that the examiner noticed outside the task. */
  beyond_task: z.optional(z.array(z.string())),
  /** Why it is not proven. */
  reasons: z.array(reasonSchema),
  /** The tests, or whole checks, that fail without the change and pass with it. */
  fail_to_pass: z.array(z.string()),
  /** The mutants that a test killed. */
  noticed: z.array(mutantSchema),
  /** The survivors. */
  unnoticed: z.array(z.extend(mutantSchema, { diff: z.string() })),
  /** The changed statements that no test ran. A receipt that was stored by an earlier release has none. */
  unreached: z._default(z.array(z.object({ path: z.string(), lines: z.array(z.number()) })), []),
  not_tried: z.array(z.string()),
});
export type Evidence = z.output<typeof evidenceSchema>;

const STATUS_WORDS = { failed: 'Not met', dismissed: 'Dismissed', untested: 'Untested', met: 'Met' };

/** Each requirement with its tests, those that are not met first. */
export function examLines({ requirements, beyond_task = [] }: Evidence): string[] {
  const ofStatus = ([status, word]: [string, string]) =>
    requirements
      .filter((each) => each.status === status)
      .map(({ text, tests }) => `${word}: ${text}${tests.length > 0 ? ` (${listSome(tests, 2)})` : ''}`);
  const lines = [
    ...Object.entries(STATUS_WORDS).flatMap(ofStatus),
    ...beyond_task.map((each) => `Beyond the task: ${each}`),
  ];
  return lines.map((line) => oneLine(line, 400));
}

/** A level for a person, who should know what `proven` rests on. */
export function levelWords<Level>(level: Level, evidence: Evidence | null | undefined): Level | string {
  return level === 'proven' && !evidence?.examined ? 'proven by its own tests only' : level;
}

const REFUTING: readonly Reason['kind'][] = ['broken', 'test-owed', 'runner-detected'];

export function evidenceFrom(parts: Partial<Omit<Evidence, 'level'>>): Evidence {
  const { reasons = [], fail_to_pass = [], noticed = [], unnoticed = [], unreached = [], not_tried = [] } = parts;
  const refutations = reasons.filter(({ kind }) => REFUTING.includes(kind));
  const level =
    refutations.length > 0 ? 'refuted' : reasons.length > 0 || fail_to_pass.length === 0 ? 'unproven' : 'proven';
  return {
    level,
    examined: parts.examined ?? false,
    requirements: parts.requirements ?? [],
    beyond_task: parts.beyond_task,
    reasons: refutations.length > 0 ? refutations : reasons,
    fail_to_pass,
    noticed,
    unnoticed,
    unreached,
    not_tried,
  };
}

/** Each run of lines that follow each other, as its first and its last. */
export function rangesOf(lines: readonly number[]): [first: number, last: number][] {
  const all = new Set(lines);
  const lasts = lines.filter((line) => !all.has(line + 1));
  return lines.filter((line) => !all.has(line - 1)).map((first, index) => [first, lasts[index] ?? first]);
}

/** As in `lib.js:3-5, 9`. */
export function describeLines(places: Evidence['unreached'], most = 3): string {
  const inFile = ({ path, lines }: Evidence['unreached'][number]) => {
    const ranges = rangesOf(lines).map(([first, last]) => (first === last ? `${first}` : `${first}-${last}`));
    return `${path}:${ranges.slice(0, 3 * most).join(', ')}${ranges.length > 3 * most ? ', …' : ''}`;
  };
  return listSome(places.map(inFile), most);
}

/** One line for each fact. Where there is room for only a few, those against the change must not be the ones cut. */
export function receiptLines(evidence: Evidence): string[] {
  return [...examLines(evidence), ...ownTestLines(evidence)];
}

/** What the change's own tests have shown, and why it is not proven. */
export function ownTestLines({ reasons, fail_to_pass, noticed, unnoticed, not_tried }: Evidence): string[] {
  const placed = ({ path, line, what }: Evidence['noticed'][number]) => `${path}:${line}, ${what}`;
  return [
    ...reasons.map(({ message }) => message),
    ...unnoticed.map((each) => `Broken and not noticed: ${placed(each)}`),
    ...(fail_to_pass.length > 0 ? [`Failed before, passes now: ${listSome(fail_to_pass)}`] : []),
    ...not_tried.flatMap((each) => (reasons.some(({ message }) => message.includes(each)) ? [] : `Not tried: ${each}`)),
    ...noticed.map((each) => `Broken and noticed: ${placed(each)}`),
  ].map((line) => oneLine(line, 400));
}

/** What a worker is asked for, once, if the change lacks nothing but tests. */
export function askForTests({ reasons, unreached }: Evidence): string {
  return [
    reasons.some(({ kind }) => kind === 'no-test') &&
      'The checks pass, but no test fails without this change. Add one that does, and that checks what the new code returns or does.',
    unreached.length > 0 &&
      `No test runs these changed lines: ${describeLines(unreached, 20)}. Add tests that run them and check the result, or remove what the task does not need.`,
  ]
    .filter(Boolean)
    .join('\n');
}

/** For a worker or a reviewer: the reasons, and each survivor as a diff. */
export function explainEvidence({ reasons, unnoticed }: Evidence): string {
  const diffs = unnoticed.slice(0, 4).map(({ diff }) => fenced(clip(diff, 1000), 'diff'));
  return [
    reasons
      .slice(0, 12)
      .map(({ message }) => `- ${oneLine(message, 400)}`)
      .join('\n'),
    ...(diffs.length > 0 ? ['The tests still pass when the code is broken like this:', ...diffs] : []),
  ].join('\n\n');
}
