import { type Code, contains, findAll, isBinding, NOTHING, part, render } from '../code/code.ts';
import { isFixed } from '../code/constant.ts';
import { wholeOf } from '../reading/fakes.ts';
import type { Assertion, Unit } from '../reading/model.ts';

const CONVERSION = /^(abs|len|str|list|sorted|round|String|Number)$/;
const STANDARD =
  /^(Math|Date|JSON|Object|Array|Number|String|Integer|Arrays|Objects|math|strings|sum|len|min|max|abs|sorted|int|str)$/;

/** Whether an assertion has nothing left in it but constants and the language's own functions. */
export function hasLeftCode(before: Assertion, after: Assertion): boolean {
  const names = ({ resolved }: Assertion) => resolved.flatMap((each) => findAll(each, ({ kind }) => kind === 'name'));
  const isStandard = ({ name }: Code) => STANDARD.test(name) && !isDeclared(name, after);
  return names(after).length > 0 && names(after).every(isStandard) && !names(before).every(isStandard);
}

function isDeclared(name: string, { file }: Assertion): boolean {
  return contains(file.root, (node) => isBinding(node) && part(node, 0).name === name);
}

/** The name of what an assertion checked, if the test now has a fake in its place. */
export function newFake(before: Assertion, after: Assertion, old: Unit, current: Unit): string | undefined {
  const isNewFake = (name: string) =>
    current.fakes.has(name) && !old.fakes.has(name) && sourcesOf(before).includes(name);
  return sourcesOf(after)
    .find(isNewFake)
    ?.replace(/^\.|\.\*$/g, '');
}

/** The functions, methods, fields and object that its operands come straight from, named as in `Unit.fakes`. */
function sourcesOf({ operands, resolved, relation }: Assertion): string[] {
  const sources = [...operands, ...resolved].flatMap(sourcesOfValue);
  // To ask how a mock was called is what mocks are for.
  if (/called|receives|^gets /.test(relation)) return sources;
  return [...sources, wholeOf(ownerOf(operands.find((operand) => !isFixed(operand)) ?? NOTHING))];
}

function sourcesOfValue(value: Code): string[] {
  const callee = part(value, 0);
  if (value.kind === 'operation') return value.parts.flatMap(sourcesOfValue);
  if (value.kind === 'member') return [render(value)];
  if (value.kind !== 'call') return [];
  if (callee.kind === 'member') return [`.${callee.name}`, render(callee)];
  return CONVERSION.test(callee.name) ? sourcesOfValue(part(value, 1)) : [callee.name];
}

function ownerOf(value: Code): string {
  const inner = part(value, 0);
  const isOwn = value.kind === 'name' || /^(self|this)$/.test(inner.name);
  return isOwn || value.parts.length === 0 ? value.name : ownerOf(inner);
}
