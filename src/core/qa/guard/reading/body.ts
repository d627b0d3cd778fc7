import { type Chain, chainOf, lastArguments } from '../code/chain.ts';
import { type Code, code, contains, findAll, isBinding, NOTHING, part, render } from '../code/code.ts';
import { Scope } from '../code/scope.ts';
import { assertionOf } from './assertion.ts';
import { flowInside, isAsync } from './callbacks.ts';
import { type Callee, calleeOf, isShadowed, type Library } from './callees.ts';
import { predicatesOf, predicatesThat } from './predicates.ts';
import { fakedBy, isDouble, wholeOf } from './fakes.ts';
import { FLAWS } from './flaws.ts';
import { enter, flawed, type Flow, type Visitor, walk } from './flow.ts';
import { marksOf, skipOf } from './marks.ts';
import type { Assertion, Skip, Predicate } from './model.ts';

const MAX_NESTING = 12;
const MAX_CALLS = 500;
const CHECKS_BY_NAME =
  /^_?(assert|check|verify|expect|ensure|must|should|validate|require(?!$))(?!\w*(Error|Exception)$)/i;
const CONTINUES = /\.(then|catch|finally)$/;
const WAITS =
  /^(done|Wait|join|<-|plan|assertions|hasAssertions|(run|advance)\w*Timers\w*|tick|awaitTermination|block_on|Promise)$/;

function isAssertion({ path }: Chain, { file }: Flow): boolean {
  return file.dialect.assertion.test(path) && !CONTINUES.test(path);
}

function isPromised({ path }: Chain, { file: { dialect, text } }: Flow): boolean {
  return dialect.promised?.some(([assertion, sign]) => assertion.test(path) && (sign?.test(text) ?? true)) ?? false;
}

/** What a test asserts, fakes and skips on, found by following it into the functions that it calls. */
export class Body {
  readonly assertions: Assertion[] = [];
  readonly skips: Skip[] = [];
  readonly rows = new Set<Code>();
  readonly fakes = new Set<string>();
  readonly calls = new Set<string>();

  readonly #library: Library;
  readonly #waits: boolean;
  readonly #running: Code[] = [];
  readonly #ran = new Set<Code>();
  /** Functions that have been defined or handed over, and whether anything might call them unseen. */
  readonly #pending = new Map<Code, { flow: Flow; mayRun: boolean }>();
  #followed = 0;

  constructor(test: Code, flow: Flow, library: Library, args: readonly Code[] = []) {
    this.#library = library;
    this.#waits = contains(test, ({ name }) => WAITS.test(name));
    this.#run(test, enter(flow), args);
    for (const [definition, { flow: home, mayRun }] of this.#pending) {
      if (!this.#ran.has(definition)) this.#run(definition, enter(mayRun ? home : flawed(home, FLAWS.uncalled)));
    }
  }

  #run(definition: Code, flow: Flow, args: readonly Code[] = []): void {
    if (this.#running.includes(definition)) return;
    const parameters = part(definition, 0).parts.filter(({ name }) => name !== 'self');
    for (const [index, parameter] of parameters.entries()) {
      const named = args.find(({ kind, name }) => kind === 'pair' && name === parameter.name);
      flow.scope.declare(parameter, named ? part(named, 0) : (args[index] ?? NOTHING));
    }
    this.#ran.add(definition);
    this.#running.push(definition);
    walk(part(definition, 1), { ...flow, isDiscarded: false }, this.#visit);
    this.#running.pop();
  }

  readonly #visit: Visitor = (node, flow) => {
    const [first, second] = [part(node, 0), part(node, 1)];
    // A helper's variables are not the test's, whatever they are called.
    if (isBinding(node) && !this.#running.slice(1).some(({ name }) => name)) {
      if (first.kind === 'member') this.fakes.add(render(first));
      if (isDouble(second)) this.fakes.add(wholeOf(first.name));
    }

    if (node.kind === 'call') this.#call(node, flow);
    else if (node.kind === 'member' && flow.isDiscarded) this.#assert(node, chainOf(node, flow.scope), flow);
    else if (node.kind === 'jump' && node.name === 'throw') this.#throw(node, flow);
    else if (isBinding(node) && first.kind === 'name' && second.kind === 'function')
      this.#define(first.name, second, flow);
    else if (node.kind === 'group')
      for (const member of second.parts) walk(member, { ...flow, isDiscarded: false }, this.#visit);
    else if (node.kind !== 'function') return false;
    // A decorator hands a function to something that calls it.
    else if (flow.isDiscarded && !node.marks?.some(({ name }) => name !== 'async')) this.#define(node.name, node, flow);
    else this.#run(node, enter(flow));
    return true;
  };

  #define(name: string, definition: Code, flow: Flow): void {
    const uses = findAll(this.#running.at(-1) ?? NOTHING, ({ kind, parts }) => {
      const used = kind === 'declare' || kind === 'assign' ? (parts[0]?.name === '_' ? [] : parts.slice(1)) : parts;
      return used.some((each) => each.kind === 'name' && each.name === name);
    });
    this.#pending.set(definition, { flow, mayRun: uses.length > 0 });
    // It may run at any time from here on, so what it assigns is no longer known.
    for (const each of findAll(definition, ({ kind }) => kind === 'assign')) {
      const target = part(each, 0);
      if (target.kind === 'name') flow.scope.ownerOf(target.name)?.set(target.name, NOTHING);
    }
  }

