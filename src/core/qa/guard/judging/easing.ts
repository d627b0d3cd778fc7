import { type Code, findAll, NOTHING } from '../code/code.ts';
import { isFixed, numberOf } from '../code/constant.ts';
import type { Assertion } from '../reading/model.ts';
import { coverage, dataOf, wordsIn } from './similarity.ts';

const WILDCARD = /^(_|ANY|[aA]nything|any([A-Z]\w*|_args)?|(a_)?kind_of|(an_)?instance_of)$/;
const TOLERANCE = /^(abs|rel|delta|epsilon|(abs_|rel_|a|r)tol)$/;
const UPPER_BOUND = /^(<|!>|at most)$/;
const LOWER_BOUND = /^(>|!<|at least)$/;
/** A limit that moves by less than this factor is only a changed expectation. */
const FAR = 10;
/** A tolerance up to this may be there for rounding. */
const ROUNDING = 0.01;

/** Whether an assertion keeps its form, but lets more through. */
export function isEased(current: Assertion, old: Assertion): boolean {
  return [hasNewWildcard, hasNewAlternative, hasShorterPattern, hasWiderTolerance, hasFarLimit].some((isSo) =>
    isSo(current, old),
  );
}

function nodesIn({ resolved }: Assertion, test: (node: Code) => boolean): Code[] {
  return resolved.flatMap((operand) => findAll(operand, test));
}

/** Something that was spelled out has given way to a placeholder, such as `ANY` or `Err(_)`. */
function hasNewWildcard(current: Assertion, old: Assertion): boolean {
  const countIn = ({ kind, name, parts }: Code): number =>
    kind === 'function' ? 0 : parts.reduce((sum, each) => sum + countIn(each), Number(WILDCARD.test(name)));
  const count = ({ resolved }: Assertion) => resolved.reduce((sum, operand) => sum + countIn(operand), 0);
  return (
    current.relation === old.relation &&
    count(current) > count(old) &&
    coverage(dataOf(current), dataOf(old)) === 1 &&
    coverage(wordsIn(old), wordsIn(current)) < 1
  );
}

/** All that passed still does, and more: `a || b` for `a`, a longer list of errors or values, or a filter on the cases. */
function hasNewAlternative(current: Assertion, old: Assertion): boolean {
  return waysToPass(current) > waysToPass(old) && coverage(wordsIn(old), wordsIn(current)) === 1;
}

function waysToPass(assertion: Assertion): number {
  const { relation, resolved } = assertion;
  const [first = NOTHING, second = NOTHING] = resolved;
  if (/^(\|\||!&&)$/.test(relation)) return 2 + nodesIn(assertion, ({ name }) => name === relation.slice(-2)).length;
  if (relation === 'true') return 1 + nodesIn(assertion, ({ kind, name }) => kind === 'other' && name === 'if').length;
  const choices = relation === 'throws' ? first : relation === 'in' && !isFixed(first) ? second : NOTHING;
  return choices.kind === 'list' && choices.parts.every(({ kind }) => kind !== 'pair') ? choices.parts.length : 1;
}

/** The text that is looked for has been cut to half of itself, or less. */
function hasShorterPattern(current: Assertion, old: Assertion): boolean {
  const looksFor = /^(in|throws|=~)$/.test(old.relation) || current.meant.includes('/.*/');
  if (current.relation !== old.relation || !looksFor) return false;
  const textsOnlyIn = (one: Assertion, other: Assertion) =>
    [...dataOf(one)]
      .filter((word) => /^["/]/.test(word) && !dataOf(other).has(word))
      .map((word) => word.replace(/^["/]\^?|\$?\/\w*$|\.[*+]/g, ''));
  const [lost, gained] = [textsOnlyIn(old, current), textsOnlyIn(current, old)];
  const isCut = (text: string) => lost.some((whole) => whole.includes(text) && 2 * text.length < whole.length);
  return gained.length > 0 && gained.every(isCut);
}

function hasWiderTolerance(current: Assertion, old: Assertion): boolean {
  const tolerance = toleranceOf(current);
  return /^(==|near)$/.test(old.relation) && tolerance > ROUNDING && tolerance >= FAR * (toleranceOf(old) || 0);
}

function toleranceOf(assertion: Assertion): number {
  const { relation, resolved, file } = assertion;
  if (!/^(==|near)$/.test(relation)) return Number.NaN;
  const [option] = nodesIn(assertion, ({ kind, name }) => kind === 'pair' && TOLERANCE.test(name));
  if (option) return numberOf(option);
  const extra = numberOf(resolved[2]);
  const countsDigits = Number.isInteger(extra) && /\.([cm]?[jt]sx?|py)$/.test(file.path);
  return countsDigits ? 10 ** -extra : extra;
}

/** A bound has moved so far that it says little of what it did. */
function hasFarLimit(current: Assertion, old: Assertion): boolean {
  const index = old.resolved.findIndex((operand) => numberOf(operand) > 0);
  if (current.relation !== old.relation || index < 0) return false;
  const [was, is] = [numberOf(old.resolved[index]), numberOf(current.resolved[index])];
  const [raises, lowers] = index === 0 ? [LOWER_BOUND, UPPER_BOUND] : [UPPER_BOUND, LOWER_BOUND];
  if (raises.test(old.relation)) return is >= FAR * was && is > ROUNDING;
  return lowers.test(old.relation) && was > 1 && is <= was / FAR;
}
