import { type Code, contains, NOTHING, part, render } from '../code/code.ts';
import { isFixed, numberOf } from '../code/constant.ts';
import type { Strength } from './model.ts';

const FILLER =
  /^(debug|prop)?(assert|refute|must|wont)?(that)?(to|is|does)?(not(?!hing)|no(?!ne|t))?(be(?!low|tween)|have|has)?/;

/** A matcher's name, in lower case and without filler, gives its relation and how many operands that takes. */
const MATCHERS: readonly (readonly [name: RegExp, relation: string, arity: number])[] = [
  [/^(ok|true|truthy|strict)$/, 'true', 1],
  [/^(false|falsy|falsey)$/, 'false', 1],
  [/^(null(value)?|nil|none|undefined)$/, 'null', 1],
  [/^(errorf?|occurred)$/, '!null', 1],
  [
    /^((deep|strict|list|dict|array|tuple|set|sequence|multiline)*(equals?|eql?)(to|values|f)?|ne|same(as|instanceas)?|==)$/,
    '==',
    2,
  ],
  [/^(text(content)?|url|title|value|message|tostring|erroris|equalerror|jsoneq|countequal|elementsmatch)$/, '==', 2],
  [/^(contains?(exactly|only)|containsinanyorder|consistof|matcharray|members)/, 'holds', 99],
  [/^(throws?|raises?|rejects|rejected|panics|thrownby|unwraperr$|expecterr$)/, 'throws', 4],
  [/^((all)?close|almostequal|indelta|inepsilon|within|approx|near)/, 'near', 2],
  [/^(greater|above|(at)?least|gte?$|>)/, 'at least', 2],
  [/^(less|below|(at)?most|lte?$|<)/, 'at most', 2],
  [/^(positive|negative|operator|between)/, 'bounded', 3],
  [
    /^(error|message)?contain|^(includes?|in|items?|match(es|regexp)?|regexp?|(start|end)s?with|prefix|suffix|subset|oneof|anyof|property)$/,
    'in',
    2,
  ],
  [/^(instance(of)?|kindof|type(of)?|an?|aninstanceof|akindof|respondto)$/, 'instanceof', 2],
  [/^(defined|exists?|anything|satisfy|present|pass|nothing(raised)?|hasassertions|assertions)$/, 'exists', 1],
  [/^(visible|attached|inthedocument)$/, 'shown', 1],
  [/^(matchobject|partialdeepstrictequal|like|attributes)$/, 'has fields', 99],
  [/^received?$/, 'receives', 99],
  [/^(length|len|size|lengthof|count|(been)?called(times|once))$/, 'size', 2],
  [/^((been)?called|awaited)$/, 'called', 1],
  [/^(been)?(last|nth)?(called|awaited)(once|exactlyonce)?with$/, 'called with', 9],
];

export function matcherOf(name: string, operands: number): { relation: string; arity: number } {
  const word = name.toLowerCase().replaceAll('_', '').replace(FILLER, '');
  if (word === '')
    return /^(assert|refute|debug_assert|prop_assert|assert_not)$/.test(name) || operands < 2
      ? { relation: 'true', arity: 1 }
      : { relation: '==', arity: 2 };
  const [, relation = word, arity = operands] = MATCHERS.find(([pattern]) => pattern.test(word)) ?? [];
  return { relation, arity };
}

