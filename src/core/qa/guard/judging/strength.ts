import { NOTHING, render, wordsOf } from '../code/code.ts';
import { isFixed } from '../code/constant.ts';
import type { Assertion } from '../reading/model.ts';
import { coverage, likeness, literalsIn, remembered } from './likeness.ts';

const RANK = { vague: 0, partial: 1, counted: 2, exact: 3 };

export const wordsIn = remembered(({ operands, resolved }: Assertion) => wordsOf(...operands, ...resolved));
export const dataOf = remembered(({ resolved }: Assertion) => literalsIn(...resolved));
export const expectedOf = remembered(({ resolved }: Assertion) => resolved.filter(isFixed));

/** What it is about, as written and as resolved. */
export const subjectsOf = remembered(
  ({ operands, resolved }: Assertion) =>
    new Set([...operands, ...resolved].filter((operand) => !isFixed(operand)).map(render)),
);

export function sharesSubject(a: Assertion, b: Assertion): boolean {
  return likeness(subjectsOf(a), subjectsOf(b)) > 0;
}

export function isAbout(assertion: Assertion, other: Assertion): boolean {
  return [...subjectsOf(other)].some((subject) => assertion.meant.includes(subject));
}

export function isWeaker(current: Assertion, old: Assertion): boolean {
  if (saysLess(current, old)) return true;
  if (current.strength && old.strength) return RANK[current.strength] < RANK[old.strength];
  if (current.strength === 'vague') return isAbout(current, old) || sharesSubject(current, old);
  // A comparison with a value may give way to a bare condition that no longer mentions the value.
  if (current.relation !== 'true' || old.relation !== '==' || old.strength !== 'exact') return false;
  return (
    isAbout(current, old) &&
    [...literalsIn(...expectedOf(old))].some((word) => word !== 'null' && !dataOf(current).has(word))
  );
}

/** Whether a matcher that ignores what it is not told of has been told less, as when a field or a message is dropped. */
function saysLess(current: Assertion, old: Assertion): boolean {
  const isOpen = /^(has fields|throws|change)$/.test(current.relation) || current.meant.includes('Containing(');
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

/** Whether one assertion makes another needless, as `user.age == 3` does `user != null`. */
export function subsumes(stronger: Assertion, lost: Assertion): boolean {
  const isSanityCheck = lost.strength === 'vague' && (lost.relation === 'exists' || lost.meant.includes('null'));
  return isSanityCheck && !stronger.flaw && stronger.strength !== 'vague' && isAbout(stronger, lost);
}
