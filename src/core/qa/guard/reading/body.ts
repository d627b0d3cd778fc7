import { type Chain, chainOf, lastArguments } from '../code/chain.ts';
import { type Code, code, contains, findAll, NOTHING, part, render } from '../code/code.ts';
import { isOwnMember, Scope } from '../code/scope.ts';
import { claimsOf, claimsThat } from './claims.ts';
import { reports } from './escapes.ts';
import { fakedBy } from './fakes.ts';
import { CAUGHT, enter, enterLoop, type Flow, type Visitor, walk } from './flow.ts';
import { marksOf, skipOf } from './marks.ts';
import type { Assertion, Claim, Flaw, Skip } from './model.ts';

/** A function that a test may call, with what is known where it is defined. */
export interface Helper {
  readonly definition: Code;
  readonly flow: Flow;
}

export interface Body {
  readonly assertions: Assertion[];
  readonly skips: Skip[];
  readonly rows: Set<Code>;
  readonly fakes: Set<string>;
}

const MAX_HELPER_DEPTH = 4;
const MAX_HELPER_CALLS = 500;
const LOOPS = /^(forEach|each(_\w+)?|for_each|map|times)$/;
const CHECKS_BY_NAME = /^_?(assert|check|verify|expect|ensure|must|should|validate|require(?!$))/i;
const WAITS =
  /^(done|Wait|join|<-|await|plan|assertions|hasAssertions|(run|advance)\w*Timers\w*|tick|awaitTermination|block_on|Promise)$/;

const TRIVIAL: Flaw = { rule: 'assertion-trivial', why: 'it holds whatever the code does' };
const HOLLOW: Flaw = { rule: 'assertion-trivial', why: 'the function that it calls checks nothing' };
const LATE: Flaw = { rule: 'assertion-swallowed', why: 'the test does not wait for it' };
const UNCALLED: Flaw = { rule: 'assertion-unreachable', why: 'nothing calls the function that holds it' };

