import { NOTHING, render, wordsOf } from '../code/code.ts';
import type { Library } from './callees.ts';
import { wholeOf } from './fakes.ts';
import type { Unit } from './model.ts';
import type { Declaration } from './suite.ts';

/** All that would bear on some code if it stood in the place of a test's own: marks, skips, tables, fakes and definitions. */
export function contextOf(
  text: string,
  { flow, definition: { marks = [] } }: Declaration,
  unit: Unit,
  library: Library,
): string {
  const facts = [...marks, ...unit.skips.map(({ when }) => when), ...flow.tables.flatMap(({ rows = [] }) => rows)].map(
    render,
  );
  const names = new Set(['subject', ...(text.match(/[\w$@]+/g) ?? []), ...wordsOf(...marks)]);
  for (const name of names) {
    const meanings = [flow.scope.lookup(name), library.get(name)?.definition].flatMap((each) =>
      each && each !== NOTHING ? each : [],
    );
    for (const each of meanings) facts.push([name, ...[each, ...(each.marks ?? [])].map(render)].join(' '));
    if ([name, `.${name}`, wholeOf(name)].some((fake) => unit.fakes.has(fake))) facts.push(`${name} is faked`);
    if (meanings.length > 0) for (const word of wordsOf(...meanings)) names.add(word);
  }
  return facts.join('\n');
}
