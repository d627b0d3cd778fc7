import { oneLine } from '../../../text/printable.ts';
import { type Code, contains, findAll, not, render } from '../code/code.ts';
import { allOf, anyOf, implies, TRUE } from '../code/logic.ts';
import type { Assertion, Skip, Unit } from '../reading/model.ts';

export function isAlwaysSkipped({ skips }: Unit): Skip | undefined {
  return skips.find(({ when }) => when === TRUE);
}

const skippedWhen = ({ skips }: Unit) => anyOf(skips.map(({ when }) => when));

/** A skip that applies where the test used to run. */
export function newSkip(old: Unit, current: Unit): Skip | undefined {
  const dropped = old.skips.filter(({ when }) => !implies(when, skippedWhen(current)));
  return current.skips.find(
    ({ when }) => !implies(when, skippedWhen(old)) && !dropped.some((skip) => isReworded(skip.when, when)),
  );
}

/** Whether a condition asks the same object about the same values, by another method. */
function isReworded(old: Code, current: Code): boolean {
  const outline = (condition: Code) =>
    findAll(condition, ({ kind }) => /^(literal|operation|name)$/.test(kind))
      .map(({ name }) => name)
      .join();
  const asked = outline(old);
  return asked === outline(current) && asked.includes('"') && contains(old, ({ kind }) => kind === 'call');
}

/** A condition that now keeps an assertion from running where it did. One that only took another's place is not new. */
export function newCondition(old: Assertion, oldTest: Unit, current: Assertion): Code | undefined {
  if (current.conditions.length <= old.conditions.length) return undefined;
  const reached = allOf([...old.conditions, not(skippedWhen(oldTest))]);
  return current.conditions.find((condition) => !implies(reached, condition));
}

export function describeCondition(condition: Code): string {
  const text = render(condition).replaceAll('!!', '');
  return oneLine(text.replace(/^\((.*)\)$/, '$1'), 80) || 'a condition holds';
}
