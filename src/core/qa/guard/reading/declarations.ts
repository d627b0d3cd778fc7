import { type Chain, chainOf, lastArguments } from '../code/chain.ts';
import { type Code, code, findAll, NOTHING, part, render, stringOf } from '../code/code.ts';
import type { SourceFile } from '../languages/parse.ts';
import { fakedBy } from './fakes.ts';
import { enter, enterLoop, type Flow, startFlow, type Visitor, walk } from './flow.ts';
import { isFocus, type Mark, marksOf, rowMarks, skipOf, tablesOf } from './marks.ts';
import type { Place, Skip } from './model.ts';

/** A file, class or `describe`. What is found in it bears on all of its tests, wherever they stand. */
export interface Suite {
  readonly parent?: Suite;
  readonly titles: readonly string[];
  readonly owners: readonly Code[];
  readonly skips: Skip[];
  readonly fakes: string[];
  readonly hooks: Declaration[];
}

export interface Declaration {
  readonly name: string;
  readonly offset: number;
  readonly definition: Code;
  readonly marks: readonly Mark[];
  readonly flow: Flow;
  readonly suite: Suite;
  isTest: boolean;
}

export interface Declarations {
  readonly top: Suite;
  readonly flow: Flow;
  /** Its tests and its named functions. */
  readonly functions: Declaration[];
  readonly focused: Place[];
}