/** Reads what a test asserts and when it skips, following it into the helpers that it calls. */
export function readBody(test: Code, start: Flow, library: ReadonlyMap<string, Helper>): Body {
  const body: Body = { assertions: [], skips: [], rows: new Set(), fakes: new Set() };
  const uncalled = new Map<Code, Flow>();
  const stack: Code[] = [test];
  const waits = contains(test, ({ name }) => name !== 'await' && WAITS.test(name));
  let calls = 0;

  const record = (claims: readonly Claim[], node: Code, flow: Flow, flaw = flow.flaw) => {
    for (const { rows = [] } of flow.tables) for (const row of rows) body.rows.add(row);
    body.assertions.push(...claims.map((claim) => assertionOf(claim, node, flow, flaw)));
  };

  const run = (definition: Code, flow: Flow, args: readonly Code[] = []) => {
    if (stack.includes(definition)) return;
    uncalled.delete(definition);
    const parameters = part(definition, 0).parts.filter(({ name }) => name !== 'self');
    parameters.forEach((parameter, index) => {
      const byName = args.find(({ kind, name }) => kind === 'pair' && name === parameter.name);
      flow.scope.declare(parameter, byName ? part(byName, 0) : (args[index] ?? NOTHING));
    });
    stack.push(definition);
    walk(part(definition, 1), { ...flow, isDiscarded: false }, visit);
    stack.pop();
  };

  const callHelper = ({ definition, flow: home }: Helper, node: Code, flow: Flow): boolean => {
    if (stack.filter(({ name }) => name).length > MAX_HELPER_DEPTH || calls++ > MAX_HELPER_CALLS) return false;
    const before = body.assertions.length;
    const isLate = flow.isDiscarded && isAsync(definition);
    const args = node.parts.slice(1).map((argument) => flow.scope.resolve(flow.scope.follow(argument)));
    run(
      definition,
      enter(flow, { file: home.file, scope: new Scope(home.scope), flaw: isLate ? LATE : undefined }),
      args,
    );
    return body.assertions.length > before;
  };

  const fail = (node: Code, flow: Flow) => {
    const reason = flow.conditions.at(-1);
    const claims = reason
      ? claimsThat(reason.holds, false, flow.scope)
      : [{ relation: 'throws', operands: [code('name', flow.caught)] }];
    const isIdiom = flow.flaw === CAUGHT && !reason && /^(Exception|StandardError)$/.test(flow.caught ?? '');
    const rest = {
      ...flow,
      caught: undefined,
      conditions: flow.conditions.slice(0, -1),
      flaw: isIdiom ? undefined : flow.flaw,
    };
    record(claims, node, rest);
  };

  const visitCall = (node: Code, flow: Flow) => {
    const { dialect } = flow.file;
    const chain = chainOf(node, flow.scope);
    const { path } = chain;
    const helper = helperFor(part(node, 0), flow, library);
    const options = /\.(test|it)$/.test(path) ? lastArguments(chain).filter(({ kind }) => kind === 'list') : [];
    const marks = [{ ...chain, offset: node.offset }, ...options.flatMap((option) => marksOf(option, flow))];
    body.skips.push(...marks.flatMap((mark) => skipOf(mark, flow)));
    for (const name of fakedBy(node, chain, flow)) body.fakes.add(name);

    if (helper && callHelper(helper, node, flow)) return walkArguments(node, chain, flow, true);
    const isHollow = helper ?? isShadowed(chain, flow);
    if (dialect.failure.test(path)) fail(node, isHollow ? { ...flow, flaw: HOLLOW } : flow);
    else if (dialect.assertion.test(path) && !(helper && !dialect.builtIn.test(path))) {
      const isLate = flow.isDiscarded && dialect.promised?.test(path);
      record(claimsOf(chain, flow), node, flow, flow.flaw ?? (isHollow ? HOLLOW : isLate ? LATE : undefined));
    } else if (!helper && flow.isDiscarded && CHECKS_BY_NAME.test(part(node, 0).name)) {
      record([{ relation: part(node, 0).name, operands: node.parts.slice(1) }], node, flow);
    }
    walkArguments(node, chain, flow, false);
  };

  const walkArguments = (node: Code, chain: Chain, flow: Flow, isInlined: boolean) => {
    const callee = part(node, 0);
    const inside = flowInside(node, chain, flow, waits);
    if (callee.kind === 'function')
      return run(callee, enter(inside, { flaw: flow.isDiscarded && isAsync(callee) ? LATE : undefined }));
    // The links before the last are parts of the same call, and only their arguments are of interest.
    const isOneAssertion = flow.file.dialect.assertion.test(chain.path) && !chain.path.endsWith('.expect');
    const earlier = isOneAssertion ? chain.links.slice(0, -1).flatMap(({ args = [] }) => args) : callee.parts;
    for (const each of [...earlier, ...node.parts.slice(1)]) {
      if (isInlined && flow.scope.follow(each).kind === 'function' && wasRun.has(each)) continue;
      walk(each, { ...inside, isDiscarded: false }, visit);
    }
  };

  const wasRun = {
    has: (definition: Code) =>
      body.assertions.some(({ offset }) => contains(definition, (node) => node.offset === offset)),
  };

  const visit: Visitor = (node, flow) => {
    const { kind } = node;
    if (kind === 'call') visitCall(node, flow);
    else if (
      kind === 'member' &&
      flow.isDiscarded &&
      flow.file.dialect.assertion.test(chainOf(node, flow.scope).path)
    ) {
      record(claimsOf(chainOf(node, flow.scope), flow), node, flow);
    } else if (kind === 'jump' && node.name === 'throw') {
      const skips = skipOf({ ...chainOf(part(node, 0), flow.scope), offset: node.offset }, flow);
      body.skips.push(...skips);
      if (skips.length === 0 && flow.conditions.length > 0 && (stack.at(-1) === test || stack.at(-1)?.name))
        fail(node, flow);
    } else if (kind === 'function') {
      const isOnlyDefined =
        flow.isDiscarded && flow.scope.lookup(node.name) === node && !node.marks?.some(({ name }) => name !== 'async');
      if (isOnlyDefined || (flow.isDiscarded && !node.name)) uncalled.set(node, flow);
      else run(node, enter(flow));
    } else if (kind === 'group')
      for (const member of part(node, 1).parts) walk(member, { ...flow, isDiscarded: false }, visit);
    else if (
      (kind === 'declare' || kind === 'assign') &&
      part(node, 0).kind === 'name' &&
      part(node, 1).kind === 'function'
    ) {
      uncalled.set(part(node, 1), flow);
    } else return false;
    return true;
  };

  const own = enter(start);
  stack.pop();
  run(test, own);
  for (const [definition, flow] of uncalled) {
    const name = definition.name || findAll(test, (node) => part(node, 1) === definition)[0]?.parts[0]?.name;
    const isMentioned =
      name && findAll(test, (node) => node.kind === 'name' && node.name === name).length > (definition.name ? 0 : 1);
    run(definition, enter(flow, { flaw: isMentioned ? undefined : UNCALLED }));
  }
  return body;
}