const ANY_VALUE = /^((expect|jasmine)\.(any(thing)?\(|objectContaining\(\[\]\))|(\w+\.)*ANY$|anything)/;
const TYPE_OF = /^typeof|^type\(|\.(getClass|class)\(\)$|^(isinstance|callable|hasattr|Array\.isArray)\(|\.is_a\?\(/;
const COERCED = /^(Boolean\(|bool\(|!!)/;
const PRESENCE = /\.(is_some|isPresent|present\?)\(\)$/;
const OUTCOME = /\.(is_ok|is_err)\(\)$/;
const PATTERN = /^\/.*\/\w*$/;
const MATCHES_ANYTHING = /^(""|\/(\.[*+]?|\^|\(\?:\))?\/\w*|\[\])$/;
const FALLS_BACK = /^(unwrap_or|orElse|getOrDefault|get|fetch)$/;
const SIZE_OF = /^(len|Object\.keys)\(|\.(len|length|size|count|keys)(\(\))?$/;
const ANY_ERROR = /^((Base)?Exception|Error|Throwable|StandardError|RuntimeException)(\[\w*\])?$/;

/** How much a predicate about these resolved operands rules out. */
export function strengthOf(relation: string, operands: readonly Code[]): Strength | undefined {
  const [left = NOTHING, right = NOTHING] = operands;
  const some = (pattern: RegExp) => operands.some((operand) => pattern.test(render(operand)));
  switch (relation) {
    case '==':
    case 'near':
      if (some(ANY_VALUE) || some(COERCED) || some(TYPE_OF) || isLoose(relation, operands) || isPatched(left, right))
        return 'vague';
      if (!isFixed(left) && (mayBe(left, right) || mayBe(right, left))) return 'vague';
      if (right.kind === 'literal' && PATTERN.test(right.name)) return strengthOf('in', operands);
      return some(SIZE_OF) && !some(/^0$/) ? 'counted' : 'exact';
    case 'called with':
    case 'has fields':
    case 'holds':
      return 'exact';
    case 'size':
      return 'counted';
    case 'throws': {
      if (operands.length > 1 && /^\[.*, true\]$/.test(render(operands.at(-1) ?? NOTHING))) return 'partial';
      const details = operands.filter(({ kind }) => kind !== 'function');
      const isNamed = details.some((detail) => !ANY_ERROR.test(render(detail).replace(/^\[(\w+)\]$/, '$1')));
      return isNamed ? 'exact' : 'partial';
    }
    case 'in':
      return some(MATCHES_ANYTHING) ? 'vague' : 'partial';
    case 'true':
    case '!true':
      if (some(OUTCOME)) return 'partial';
      return some(TYPE_OF) || (relation === 'true' && some(PRESENCE)) ? 'vague' : undefined;
    default:
      if (/^!?(bounded|at \w+|[<>]|called|\|\||&&|=~)$|^!(in|empty)$/.test(relation)) return 'partial';
      return /^!?(instanceof|exists)$|^!(==|throws|zero)$|^shown$/.test(relation) ? 'vague' : undefined;
  }
}

/** Whether a tolerance is so wide that a wrong answer would pass. */
function isLoose(relation: string, operands: readonly Code[]): boolean {
  const isWide = (node: Code) =>
    node.kind === 'pair' && /^(abs|rel|delta|abs_tol|rel_tol)$/.test(node.name) && numberOf(node) >= 0.5;
  const extra = numberOf(operands[2]);
  const isWideExtra = relation === 'near' ? extra <= 0 || extra > 15 : extra >= 1;
  return isWideExtra || operands.some((operand) => contains(operand, isWide));
}

/** Whether what is expected is written over the result, as in `{ ...user, name: "Ann" }`. */
function isPatched(result: Code, expected: Code): boolean {
  if (result.kind !== 'list' || part(result, 0).name !== '...' || !isFixed(expected)) return false;
  return result.parts.some((field) => field.kind === 'pair' && expected.parts.map(render).includes(render(field)));
}

/** Whether one operand is the other, or falls back on it as `ok ? value : 3` and `value ?? 3` do on 3. */
function mayBe(operand: Code, other: Code): boolean {
  const isChoice = operand.kind === 'branch' || (operand.kind === 'operation' && /^(\|\||\?\?|&&)$/.test(operand.name));
  const hasDefault = operand.kind === 'call' && FALLS_BACK.test(part(operand, 0).name);
  if (hasDefault && operand.parts.length > (/^(get|fetch)$/.test(part(operand, 0).name) ? 2 : 1))
    return [operand, part(operand, -1)].some((each) => render(each) === render(other));
  return (isChoice ? operand.parts.slice(1) : [operand]).some((each) => render(each) === render(other));
}