  #call(call: Code, flow: Flow): void {
    const chain = chainOf(call, flow.scope);
    const options = /\.(test|it)$/.test(chain.path) ? lastArguments(chain).filter(({ kind }) => kind === 'list') : [];
    const marks = [{ ...chain, offset: call.offset }, ...options.flatMap((option) => marksOf(option, flow))];
    this.skips.push(...marks.flatMap((mark) => skipOf(mark, flow)));
    for (const name of fakedBy(call, chain, flow)) this.fakes.add(name);

    const target = part(call, 0);
    if (!flow.flaw) this.calls.add(target.name);
    const callee = target.kind === 'function' ? { definition: target, flow } : calleeOf(call, flow, this.#library);
    const inside = flowInside(call, chain, flow, this.#waits);
    const isNamedAsCheck = flow.isDiscarded && CHECKS_BY_NAME.test(target.name) && chain.path !== 'console.assert';
    if (callee) this.#follow(call, callee, inside);
    else if (!this.#assert(call, chain, flow) && isNamedAsCheck)
      this.#record([{ relation: target.name, operands: call.parts.slice(1) }], call, flow);

    // The links of `expect(a).not.toBe(b)` are one assertion, but those of `request.expect(a).expect(b)` are two.
    const isOneAssertion = isAssertion(chain, flow) && !/\.(expect|andExpect)$|\.must_raise\./.test(chain.path);
    const inTarget = target.kind === 'function' ? [] : target.parts;
    const earlier = isOneAssertion ? chain.links.slice(0, -1).flatMap(({ args = [] }) => args) : inTarget;
    for (const each of [...earlier, ...call.parts.slice(1)]) {
      // What follows the code that is to throw looks at the error, and its failures count.
      const isValidator =
        isOneAssertion && each.kind === 'function' && each === call.parts[2] && chain.path.startsWith('assert.');
      if (!this.#pending.has(each)) walk(each, { ...(isValidator ? flow : inside), isDiscarded: false }, this.#visit);
    }
  }

  #follow(call: Code, { definition, flow: home }: Callee, flow: Flow): void {
    // However long a test is, its own calls are followed.
    if (this.#running.length === 1) this.#followed = Math.min(this.#followed, MAX_CALLS - MAX_NESTING);
    if (this.#running.length > MAX_NESTING || this.#followed++ > MAX_CALLS) return;
    const args = call.parts.slice(1);
    for (const [index, argument] of args.entries()) {
      const name = part(definition, 0).parts.filter((each) => each.name !== 'self')[index]?.name;
      const mayRun = !name || contains(part(definition, 1), (each) => each.name === name);
      if (argument.kind === 'function') this.#pending.set(argument, { flow, mayRun });
    }
    const before = this.assertions.length;
    const { file, scope } = this.#pending.get(definition)?.flow ?? home;
    const reached = flow.isDiscarded && isAsync(definition) ? flawed(flow, FLAWS.late) : flow;
    const values = args.map((argument) => flow.scope.resolve(flow.scope.follow(argument)));
    this.#run(definition, { ...reached, file, scope: new Scope(scope) }, values);
    if (this.assertions.length === before && file.dialect.builtIn.test(part(call, 0).name)) {
      this.#assert(call, chainOf(call, flow.scope), flawed(flow, FLAWS.hollow));
    }
  }

  #assert(node: Code, chain: Chain, outer: Flow): boolean {
    const { failure } = outer.file.dialect;
    if (!failure.test(chain.path) && !isAssertion(chain, outer)) return false;
    const flow = isShadowed(chain, outer) ? flawed(outer, FLAWS.hollow) : outer;
    const isLate = flow.isDiscarded && isPromised(chain, flow);
    if (failure.test(chain.path)) this.#fail(node, flow);
    else this.#record(predicatesOf(chain, flow), node, isLate ? flawed(flow, FLAWS.late) : flow);
    return true;
  }

  /** A throw in a callback is more likely a fake's behaviour than a check. */
  #throw(node: Code, flow: Flow): void {
    const skips = skipOf({ ...chainOf(part(node, 0), flow.scope), offset: node.offset }, flow);
    this.skips.push(...skips);
    const isInCallback = this.#running.length > 1 && !this.#running.at(-1)?.name;
    const isCheck = flow.conditions.length > 0 && flow.conditions.at(-1)?.holds.kind !== 'other';
    if (skips.length === 0 && isCheck && !isInCallback) this.#fail(node, flow);
  }

  /** `if (a) fail()` claims that a is false, and `try { f(); fail() } catch` that f throws. */
  #fail(node: Code, flow: Flow): void {
    const reason = flow.conditions.at(-1);
    const predicates = reason
      ? predicatesThat(reason.holds, false, flow.scope)
      : [{ relation: 'throws', operands: [code('name', flow.caught)] }];
    const escapes = flow.flaw === FLAWS.caught && !reason && /^(Exception|StandardError)$/.test(flow.caught ?? '');
    const flaw = escapes ? undefined : flow.flaw;
    this.#record(predicates, node, { ...flow, caught: undefined, conditions: flow.conditions.slice(0, -1), flaw });
  }

  #record(predicates: readonly Predicate[], { offset }: Code, flow: Flow): void {
    for (const { rows = [] } of flow.tables) for (const row of rows) this.rows.add(row);
    this.assertions.push(...predicates.map((predicate) => assertionOf(predicate, offset, flow)));
  }
}