function assertionOf(
  claim: Claim,
  { offset }: Code,
  { file, scope, conditions, caught }: Flow,
  flaw?: Flaw,
): Assertion {
  const resolved = claim.operands.map((operand) => scope.resolve(operand));
  const key = (operands: readonly Code[]) => {
    const texts = operands.map(render);
    return `${claim.relation} ${(claim.relation.endsWith('==') ? texts.sort() : texts).join(', ')}`;
  };
  const open = conditions.filter(({ isEnforced }) => !isEnforced).map(({ holds }) => render(holds));
  return {
    ...claim,
    file,
    offset,
    resolved,
    written: key(claim.operands),
    meant: key(resolved),
    conditions: caught ? [...open, `no ${caught} is thrown`] : open,
    flaw: flaw ?? (claim.isTrivial ? TRIVIAL : undefined),
  };
}

function isAsync({ marks }: Code): boolean {
  return marks?.some(({ name }) => name === 'async' || name === 'generator') ?? false;
}

function helperFor(callee: Code, flow: Flow, library: ReadonlyMap<string, Helper>): Helper | undefined {
  const isDirect = callee.kind === 'name' || isOwnMember(callee);
  const definition = isDirect ? flow.scope.follow(callee) : NOTHING;
  if (definition.kind === 'function')
    return { definition, flow: { ...flow, scope: flow.scope.ownerOf(callee.name) ?? flow.scope } };
  const object = part(callee, 0);
  const isImported =
    object.kind === 'name' &&
    (flow.scope.lookup(object.name)?.kind ?? 'import') === 'import' &&
    /util|help|support|common|test/i.test(object.name);
  const shared = isDirect || isImported ? library.get(callee.name) : undefined;
  return shared?.flow.file.dialect === flow.file.dialect && !(isDirect && flow.scope.lookup(callee.name) === NOTHING)
    ? shared
    : undefined;
}

/** Whether the object that an assertion belongs to is a stand-in, such as `t := &testing.T{}`. */
function isShadowed({ links: [head] }: Chain, { scope }: Flow): boolean {
  const value = scope.lookup(head?.name ?? '');
  return (
    value !== undefined &&
    (value.kind === 'list' ||
      value.kind === 'function' ||
      /^(&\[|new\(|Proxy\(|(\w+\.)*(fn|(Magic)?Mock)\()/.test(render(value)))
  );
}

/** What a call means for the callbacks that it is given. */
function flowInside(node: Code, { path, links }: Chain, flow: Flow, waits: boolean): Flow {
  const { swallows, defers, assertion } = flow.file.dialect;
  const callee = part(node, 0);
  const callback = node.parts.findLast(({ kind }) => kind === 'function');
  const withFlaw = (flaw: Flaw) => ({ ...flow, flaw: flow.flaw ?? flaw });
  const expectsThrow =
    assertion.test(path) &&
    /throw|raise|reject|panics/i.test(render(callee) + render(part(part(node, 1), 0))) &&
    !/not|nothing/i.test(path);
  if (expectsThrow || (swallows?.test(path) && (flow.isDiscarded || /Settled|suppress/.test(path))))
    return withFlaw(CAUGHT);
  if (links.at(-1)?.name === 'catch' && callback && !reports(callback, flow)) return withFlaw(CAUGHT);
  if (flow.isDiscarded && !waits && defers?.test(path)) return withFlaw(LATE);
  if (!callback || callee.kind !== 'member' || !LOOPS.test(callee.name)) return flow;
  return flow.isDiscarded && isAsync(callback) ? withFlaw(LATE) : enterLoop(part(callee, 0), flow);
}
