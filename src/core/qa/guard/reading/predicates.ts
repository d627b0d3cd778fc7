import { type Chain, type ChainLink, chainOf } from '../code/chain.ts';
import { type Code, code, contains, NOTHING, part, render, stringOf } from '../code/code.ts';
import { constantOf, isFixed, truthOf } from '../code/constant.ts';
import type { Scope } from '../code/scope.ts';
import type { SourceFile } from '../languages/parse.ts';
import { matcherOf, strengthOf } from './matchers.ts';
import type { Predicate } from './model.ts';

const OPENS =
  /^(expect\w*|Expect|Eventually|Consistently|Ω|assert_?[tT]hat\w*|assertWithMessage|that|soft|poll|is_expected|verify)$/;
const TAKES_MATCHER = /^(to|not_to|to_not|should|should_not|To|ToNot|NotTo|Should|ShouldNot)$/;
const DENIES =
  /^(not|never)$|^(refute|wont)|^(assert_?)?([iI]s|[dD]oes|to|should_?)?([nN]ot(?![a-z])|No[A-Z])|^assert_n[eo](_|$)|_not$|Not$/;
const PROPERTY_MATCHER = /^(true|false|null|undefined|ok|empty|exist|NaN|called\w*|rejected|fulfilled)$/;
const EQUALS = /^(equals?|eql\?|equal\?|DeepEqual|Equal|isDeepStrictEqual|deepEquals|eq|Is)$/;
const WRAPS_MATCHER = /^(is|not|Not)$/;
const HAMCREST_MATCHER =
  /^(is|not|equalTo|any\w*|\w*[nN]ullValue|instanceOf|has[A-Z]\w*|contains\w*|(greater|less)Than\w*|empty\w*)$/;
const OPPOSITE: Record<string, string> = { '!=': '==', '>=': '<', '<=': '>', 'not in': 'in' };
const SUBJECT = code('name', 'subject');
const NULL = code('literal', 'null');

/** What a call to an assertion claims. Nothing, if it lacks its matcher, as `expect(x)` does. */
export function predicatesOf(chain: Chain, { file, scope }: { file: SourceFile; scope: Scope }): Predicate[] {
  const links = withMatcher(chain.links, scope);
  const last = links.at(-1);
  const opening = links.findLast(({ name, args }) => OPENS.test(name) && (args ?? name === 'is_expected'));
  if (!last || (!last.args && !PROPERTY_MATCHER.test(last.name))) return [];
  if (last === opening && links.length === 1 && !/^(verify|expect\w+)$/.test(last.name)) return [];

  const receiver = links.find(({ name }) =>
    /^(must_|wont_|should$|should_not$|(unwrap|expect)_err|assert_(not_)?(called|awaited))/.test(name),
  )?.object;
  const isWrapped = receiver?.kind === 'call' && /^(_|value|expect)$/.test(part(receiver, 0).name);
  const subject = receiver
    ? [isWrapped ? part(receiver, 1) : receiver]
    : last === opening
      ? []
      : (opening?.args?.slice(0, 1) ?? (/^(is_expected|should)/.test(chain.path) ? [SUBJECT] : []));
  const operands = [...subject, ...(last.args ?? []).filter(({ name }) => name !== 't')];
  const isDenied = links.filter(({ name }) => DENIES.test(name)).length % 2 === 1;

  const { relation, arity } = matcherOf(last.name, operands.length);
  const hasMessage =
    file.dialect.messageFirst && !opening && operands.length > arity && stringOf(operands[0] ?? NOTHING) !== undefined;
  const isJUnit5 = hasMessage && stringOf(operands.at(-1) ?? NOTHING) !== undefined && file.text.includes('jupiter');
  if (hasMessage && !isJUnit5) operands.shift();
  const [first = NOTHING, second = NOTHING] = operands;

  if (relation === 'true' || relation === 'false')
    return predicatesThat(first, (relation === 'true') !== isDenied, scope);
  if (relation === 'null') return [compare('==', [first, NULL], !isDenied, scope)];
  if (relation === '!null') return [compare('==', [first, NULL], isDenied, scope)];
  const flag =
    relation === '==' && [first, second].find(({ kind, name }) => kind === 'literal' && /^(true|false)$/.test(name));
  if (flag) return predicatesThat(flag === first ? second : first, (flag.name === 'true') !== isDenied, scope);
  if (/^(to)?MatchObject$/.test(last.name) && second.size === 1) return [compare('exists', [first], true, scope)];
  if (/^(atLeast\(0\)|atMost)/.test(render(opening?.args?.[1] ?? NOTHING)))
    return [compare('exists', [first], true, scope)];
  if (opening?.name === 'verify' && last !== opening && !isDenied) return [verification(last, opening, scope)];
  if (relation === 'in' && opening) return [compare(relation, operands, !isDenied, scope)];
  const tolerance = operands
    .slice(arity)
    .filter((extra) => typeof constantOf(extra) === 'number' || /^(delta|places|[ar]tol|epsilon)$/.test(extra.name));
  return [compare(relation, [...operands.slice(0, arity), ...tolerance], !isDenied, scope)];
}

