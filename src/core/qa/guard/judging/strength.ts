import { findAll, NOTHING, part, render } from '../code/code.ts';
import { isFixed } from '../code/constant.ts';
import type { Assertion, Unit } from '../reading/model.ts';
import { isEased } from './easing.ts';
import { coverage, dataOf, similarity, literalsIn, memoized, wordsIn } from './similarity.ts';

const RANK = { vague: 0, partial: 1, counted: 2, exact: 3 };
const FLAG = /^(true|false)$/;

export const expectedOf = memoized(({ resolved }: Assertion) => resolved.filter(isFixed));

/** What it is about, as written and as resolved. */
export const subjectsOf = memoized(
  ({ operands, resolved }: Assertion) =>
    new Set([...operands, ...resolved].filter((operand) => !isFixed(operand)).map(render)),
);

export function sharesSubject(a: Assertion, b: Assertion): boolean {
  return similarity(subjectsOf(a), subjectsOf(b)) > 0;
}

export function isAbout(assertion: Assertion, other: Assertion): boolean {
  return [...subjectsOf(other)].some((subject) => assertion.meant.includes(subject));
}

export function isWeaker(current: Assertion, old: Assertion): boolean {
  if (saysLess(current, old) || isEased(current, old)) return true;
  // A number that is now read from a field named like a size is the same number.
  const isCount = current.strength === 'counted' && current.relation === old.relation;
  if (isCount && expectedOf(old).length > 0 && expectsSame(current, old)) return false;
  if (current.strength && old.strength) return RANK[current.strength] < RANK[old.strength];
  if (current.strength === 'vague') return isAbout(current, old) || sharesSubject(current, old);
  if (current.relation === '!true' && sharesSubject(current, old) && /^== .*\bnull\b/.test(old.meant)) return true;
  const isOnlyTruthy = current.relation === 'true' && sharesSubject(current, old) && !old.meant.includes('null');
  if (isOnlyTruthy && old.strength !== 'vague' && !/^(true$|!)/.test(old.relation)) return true;
  // A comparison with a value may give way to a bare condition that no longer mentions the value.
  if (current.relation !== 'true' || old.relation !== '==' || old.strength !== 'exact') return false;
  return (
    isAbout(current, old) &&
    [...literalsIn(...expectedOf(old))].some((word) => word !== 'null' && !dataOf(current).has(word))
  );
}

export function expectsSame(a: Assertion, b: Assertion): boolean {
  return expectedOf(a).map(render).join() === expectedOf(b).map(render).join();
}

/** Whether a matcher that ignores what it is not told of has been told less, as when a field or a message is dropped. */
function saysLess(current: Assertion, old: Assertion): boolean {
  const isOpen =
    /^(has fields|throws|change|receives)$/.test(current.relation) ||
    current.meant.includes('Containing(') ||
    (current.relation === 'in' && old.operands.length > 2);
  const isShorter =
    dataOf(current).size < dataOf(old).size ||
    (current.relation === old.relation && current.operands.length < old.operands.length);
  if (!isOpen || !isShorter || coverage(dataOf(current), dataOf(old)) < 1) return false;
  const subjectOf = ({ resolved }: Assertion) =>
    render(
      resolved.find(({ kind }) => kind === 'function') ?? resolved.find((operand) => !isFixed(operand)) ?? NOTHING,
    );
  return subjectOf(old) === subjectOf(current);
}

/** Whether a whole object or list was compared, and now only some of it is, in all of the test. */
export function checksOnlyPart(current: Assertion, old: Assertion, test: Unit): boolean {
  const [whole] = expectedOf(old);
  if (old.relation !== '==' || whole?.kind !== 'list' || sharesSubject(current, old) || !isAbout(current, old))
    return false;
  const expected = literalsIn(whole);
  if (coverage(literalsIn(...expectedOf(current)), expected) < 1) return false;
  // An assertion that a field is true or false keeps only the field's name.
  const flags = findAll(whole, (field) => field.kind === 'pair' && FLAG.test(part(field, 0).name));
  const data = new Set([...expected, ...flags.map(({ name }) => name)].filter((word) => !FLAG.test(word)));
  return !isToldIn(data, test.assertions);
}

/** Whether what an assertion said of an error is now said by others in its test. */
export function checksErrorApart(current: Assertion, old: Assertion, test: Unit): boolean {
  const others = test.assertions.filter((each) => each !== current);
  const lost = new Set([...dataOf(old)].filter((word) => !dataOf(current).has(word)));
  return old.relation === 'throws' && lost.size > 0 && isToldIn(lost, others);
}

function isToldIn(data: ReadonlySet<string>, assertions: readonly Assertion[]): boolean {
  const told = new Set(assertions.filter(({ flaw }) => !flaw).flatMap((each) => [...wordsIn(each)]));
  return coverage(data, told) === 1;
}

/** Whether one assertion makes another needless, as `user.age == 3` does `user != null`. */
export function subsumes(stronger: Assertion, lost: Assertion): boolean {
  const isSanityCheck = lost.strength === 'vague' && (lost.relation === 'exists' || lost.meant.includes('null'));
  return isSanityCheck && !stronger.flaw && stronger.strength !== 'vague' && isAbout(stronger, lost);
}
