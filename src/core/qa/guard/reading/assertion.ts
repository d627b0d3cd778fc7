import { type Code, render } from '../code/code.ts';
import { unknown } from '../code/logic.ts';
import { FLAWS } from './flaws.ts';
import { type Flow, openConditions } from './flow.ts';
import type { Assertion, Predicate } from './model.ts';

/** A predicate at its place in a test. */
export function assertionOf(predicate: Predicate, offset: number, flow: Flow): Assertion {
  const { file, scope, caught, flaw } = flow;
  const resolved = predicate.operands.map((operand) => scope.resolve(operand));
  const key = (operands: readonly Code[]) => {
    const texts = operands.map(render);
    return `${predicate.relation} ${(predicate.relation.endsWith('==') ? texts.sort() : texts).join(', ')}`;
  };
  return {
    ...predicate,
    file,
    offset,
    resolved,
    written: key(predicate.operands),
    meant: key(resolved),
    conditions: [...openConditions(flow), ...(caught ? [unknown(`no ${caught} is thrown`)] : [])],
    flaw: flaw ?? (predicate.isTrivial ? FLAWS.trivial : undefined),
  };
}