/** Mockito's `verify(mock, mode).method(…)`, where the mode is `times(1)` unless it is given. */
function verification(
  { name, args = [] }: ChainLink,
  { args: [mock = NOTHING, mode] = [] }: ChainLink,
  scope: Scope,
): Predicate {
  const count = mode && render(mode) !== 'times(1)' ? [mode] : [];
  const predicate = compare(`gets ${name}`, [mock, ...args, ...count], true, scope);
  return { ...predicate, strength: mode && render(mode).includes('atLeast') ? 'partial' : 'exact' };
}

/** RSpec, Gomega, Hamcrest and MockMvc take the matcher as an argument. */
function withMatcher(links: readonly ChainLink[], scope: Scope): readonly ChainLink[] {
  const last = links.at(-1);
  const [expectation] = last?.name === 'andExpect' ? (last.args ?? []) : [];
  if (expectation && part(expectation, 0).kind === 'member') {
    const callee = part(expectation, 0);
    return [
      { name: 'expect', args: callee.parts },
      { name: callee.name, args: expectation.parts.slice(1) },
    ];
  }
  const isHamcrest = last?.name === 'assertThat' && (last.args?.length ?? 0) > 1;
  const matcher = isHamcrest ? last.args?.at(-1) : last && TAKES_MATCHER.test(last.name) ? last.args?.[0] : undefined;
  return matcher ? [...links, ...linksOfMatcher(matcher, isHamcrest, scope)] : links;
}

function linksOfMatcher(matcher: Code, isHamcrest: boolean, scope: Scope): ChainLink[] {
  if (matcher.kind === 'operation') return [{ name: matcher.name, args: matcher.parts.slice(1) }];
  const [head, ...rest] = chainOf(matcher, scope).links;
  if (rest.some(({ name }) => name === 'or')) return [{ name: 'anyOf', args: [matcher] }];
  const args = [head, ...rest].flatMap((link) => link?.args ?? []);
  const [inner = NOTHING] = args;
  if (head && WRAPS_MATCHER.test(head.name)) {
    const isMatcher = inner.kind === 'call' && (!isHamcrest || HAMCREST_MATCHER.test(part(inner, 0).name));
    return [{ name: head.name }, ...(isMatcher ? linksOfMatcher(inner, isHamcrest, scope) : [{ name: 'equal', args }])];
  }
  if (isHamcrest && head?.name === 'contains') return [{ name: 'containsExactly', args }];
  if (head?.name === 'be_within')
    return [{ name: 'near', args: [args[1] ?? NOTHING, code('pair', 'delta', args.slice(0, 1))] }];
  return [{ name: head?.name ?? '', args }];
}

/** What is claimed by saying that a condition holds, or that it does not. */
export function predicatesThat(condition: Code, holds: boolean, scope: Scope): Predicate[] {
  const { kind, name, parts } = condition;
  const callee = part(condition, 0);
  const isTrivial = truthOf(scope.resolve(condition)) === holds;
  if (kind === 'operation' && name === '!') return predicatesThat(callee, !holds, scope);
  if (kind === 'operation' && name === (holds ? '&&' : '||'))
    return parts.flatMap((each) => predicatesThat(each, holds, scope));
  if (kind === 'operation' && parts.length === 2 && /^([=!<>]=|[<>]|(not )?in|&&|\|\||instanceof|=~)$/.test(name)) {
    const opposite = OPPOSITE[name];
    const predicate = compare(opposite ?? name, parts, opposite ? !holds : holds, scope);
    return [{ ...predicate, isTrivial: isTrivial || predicate.isTrivial }];
  }
  if (kind === 'branch' && parts.slice(1).some((arm) => truthOf(arm) === holds))
    return [compare('||', parts, true, scope)];
  if (kind === 'call' && (EQUALS.test(callee.name) || render(callee) === 'matches')) {
    return [compare('==', parts.length > 2 ? parts.slice(1, 3) : [part(callee, 0), part(condition, 1)], holds, scope)];
  }
  const relation = holds ? 'true' : '!true';
  return [{ relation, operands: [condition], strength: strengthOf(relation, [scope.resolve(condition)]), isTrivial }];
}

function compare(name: string, operands: readonly Code[], holds: boolean, scope: Scope): Predicate {
  const relation = holds ? name : `!${name}`;
  const resolved = operands.map((operand) => scope.resolve(operand));
  const [left = NOTHING, right = NOTHING] = operands;
  const isReflexive =
    relation === '==' && render(left) === render(right) && !contains(left, ({ name }) => /^(next|read|pop)/.test(name));
  const isKnown = strengthOf(relation, resolved) !== undefined && name !== 'throws';
  const isTrivial = isReflexive || (isKnown && resolved.length > 0 && resolved.every(isFixed));
  return { relation, operands, strength: strengthOf(relation, resolved), isTrivial };
}
