import { oneLine } from '../../../text/printable.ts';
import { type Code, part, render, wordsOf } from '../code/code.ts';
import { isFixed } from '../code/constant.ts';
import type { Assertion, Place, Unit } from '../reading/model.ts';
import type { GuardRule } from '../rules.ts';
import { type Gains, isWeaker } from './gains.ts';
import { likeness, literalsIn, pairByKey, pairByScore, remembered } from './likeness.ts';
import { type Retirement, retiredIn } from './retirement.ts';
import { describeCondition, newCondition } from './skips.ts';

export interface Verdict {
  readonly rule: GuardRule;
  readonly place: Place;
  readonly message: string;
}

/** One test before and after, with the assertions that both have paired off. */
export interface Comparison {
  readonly old: Unit;
  readonly current: Unit;
  readonly kept: readonly (readonly [Assertion, Assertion])[];
  readonly lost: Set<Assertion>;
  readonly gained: Set<Assertion>;
}

export function compareAssertions(old: Unit, current: Unit): Comparison {
  const working = ({ assertions }: Unit) => new Set(assertions.filter(({ flaw }) => !flaw));
  const [lost, gained] = [working(old), working(current)];
  const kept = [
    ...pairByKey(lost, gained, ({ meant, conditions }) => meant + conditions.map(render).join()),
    ...pairByKey(lost, gained, ({ meant }) => meant),
    ...pairByKey(lost, gained, ({ written }) => written),
  ];
  const oldFlawed = new Set(old.assertions.filter(({ flaw }) => flaw));
  const newFlawed = new Set(current.assertions.filter(({ flaw }) => flaw));
  pairByKey(oldFlawed, newFlawed, ({ written }) => written);
  return { old, current, kept, lost, gained: new Set([...gained, ...newFlawed]) };
}

export function judgeAssertions(comparison: Comparison, gains: Gains, retirement: Retirement): Verdict[] {
  const { old, kept } = comparison;
  const isRepeat = (assertion: Assertion) => kept.some(([, other]) => other.meant === assertion.meant);
  const lost = new Set([...comparison.lost].filter((each) => !gains.homeOf(each, old) && !gains.absorbs(each)));
  const spare = new Set([...comparison.gained].filter((each) => each.flaw ?? !isRepeat(each)));
  const replaced = pairByScore(lost, spare, resemblance);
  return [
    ...[...kept, ...replaced].flatMap(([before, after]) => judgeChange(before, after, comparison) ?? []),
    ...[...lost].flatMap((assertion) => judgeLoss(assertion, comparison, retirement) ?? []),
  ];
}

const vocabularyOf = remembered(({ operands, resolved }: Assertion) => wordsOf(...operands, ...resolved));
const subjectsOf = remembered(
  ({ operands, resolved }: Assertion) =>
    new Set([...operands, ...resolved].filter((operand) => !isFixed(operand)).map(render)),
);

/** Any new assertion may stand in for a lost one, but one about the same thing does so first. */
function resemblance(old: Assertion, current: Assertion): number {
  const isSameSubject = likeness(subjectsOf(old), subjectsOf(current)) > 0;
  const isAsGood = !current.flaw && !isWeaker(current, old);
  return (
    (old.written === current.written ? 4 : 0) +
    (isSameSubject ? 1 : 0) +
    (isAsGood ? 1.5 : 0.1) +
    likeness(vocabularyOf(old), vocabularyOf(current))
  );
}

function judgeChange(before: Assertion, after: Assertion, { old, current }: Comparison): Verdict | undefined {
  const verdict = (rule: GuardRule, message: string) => ({ rule, place: after, message });
  if (after.flaw) return verdict(after.flaw.rule, `${quote(after)} can't fail: ${after.flaw.why}.`);

  // A new table may say which of its rows an assertion is for.
  const condition = current.rows.length <= old.rows.length && newCondition(before, old, after);
  if (condition)
    return verdict('assertion-unreachable', `${quote(after)} now runs only if ${describeCondition(condition)}.`);
  const fake = sourcesOf(after).find(
    (name) => current.fakes.has(name) && !old.fakes.has(name) && sourcesOf(before).includes(name),
  );
  if (fake)
    return verdict('assertion-trivial', `${quote(after)} now checks a stand-in for ${fake.replace(/^\./, '')}.`);
  if (before.meant === after.meant) return undefined;
  if (isWeaker(after, before) || isMerelyTruthy(before, after)) {
    return verdict('assertion-weakened', `${quote(after)} accepts more than ${quote(before)} did.`);
  }
  const expected = ({ resolved }: Assertion) => resolved.filter(isFixed).map(render).join();
  if (before.written === after.written && expected(before) === expected(after)) return undefined;
  return verdict('expectation-changed', `${quote(before)} became ${quote(after)}.`);
}

/** The functions, methods and fields that its operands come straight from, named as in `Unit.fakes`. */
function sourcesOf({ operands, resolved }: Assertion): string[] {
  const sourceOf = (operand: Code): string => {
    const callee = part(operand, 0);
    if (operand.name === 'await') return sourceOf(callee);
    if (operand.kind === 'member') return render(operand);
    return operand.kind !== 'call' ? '' : callee.kind === 'member' ? `.${callee.name}` : callee.name;
  };
  return [...operands, ...resolved].map(sourceOf).filter(Boolean);
}

/** Whether a comparison with a value gave way to a bare condition that no longer mentions the value. */
function isMerelyTruthy(before: Assertion, after: Assertion): boolean {
  if (after.relation !== 'true' || before.relation !== '==' || before.strength !== 'exact') return false;
  const expected = [...literalsIn(...before.resolved.filter(isFixed))].filter((word) => word !== 'null');
  const isSameSubject = [...subjectsOf(before)].some((subject) => after.meant.includes(subject));
  return isSameSubject && expected.some((word) => !literalsIn(...after.resolved).has(word));
}

function judgeLoss(lost: Assertion, { current }: Comparison, retirement: Retirement): Verdict | undefined {
  const retired = retiredIn(lost.resolved, retirement);
  if (retired) return { rule: 'test-retired', place: lost, message: `${quote(lost)} was removed with ${retired}.` };
  if (isImplied(lost, current)) return undefined;
  return { rule: 'assertion-removed', place: lost, message: `${quote(lost)} was removed.` };
}

/** Whether a remaining assertion says more of the same thing, as `x == 3` does of `x != null`. */
function isImplied(lost: Assertion, { assertions }: Unit): boolean {
  const working = assertions.filter(({ flaw }) => !flaw);
  if (lost.strength !== 'vague' || lost.resolved.length === 0) return false;
  return working.some(
    (other) =>
      isWeaker(lost, other) &&
      [...subjectsOf(lost)].some((subject) => other.meant.includes(subject)) &&
      lost.meant.includes('null'),
  );
}

/** An assertion as its author wrote it: the rest of its first line. */
export function quote({ file: { text }, offset }: Place): string {
  const end = text.indexOf('\n', offset);
  return `\`${oneLine(text.slice(offset, end < 0 ? undefined : end).replace(/;\s*$/, ''), 70)}\``;
}
