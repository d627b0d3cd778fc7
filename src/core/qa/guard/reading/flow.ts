import { type Code, NOTHING, not, part, render } from '../code/code.ts';
import { truthOf } from '../code/constant.ts';
import { TRUE, unknown } from '../code/logic.ts';
import { Scope, UNFILLED } from '../code/scope.ts';
import type { SourceFile } from '../languages/parse.ts';
import { canFail, exitsOf, handlingOf, swallowsRest } from './escapes.ts';
import { FLAWS, type Flaw } from './flaws.ts';
import { type Table, tableOf } from './tables.ts';

export interface Condition {
  readonly holds: Code;
  /** The test fails if it does not hold, so it excuses nothing. */
  readonly isEnforced?: boolean;
}

/** What is known on reaching a piece of code. */
export interface Flow {
  readonly file: SourceFile;
  readonly scope: Scope;
  readonly conditions: readonly Condition[];
  /** The tables of the loops around it. */
  readonly tables: readonly Table[];
  /** Why a failure here can't fail a test. */
  readonly flaw?: Flaw;
  /** The errors that are caught and dropped around it. */
  readonly caught?: string;
  /** Nothing awaits or keeps its value. */
  readonly isDiscarded?: boolean;
}

/** Sees each call, function, class and jump. It returns true if it has dealt with what is inside. */
export type Visitor = (node: Code, flow: Flow) => boolean;

export function startFlow(file: SourceFile): Flow {
  return { file, scope: new Scope(), conditions: [], tables: [] };
}

export function enter(flow: Flow, changes: Partial<Flow> = {}): Flow {
  return { ...flow, scope: new Scope(flow.scope), ...changes, flaw: flow.flaw ?? changes.flaw };
}

export function flawed(flow: Flow, flaw: Flaw): Flow {
  return flow.flaw ? flow : { ...flow, flaw };
}

/** The conditions that may keep code from running without failing the test. */
export function openConditions({ conditions }: Flow): Code[] {
  return conditions.filter(({ isEnforced }) => !isEnforced).map(({ holds }) => holds);
}

export function given(flow: Flow, holds: Code, isEnforced = false, flaw: Flaw = FLAWS.dead): Flow {
  const truth = truthOf(flow.scope.resolve(holds));
  if (truth) return flow;
  const conditions = [...flow.conditions, { holds, isEnforced }];
  return { ...flow, conditions, flaw: flow.flaw ?? (truth === false ? flaw : undefined) };
}

/** Goes through code in the order that it runs, keeping track of variables and of what may keep it from running. */
export function walk(node: Code, flow: Flow, visit: Visitor): void {
  const [first, second, third] = [part(node, 0), part(node, 1), part(node, 2)];
  const { kind, name } = node;
  const used = flow.isDiscarded ? { ...flow, isDiscarded: false } : flow;

  if (kind === 'block') walkBlock(node, flow, visit);
  else if (kind === 'try') walkTry(node, flow, visit);
  else if (kind === 'loop') walkLoop(node, flow, visit);
  else if (kind === 'branch') {
    walk(first, used, visit);
    walk(second, enter(given(flow, first, canFail(third, flow))), visit);
    walk(third, enter(given(flow, not(first), canFail(second, flow))), visit);
  } else if (kind === 'operation' && (name === '&&' || name === '||')) {
    walk(first, used, visit);
    walk(second, given(flow, name === '&&' ? first : not(first)), visit);
  } else if (kind === 'declare' || kind === 'assign') {
    if (!visit(node, flow)) walk(second, first.name === '_' || first === NOTHING ? flow : used, visit);
    const value = flow.scope.resolve(flow.scope.follow(second));
    flow.scope[kind](first, storable(value));
  } else if (kind !== 'literal' && !visit(node, flow)) {
    for (const each of node.parts) walk(each, name === 'void' ? flow : used, visit);
  }
}

function walkBlock({ parts }: Code, outer: Flow, visit: Visitor): void {
  for (const each of parts) if (each.kind === 'function' && each.name) outer.scope.set(each.name, each);
  let flow: Flow = { ...outer, isDiscarded: true };
  for (const statement of parts) {
    walk(statement, flow, visit);
    if (swallowsRest(statement, flow)) flow = flawed(flow, FLAWS.caught);
    for (const when of exitsOf(statement, flow)) flow = given(flow, not(when), false, FLAWS.cutOff);
  }
}

function walkTry(node: Code, flow: Flow, visit: Visitor): void {
  const [body = NOTHING, ...clauses] = node.parts;
  const { dropsFailures, caught = flow.caught } = handlingOf(clauses, flow);
  walk(body, { ...flow, caught, flaw: flow.flaw ?? (dropsFailures ? FLAWS.caught : undefined) }, visit);
  for (const clause of clauses) {
    const isHandler = clause.kind === 'handler' && clause.name !== 'finally';
    const thrown = unknown(`${clause.name || 'an error'} is thrown`);
    walk(clause, isHandler ? enter(given(flow, thrown, canFail(part(body, -1), flow))) : flow, visit);
  }
}

function walkLoop(node: Code, flow: Flow, visit: Visitor): void {
  const [variable, collection, body] = [part(node, 0), part(node, 1), part(node, 2)];
  walk(collection, { ...flow, isDiscarded: false }, visit);
  const stopsEarly =
    collection.name !== 'while' && exitsOf(body, flow).includes(TRUE) && part(body, -1).name !== 'continue';
  const inside = enterLoop(collection, stopsEarly ? given(flow, unknown('a case is the first')) : flow);
  inside.scope.declare(variable, NOTHING);
  walk(body, inside, visit);
}

export function enterLoop(collection: Code, flow: Flow): Flow {
  if (collection.name === 'while') {
    const isDead = truthOf(flow.scope.resolve(part(collection, 0))) === false;
    for (const counter of part(collection, 0).parts.slice(0, 1)) flow.scope.assign(counter, NOTHING);
    return enter(flow, { flaw: isDead ? FLAWS.dead : undefined });
  }
  const table = tableOf(collection, flow.scope);
  const narrowed = table.cut ? given(flow, unknown(`a case is in ${render(collection)}`)) : flow;
  return enter(narrowed, { tables: [...flow.tables, table], flaw: table.isEmpty ? FLAWS.dead : undefined });
}

function storable(value: Code): Code {
  if (value.kind === 'other') return NOTHING;
  return value.kind === 'list' && value.size === 1 ? UNFILLED : value;
}
