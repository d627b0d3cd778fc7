import { type Code, NOTHING } from '../code/code.ts';
import { unknown } from '../code/logic.ts';
import { fakedBy } from './fakes.ts';
import { enter, type Flow } from './flow.ts';
import { isFocus, type Mark, marksOf, rowMarks, skipOf, tablesOf } from './marks.ts';
import type { Location, Skip } from './model.ts';

/** A file, class or `describe`, or the marks of one test. What is in it bears on all of its tests, wherever they stand. */
export interface Suite {
  readonly parent?: Suite;
  readonly titles: readonly string[];
  /** The classes and modules around it, outermost first. */
  readonly owners: readonly Code[];
  readonly skips: Skip[];
  readonly fakes: string[];
  readonly hooks: Declaration[];
  /** Shared by all the suites of a file. */
  readonly focused: Location[];
}

/** A test, hook or other function, before anyone has looked inside. */
export interface Declaration {
  readonly name: string;
  readonly offset: number;
  readonly definition: Code;
  readonly marks: readonly Mark[];
  readonly flow: Flow;
  readonly suite: Suite;
  isTest: boolean;
}

export function emptySuite(): Suite {
  return { titles: [], owners: [], skips: [], fakes: [], hooks: [], focused: [] };
}

/** A suite inside another, with marks applied to it. */
export function openSuite(
  parent: Suite,
  marks: readonly Mark[],
  outer: Flow,
  title?: string,
  owner?: Code,
): { suite: Suite; flow: Flow } {
  const { file } = outer;
  const tables = tablesOf(marks, outer);
  const skips = [...marks, ...rowMarks(tables).flatMap((mark) => marksOf(mark, outer))].flatMap((mark) =>
    skipOf(mark, outer),
  );
  if (tables.some(({ cut }) => cut))
    skips.push({ file, offset: marks[0]?.offset ?? 0, when: unknown('its case is cut from the table') });
  parent.focused.push(...marks.filter((mark) => isFocus(mark, outer)).map(({ offset }) => ({ file, offset })));
  const suite = {
    parent,
    titles: title === undefined ? parent.titles : [...parent.titles, title],
    owners: owner ? [...parent.owners, owner] : parent.owners,
    skips,
    fakes: marks.flatMap((mark) => fakedBy(NOTHING, mark, outer)),
    hooks: [],
    focused: parent.focused,
  };
  return { suite, flow: enter(outer, { tables: [...outer.tables, ...tables] }) };
}

/** A suite and those around it, innermost first. */
export function ancestry(suite: Suite | undefined): Suite[] {
  return suite ? [suite, ...ancestry(suite.parent)] : [];
}
