import { groupBy } from '../../../text/group.ts';
import { plural } from '../../../text/units.ts';
import { type Code, render } from '../code/code.ts';
import { type Violation, violation, type Unit } from '../reading/model.ts';
import type { Gains } from './gains.ts';
import { pairByKey } from './similarity.ts';
import { retiredIn, type Retirement } from './retirement.ts';

export function changedRows(old: Unit, current: Unit): { lost: Set<Code>; gained: Set<Code> } {
  const [lost, gained] = [new Set(old.rows), new Set(current.rows)];
  pairByKey(lost, gained, render);
  return { lost, gained };
}

export function judgeRows(old: Unit, current: Unit, gains: Gains, retirement: Retirement): Violation[] {
  const { lost, gained } = changedRows(old, current);
  const remaining = new Set(current.rows.map(render));
  const missing = [...lost].filter(
    (row) => !remaining.has(render(row)) && !gains.keeps(row) && !retiredIn([row], retirement),
  );
  const [first] = missing;
  if (!first) return [];
  // Rows that differ only in `null` and `undefined` are read alike, so it takes their text to tell a repeat.
  const written = (row: Code, { file }: Unit) =>
    render(row) +
    /\bundefined\b|\bnull\b|$/.exec(file.text.slice(row.offset, row.offset + render(row).length + 20))?.[0];
  const [before, after] = [old, current].map((unit) => groupBy(unit.rows, (row) => written(row, unit)));
  const isRepeat = (row: Code) =>
    (after?.get(written(row, current))?.length ?? 0) > (before?.get(written(row, current))?.length ?? Infinity);
  const shortfall = missing.length - [...gained].filter((row) => !isRepeat(row)).length;
  const place = { file: old.file, offset: first.offset || old.offset };
  if (shortfall > 0) return [violation('test-removed', place, `"${old.name}" lost ${plural(shortfall, 'case')}.`)];
  return [violation('expectation-changed', place, `"${old.name}" has ${plural(missing.length, 'changed case')}.`)];
}
