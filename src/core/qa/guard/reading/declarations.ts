import { chainOf } from '../code/chain.ts';
import { type Code, code, isBinding, not, NOTHING, part } from '../code/code.ts';
import { TRUE, unknown } from '../code/logic.ts';
import type { SourceFile } from '../languages/parse.ts';
import { loopedBy } from './callbacks.ts';
import { fakedBy } from './fakes.ts';
import { FLAWS } from './flaws.ts';
import { enter, enterLoop, type Flow, flawed, startFlow, walk } from './flow.ts';
import { marksOf, skipOf } from './marks.ts';
import { type Declaration, emptySuite, openSuite, type Suite } from './suite.ts';
import { readTestCall } from './test-calls.ts';

/** A file's tests, suites, hooks and other functions. */
export class Declarations {
  readonly top = emptySuite();
  readonly flow: Flow;
  readonly functions: Declaration[] = [];

  constructor(file: SourceFile) {
    const { dialect, root, text, path } = file;
    this.flow = startFlow(file);
    this.#mark(this.top, root.marks ?? [], this.flow);
    for (const term of dialect.constraints?.(text, path) ?? []) {
      this.top.skips.push({ file, offset: 0, when: term ? not(unknown(`the build has ${term}`)) : TRUE });
    }
    this.#walk(root, this.flow, this.top);
  }

  #walk(root: Code, start: Flow, suite: Suite): void {
    walk(root, start, (node, flow) => {
      if (node.kind === 'call') return this.#call(node, flow, suite);
      if (isBinding(node)) return this.#bind(node, flow, suite);
      if (node.kind === 'function') this.#define(node.name, node, flow, suite);
      else if (node.kind === 'group') this.#group(node, flow, suite);
      else if (node.kind === 'jump' && node.name === 'throw') this.#mark(suite, node.parts.slice(0, 1), flow);
      else return false;
      return true;
    });
  }

  #mark(suite: Suite, marks: readonly Code[], flow: Flow): void {
    const read = marks.flatMap((mark) => marksOf(mark, flow));
    suite.skips.push(...read.flatMap((mark) => skipOf(mark, flow)));
  }

  #group(node: Code, outer: Flow, parent: Suite): void {
    const body = part(node, 1);
    // Python replaces a class that is defined again, where Ruby reopens it.
    if (outer.file.dialect.markVariable) this.#retire(node.name, outer, parent);
    const marks = [...(node.marks ?? []), ...(body.marks ?? [])].flatMap((mark) => marksOf(mark, outer));
    const { suite, flow } = openSuite(parent, marks, outer, node.name, node);
    this.#walk(body, flow, suite);
  }

  #define(name: string, definition: Code, outer: Flow, parent: Suite): void {
    const { dialect, text } = outer.file;
    const marks = (definition.marks ?? []).flatMap((mark) => marksOf(mark, outer));
    const paths = marks.map(({ path }) => path);
    const { suite, flow } = openSuite(parent, marks, outer);
    const isTest = dialect.isTest?.(definition, paths, parent.owners) ?? false;
    if (name) {
      const declaration = { name, offset: definition.offset, definition, marks, flow, suite, isTest };
      outer.scope.set(name, definition);
      this.#retire(name, outer, parent);
      this.functions.push(declaration);
      if ([name, ...paths].some((word) => dialect.hook?.test(word))) parent.hooks.push(declaration);
    }
    if (isTest || !dialect.testCall) return;

    // Where tests are declared by calls, any function may declare some.
    const isUnused = name !== '' && text.indexOf(name) === text.lastIndexOf(name) && !text.includes('export');
    const inside = enter(isUnused ? flawed(flow, FLAWS.uncalled) : flow);
    inside.scope.declare(part(definition, 0), NOTHING);
    this.#walk(part(definition, 1), inside, name ? { ...suite, skips: [], fakes: [] } : parent);
  }

  /** A name that is bound again no longer stands for the test or class that it did. */
  #retire(name: string, { file, conditions }: Flow, { titles }: Suite): void {
    if (!file.dialect.redefines || conditions.length > 0) return;
    const path = [...titles, name];
    for (const each of this.functions) {
      const isBelow = path.every((title, index) => title === (each.suite.titles[index] ?? each.name));
      if (isBelow && each.definition.name && each.suite.titles.length >= titles.length) each.isTest = false;
    }
  }

  #bind(node: Code, flow: Flow, suite: Suite): boolean {
    const [target, value] = [part(node, 0), part(node, 1)];
    if (flow.file.dialect.markVariable?.test(target.name)) {
      const mark = target.name.startsWith('_') ? code('pair', target.name, [value], node.offset) : value;
      if (target.kind === 'member') this.#retire(part(target, 0).name, flow, suite);
      else this.#mark(suite, [mark], flow);
    } else if (target.kind === 'member') suite.fakes.push(`.${target.name}`);
    else if (value.kind === 'function') {
      this.#define(target.name, value, flow, suite);
      return true;
    } else {
      this.#retire(target.name, flow, suite);
      if (part(value, 0).name === 'importorskip') this.#mark(suite, [value], flow);
    }
    return false;
  }

  #call(call: Code, outer: Flow, parent: Suite): boolean {
    const { file, scope } = outer;
    const { offset } = call;
    const chain = chainOf(call, scope);
    const declared = readTestCall(call, chain, outer);
    const [collection, callback] = [loopedBy(call), part(call, -1)];

    if (declared) {
      const { name, definition, marks, isSuite, isIdle } = declared;
      const { suite, flow } = openSuite(parent, marks, outer, isSuite ? name : undefined);
      if (isIdle) suite.skips.push({ file, offset, when: TRUE });
      if (isSuite) this.#walk(part(definition, 1), flow, suite);
      else this.functions.push({ name, offset, definition, marks, flow, suite, isTest: true });
    } else if (file.dialect.hook?.test(chain.path) && callback.kind === 'function') {
      const hook = { name: chain.path, offset, definition: callback, marks: [], isTest: false };
      parent.hooks.push({ ...hook, flow: outer, suite: parent });
      // What it assigns is no longer known.
      this.#walk(callback, outer, emptySuite());
    } else if (collection) this.#walk(callback, enterLoop(collection, outer), parent);
    else {
      if (outer.isDiscarded) parent.skips.push(...skipOf({ ...chain, offset }, outer));
      parent.fakes.push(...fakedBy(call, chain, outer));
      return false;
    }
    return true;
  }
}