/** Finds a file's tests, suites, hooks and helpers, without looking into them. */
export function readDeclarations(file: SourceFile): Declarations {
  const { dialect, root } = file;
  const top: Suite = { titles: [], owners: [], skips: [], fakes: [], hooks: [] };
  const found: Declarations = { top, flow: startFlow(file), functions: [], focused: [] };

  /** Applies marks to a new suite, or to the one test that is in it. */
  const open = (parent: Suite, marks: readonly Mark[], outer: Flow, changes: Partial<Suite> = {}): [Suite, Flow] => {
    const tables = tablesOf(marks, outer);
    const all = [...marks, ...rowMarks(tables).flatMap((mark) => marksOf(mark, outer))];
    const skips = all.flatMap((mark) => skipOf(mark, outer));
    const fakes = marks.flatMap((mark) => fakedBy(NOTHING, mark, outer));
    found.focused.push(...marks.filter((mark) => isFocus(mark, outer)).map(({ offset }) => ({ file, offset })));
    if (tables.some(({ cut }) => cut))
      skips.push({ file, offset: marks[0]?.offset ?? 0, condition: 'its case is cut from the table' });
    return [
      { ...parent, parent, skips, fakes, hooks: [], ...changes },
      enter(outer, { tables: [...outer.tables, ...tables] }),
    ];
  };

  const define = (name: string, definition: Code, flow: Flow, parent: Suite) => {
    const marks = (definition.marks ?? []).flatMap((mark) => marksOf(mark, flow));
    const paths = marks.map(({ path }) => path);
    const [suite, inside] = open(parent, marks, flow);
    const isTest = dialect.isTest?.(definition, paths, parent.owners) ?? false;
    const declaration = { name, offset: definition.offset, definition, marks, flow: inside, suite, isTest };
    if (dialect.redefines) retire(name, parent, flow);
    found.functions.push(declaration);
    if ([name, ...paths].some((word) => dialect.hook?.test(word))) parent.hooks.push(declaration);
    if (isTest || !dialect.testCall) return;
    const isUnused = file.text.split(name).length === 2 && !file.text.includes('export');
    const flaw = isUnused ? ({ rule: 'assertion-unreachable', why: 'nothing calls it' } as const) : undefined;
    inside.scope.declare(part(definition, 0), NOTHING);
    walk(part(definition, 1), enter(inside, { flaw }), visitorFor({ ...suite, skips: [], fakes: [] }));
  };

  /** A name that is bound again no longer stands for the test or class that it did. */
  const retire = (name: string, { titles }: Suite, { conditions }: Flow) => {
    if (conditions.length > 0) return;
    const prefix = [...titles, name, ''].join('\0');
    for (const each of found.functions) {
      if (each.definition.name && [...each.suite.titles, each.name, ''].join('\0').startsWith(prefix))
        each.isTest = false;
    }
  };

  const declare = (node: Code, chain: Chain, flow: Flow, parent: Suite, isSuite: boolean) => {
    const [title = NOTHING, ...rest] = lastArguments(chain);
    const callback = [title, ...rest]
      .map((each) => flow.scope.follow(each))
      .findLast(({ kind }) => kind === 'function');
    const wrapped = rest.find(({ kind }) => kind === 'call' || kind === 'name');
    const definition = callback ?? code('function', '', [NOTHING, wrapped ?? NOTHING]);
    const options = rest.flatMap((each) =>
      /^"(skip|pending|focus)$/.test(each.name) ? code('pair', stringOf(each), [each], each.offset) : each,
    );
    const marks = [
      { ...chain, offset: node.offset },
      ...options
        .filter((each) => /^(list|pair)$/.test(flow.scope.follow(each).kind))
        .flatMap((each) => marksOf(each, flow)),
    ];
    const name = title.kind === 'function' ? title.name : (stringOf(title) ?? (title.name || render(title)));
    const [suite, inside] = open(parent, marks, flow, isSuite ? { titles: [...parent.titles, name] } : {});
    if (isSuite) return walk(part(definition, 1), inside, visitorFor(suite));
    const isReplaced = flow.scope.lookup(chain.links[0]?.name ?? '')?.kind === 'function' && !wraps(chain, flow);
    if (isReplaced || (!callback && !wrapped)) suite.skips.push({ file, offset: node.offset, condition: '' });
    found.functions.push({ name, offset: node.offset, definition, marks, flow: inside, suite, isTest: true });
  };

  const visitCall = (node: Code, flow: Flow, suite: Suite): boolean => {
    const chain = chainOf(node, flow.scope);
    const [callee, last] = [part(node, 0), part(node, -1)];
    const hasCallback = lastArguments(chain).some((each) => flow.scope.follow(each).kind === 'function');
    const isTitled = stringOf(lastArguments(chain)[0] ?? NOTHING) !== undefined;
    const isSuite = Boolean(dialect.suiteCall?.test(chain.path));
    if ((isSuite || dialect.testCall?.test(chain.path)) && (hasCallback || isTitled))
      declare(node, chain, flow, suite, isSuite);
    else if (dialect.hook?.test(chain.path) && last.kind === 'function') {
      suite.hooks.push({
        name: chain.path,
        offset: node.offset,
        definition: last,
        marks: [],
        flow,
        suite,
        isTest: false,
      });
    } else if (callee.kind === 'member' && /^(forEach|each\w*|map)$/.test(callee.name) && last.kind === 'function') {
      walk(last, enterLoop(part(callee, 0), flow), visitorFor(suite));
    } else {
      if (flow.isDiscarded) suite.skips.push(...skipOf({ ...chain, offset: node.offset }, flow));
      suite.fakes.push(...fakedBy(node, chain, flow));
      return false;
    }
    return true;
  };

  const visitorFor =
    (suite: Suite): Visitor =>
    (node, flow) => {
      const [first, second] = [part(node, 0), part(node, 1)];
      const isBinding = node.kind === 'assign' || node.kind === 'declare';
      if (node.kind === 'call') return visitCall(node, flow, suite);
      if (node.kind === 'function' && node.name) {
        flow.scope.set(node.name, node);
        define(node.name, node, flow, suite);
      } else if (node.kind === 'function') {
        const inside = enter(flow);
        inside.scope.declare(first, NOTHING);
        walk(second, inside, visitorFor(suite));
      } else if (node.kind === 'group') {
        if (dialect.markVariable) retire(node.name, suite, flow);
        const marks = [...(node.marks ?? []), ...(second.marks ?? [])].flatMap((mark) => marksOf(mark, flow));
        const [inner, inside] = open(suite, marks, flow, {
          titles: [...suite.titles, node.name],
          owners: [...suite.owners, node],
        });
        walk(second, inside, visitorFor(inner));
      } else if (node.kind === 'jump' && node.name === 'throw') {
        suite.skips.push(...skipOf({ ...chainOf(first, flow.scope), offset: node.offset }, flow));
      } else if (isBinding && dialect.markVariable?.test(first.name)) {
        const marks = marksOf(
          first.name.startsWith('_') ? code('pair', first.name, [second], node.offset) : second,
          flow,
        );
        if (first.kind === 'member') retire(part(first, 0).name, suite, flow);
        else suite.skips.push(...marks.flatMap((mark) => skipOf(mark, flow)));
      } else if (isBinding && first.kind === 'name' && second.kind === 'function')
        define(first.name, second, flow, suite);
      else {
        if (isBinding && dialect.redefines && first.kind === 'name') retire(first.name, suite, flow);
        if (isBinding && second.kind === 'call' && /importorskip/.test(part(second, 0).name))
          return visitCall(second, flow, suite);
        if (isBinding && first.kind === 'member') suite.fakes.push(first.name);
        return false;
      }
      return true;
    };

  const fileMarks = (root.marks ?? []).flatMap((mark) => marksOf(mark, found.flow));
  top.skips.push(...fileMarks.flatMap((mark) => skipOf(mark, found.flow)));
  for (const term of dialect.constraints?.(file.text, file.path) ?? [])
    top.skips.push({ file, offset: 0, condition: term && `!(${term})` });
  walk(root, found.flow, visitorFor(top));
  return found;
}

/** Whether a file's own `test` function does something with the callback that it is given. */
function wraps({ links }: Chain, { scope }: Flow): boolean {
  const definition = scope.lookup(links[0]?.name ?? '') ?? NOTHING;
  const callback = part(part(definition, 0), -1);
  const name = callback.name || part(callback, 0).name;
  return findAll(part(definition, 1), (node) => node.kind === 'name' && node.name === name).length > 0;
}
