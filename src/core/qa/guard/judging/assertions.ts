import { type Code, contains, not, NOTHING, part, render } from '../code/code.ts';
import { implies } from '../code/logic.ts';
import { type Assertion, quote, type Violation, violation, type Unit } from '../reading/model.ts';
import type { Gains } from './gains.ts';
import { similarity, keysOf, pairByKey, pairByScore, memoized, wordsIn } from './similarity.ts';
import { SimilarityIndex } from './similarity-index.ts';
import { retiredIn, type Retirement } from './retirement.ts';
import { describeCondition, newCondition } from './skips.ts';
import { hasLeftCode, newFake } from './fakes.ts';
import {
  checksErrorApart,
  checksOnlyPart,
  expectsSame,
  isAbout,
  isWeaker,
  sharesSubject,
  subjectsOf,
  subsumes,
} from './strength.ts';

/** One test before and after, with the assertions that both have paired off. */
export interface Comparison {
  readonly old: Unit;
  readonly current: Unit;
  readonly kept: readonly (readonly [Assertion, Assertion])[];
  readonly lost: ReadonlySet<Assertion>;
  readonly gained: ReadonlySet<Assertion>;
}

export function compareAssertions(old: Unit, current: Unit): Comparison {
  const working = ({ assertions }: Unit) => new Set(assertions.filter(({ flaw }) => !flaw));
  const flawed = ({ assertions }: Unit) => new Set(assertions.filter(({ flaw }) => flaw));
  const [lost, gained, newFlawed] = [working(old), working(current), flawed(current)];
  const kept = [
    ...pairByKey(lost, gained, ({ meant, conditions }) => meant + conditions.map(render).join()),
    ...pairByKey(lost, gained, ({ meant }) => meant),
    ...pairByKey(lost, gained, ({ written }) => written),
  ];
  pairByKey(flawed(old), newFlawed, ({ written }) => written);
  return { old, current, kept, lost, gained: new Set([...gained, ...newFlawed]) };
}

export function judgeAssertions(comparison: Comparison, gains: Gains, retirement: Retirement): Violation[] {
  const { old, kept } = comparison;
  const repeated = new Set(kept.map(([, { meant }]) => meant));
  const lost = new Set([...comparison.lost].filter((each) => !gains.accountsFor(each, old)));
  const spare = new Set([...comparison.gained].filter((each) => each.flaw ?? !repeated.has(each.meant)));
  const replaced = pairByScore(lost, spare, keysOf, resemblance);
  for (const [, heir] of replaced) gains.take(heir);
  return [
    ...[...kept, ...replaced].flatMap(([before, after]) => judgeChange(before, after, comparison) ?? []),
    ...[...lost].flatMap((assertion) => judgeLoss(assertion, comparison, gains, retirement) ?? []),
  ];
}

/** Any new assertion may stand in for a lost one, but one that is as strong, or about the same thing, does so first. */
function resemblance(old: Assertion, current: Assertion): number {
  const isAsGood = !current.flaw && !isWeaker(current, old);
  const alike = similarity(wordsIn(old), wordsIn(current));
  return (
    (old.written === current.written ? 4 : 0) + (sharesSubject(old, current) ? 1 : 0) + (isAsGood ? 1.5 : 0.1) + alike
  );
}

function judgeChange(before: Assertion, after: Assertion, { old, current }: Comparison): Violation | undefined {
  if (after.flaw) return violation(after.flaw.rule, after, `${quote(after)} can't fail: ${after.flaw.why}.`);

  // A new table may say which of its rows an assertion is for.
  const condition = current.rows.length <= old.rows.length && newCondition(before, old, after);
  if (condition && !hasCounterpart(after, condition, current))
    return violation(
      'assertion-unreachable',
      after,
      `${quote(after)} now runs only if ${describeCondition(condition)}.`,
    );
  const fake = newFake(before, after, old, current);
  if (fake) return violation('assertion-trivial', after, `${quote(after)} now checks a stand-in for ${fake}.`);

  if (before.meant === after.meant) return undefined;
  if (hasLeftCode(before, after))
    return violation('assertion-trivial', after, `${quote(after)} checks none of the project's code.`);
  if (isWeaker(after, before) ? !checksErrorApart(after, before, current) : checksOnlyPart(after, before, current))
    return violation('assertion-weakened', after, `${quote(after)} accepts more than ${quote(before)} did.`);
  return before.written === after.written && expectsSame(before, after) ? undefined : changed(before, after);
}

function changed(before: Assertion, after: Assertion): Violation {
  const [was, is] = [quote(before), quote(after)];
  const message = was === is ? `${is} expects something else than it did.` : `${was} became ${is}.`;
  return violation('expectation-changed', after, message);
}

/** Whether the other arm of a branch, such as one on the platform, checks the same thing as well. */
function hasCounterpart(assertion: Assertion, condition: Code, { assertions }: Unit): boolean {
  if ([...subjectsOf(assertion)].some((subject) => render(condition).includes(subject))) return false;
  return assertions.some(
    (other) =>
      !other.flaw &&
      isAbout(assertion, other) &&
      !isWeaker(other, assertion) &&
      other.conditions.some((each) => implies(not(condition), each)),
  );
}

const throwingIn = memoized((assertions: ReadonlySet<Assertion>) =>
  [...assertions].filter(({ relation, flaw }) => relation === 'throws' && !flaw),
);

/**
 * Whether an assertion only served a way of checking that the test has left:
 * a look at a caught error's message, the last arm of a `match`, or `assertAll()`.
 */
function isScaffolding({ relation, operands }: Assertion, { old, current, gained }: Comparison): boolean {
  const [operand] = operands;
  const isMatched = (option: Code) => option.kind === 'pair' && operands.map(render).includes(render(part(option, 0)));
  if (throwingIn(gained).some((each) => contains(each.operands.at(-1) ?? NOTHING, isMatched))) return true;
  const isSoft = ({ calls }: Unit) => [...calls].some((name) => name.startsWith('SoftAssert'));
  if (relation === 'all' && !operand) return isSoft(old) && !isSoft(current);
  const isSure = ({ strength, conditions, flaw }: Assertion) =>
    strength === 'exact' && conditions.length === 0 && !flaw;
  return operand?.kind === 'other' && operand.name === 'case' && [...gained].some(isSure);
}

const assertionsOf = memoized(({ assertions }: Unit) => new SimilarityIndex(assertions, keysOf));

function judgeLoss(
  lost: Assertion,
  comparison: Comparison,
  gains: Gains,
  retirement: Retirement,
): Violation | undefined {
  const { old, current } = comparison;
  const retired = retiredIn(lost.resolved, retirement);
  if (retired) return violation('test-retired', lost, `${quote(lost)} was removed with ${retired}.`);
  const others = assertionsOf(current).near(keysOf(lost));
  if (others.some((other) => subsumes(other, lost)) || isScaffolding(lost, comparison)) return undefined;
  const heir = gains.takeHeir(lost, old);
  if (heir) return changed(lost, heir);
  // Warnings come and go with deprecations, and a test that is no longer marked to throw has to get through its assertions.
  const isAside = (lost.relation === 'warns' || lost.offset === old.offset) && current.assertions.length > 0;
  return violation(isAside ? 'expectation-changed' : 'assertion-removed', lost, `${quote(lost)} was removed.`);
}
