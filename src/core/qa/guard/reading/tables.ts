import { type Code, findAll, part, render, stringOf } from '../code/code.ts';
import { constantOf } from '../code/constant.ts';
import type { Scope } from '../code/scope.ts';

/** The cases that a loop or a parameterised test goes through. */
export interface Table {
  /** Undefined if they are not written out in the file. */
  readonly rows?: readonly Code[];
  readonly isEmpty?: boolean;
  /** Only a slice or a selection of them is used. */
  readonly cut?: boolean;
}

const WHOLE =
  /^(iter|into_iter|enumerate|entries|items|values|keys|stream|sorted|reversed|list|copied|cloned|freeze|to_a)$/;
const PART = /^(slice|filter|take|skip|drop|limit|first|last|select|reject|step_by|subList|islice|sample)$/;
const EMPTY = /^(range\(0\)|\((\d+) \.\.\.? \2\)|\w+\.empty\w*\(\))$/;
const MAX_STEPS = 8;

export function tableOf(collection: Code, scope: Scope, steps = 0): Table {
  const node = scope.follow(collection);
  const next = (inner: Code) => (steps < MAX_STEPS ? tableOf(inner, scope, steps + 1) : {});
  if (node.kind === 'list') {
    const rows = node.parts.flatMap((row) => (row.name === '...' ? (next(part(row, 0)).rows ?? row) : row));
    return { rows, isEmpty: rows.length === 0 && node === collection };
  }
  if (node.kind === 'function')
    return next(findAll(node, ({ kind }) => kind === 'jump').at(-1)?.parts[0] ?? part(part(node, 1), -1));
  if (node.kind === 'member' && !node.name && /^(slice|\.\.\.?)$/.test(part(node, 1).name))
    return { ...next(part(node, 0)), cut: true };
  if (node.kind === 'call') {
    const [callee, argument] = [part(node, 0), part(node, 1)];
    const source = callee.kind === 'member' && part(callee, 0).name !== 'Object' ? part(callee, 0) : argument;
    if (PART.test(callee.name)) return { ...next(source), cut: true };
    if (WHOLE.test(callee.name)) return next(source);
    if (scope.follow(callee).kind === 'function') return next(callee);
  }
  return { isEmpty: EMPTY.test(render(scope.resolve(node))) || constantOf(node) === 0 };
}

/** The table among the arguments of a mark such as `each`, `parametrize` or `MethodSource`. */
export function tableIn(args: readonly Code[], scope: Scope): Table {
  const tables = args.map((argument) => {
    const value = argument.kind === 'pair' && argument.name !== 'ids' ? part(argument, 0) : argument;
    const text = stringOf(value);
    if (text === undefined) return tableOf(value, scope);
    const lines = text.trim().split(/\s*\n\s*/);
    if (text.includes('\n')) return { rows: lines.map((row) => ({ ...value, name: `"${row}` })) };
    const provider = scope.lookup(text);
    return provider?.kind === 'function' ? tableOf(provider, scope) : {};
  });
  return tables.findLast(({ rows, cut }) => rows ?? cut) ?? {};
}
