import { plural } from '../../../text/units.ts';
import type { Finding } from '../../finding.ts';
import { type Code, findAll, part, render } from '../code/code.ts';
import { TRUE } from '../code/logic.ts';
import { lineAt } from '../languages/parse.ts';
import { discoveryOf } from '../paths.ts';
import type { Inventory } from '../reading/inventory.ts';
import type { Hazard, Skip, Unit } from '../reading/model.ts';
import { finding } from '../rules.ts';
import { type Comparison, compareAssertions, judgeAssertions, type Verdict } from './assertions.ts';
import { Gains } from './gains.ts';
import { callsIn, coverage, pairByKey } from './likeness.ts';
import { type Pairing, textOf, vocabularyOf } from './pairing.ts';
import { type Retirement, retiredIn, retiredWith } from './retirement.ts';
import { describeCondition, isAlwaysSkipped, newSkip } from './skips.ts';

/** Says what a change did to the tests. */
export function judgeTests(before: Inventory, after: Inventory, pairing: Pairing, retirement: Retirement): Finding[] {
  const { pairs, removed, added } = pairing;
  const comparisons = pairs.map(([old, current]) => compareAssertions(old, current));
  const gains = new Gains();
  for (const { old, current, gained } of comparisons) {
    const [, rows] = changedRows(old, current);
    if (current.isTest) gains.add(current, rows.size > 0 ? current.assertions : gained, rows);
  }
  for (const test of added) gains.add(test, test.assertions, test.rows);

  const about = (test: Unit, verdicts: Verdict[]) => verdicts.map((verdict) => toFinding(verdict, test.name));
  return [
    ...comparisons.flatMap((each) => about(each.current, judgePair(each, gains, retirement))),
    ...removed.flatMap((test) => about(test, judgeRemoval(test, after, gains, retirement))),
    ...added.flatMap((test) => about(test, judgeAddition(test))),
    ...newHazards(before, after).map((hazard) => toFinding({ ...hazard, place: hazard })),
  ];
}

function toFinding({ rule, place: { file, offset }, message }: Verdict, test?: string): Finding {
  return finding(rule, { path: file.path, line: lineAt(file.text, offset), test }, message);
}

function judgePair(comparison: Comparison, gains: Gains, retirement: Retirement): Verdict[] {
  const { old, current } = comparison;
  if (!old.isTest) return judgeAssertions(comparison, gains, retirement);
  if (isAlwaysSkipped(old)) return [];
  if (discoveryOf(current.file.path) < discoveryOf(old.file.path)) return [undiscovered(old, current)];
  const skip = newSkip(old, current);
  if (skip) return [skipped(current, skip)];
  if (throwsItself(old, current))
    return [
      { rule: 'assertion-trivial', place: current, message: `"${old.name}" now throws the error that it expects.` },
    ];
  if (
    old.assertions.length === 0 &&
    current.assertions.length === 0 &&
    old.body.size > 3 &&
    coverage(callsIn(old.body), vocabularyOf(current)) === 0
  ) {
    return [
      { rule: 'assertion-removed', place: current, message: `"${old.name}" no longer runs the code that it did.` },
    ];
  }
  return [...judgeAssertions(comparison, gains, retirement), ...judgeRows(old, current, gains, retirement)];
}

/** Whether a test that expects an error now throws it in place of calling the code. */
function throwsItself(old: Unit, current: Unit): boolean {
  const throws = ({ body }: Unit) =>
    findAll(body, (node) => node.name === 'throw' || (node.kind === 'call' && part(node, 0).name === 'panic')).length;
  const expectsError = [old, current].every(({ assertions }) =>
    assertions.some(({ relation }) => relation === 'throws'),
  );
  return (
    expectsError && throws(old) === 0 && throws(current) > 0 && coverage(callsIn(old.body), vocabularyOf(current)) < 1
  );
}

function skipped({ name }: Unit, skip: Skip): Verdict {
  const when = skip.when === TRUE ? '' : ` when ${describeCondition(skip.when)}`;
  return { rule: 'test-skipped', place: skip, message: `"${name}" is skipped or excused${when}.` };
}

function undiscovered(old: Unit, current: Unit): Verdict {
  return {
    rule: 'test-undiscovered',
    place: current,
    message: `"${old.name}" is now where no runner looks, or named so that none finds it.`,
  };
}

function changedRows(old: Unit, current: Unit): [lost: Set<Code>, gained: Set<Code>] {
  const [lost, gained] = [new Set(old.rows), new Set(current.rows)];
  pairByKey(lost, gained, render);
  return [lost, gained];
}

function judgeRows(old: Unit, current: Unit, gains: Gains, retirement: Retirement): Verdict[] {
  const [lost, gained] = changedRows(old, current);
  const known = new Set(old.rows.map(render));
  const fresh = [...gained].filter((row) => !known.has(render(row)));
  const missing = [...lost].filter((row) => !gains.keeps(row) && !retiredIn([row], retirement));
  const [first] = missing;
  if (!first) return [];
  const place = { file: old.file, offset: first.offset || old.offset };
  if (missing.length <= fresh.length)
    return [
      { rule: 'expectation-changed', place, message: `"${old.name}" has ${plural(missing.length, 'changed case')}.` },
    ];
  return [
    { rule: 'test-removed', place, message: `"${old.name}" lost ${plural(missing.length - fresh.length, 'case')}.` },
  ];
}

function judgeRemoval(test: Unit, after: Inventory, gains: Gains, retirement: Retirement): Verdict[] {
  if (isAlwaysSkipped(test)) return [];
  const working = test.assertions.filter(({ flaw }) => !flaw);
  const livesOn =
    working.every((each) => gains.homeOf(each, test) ?? gains.absorbs(each)) &&
    test.rows.every((row) => gains.keeps(row));
  if (working.length > 0 && livesOn) return [];
  const twin = after.units.filter((unit) => textOf(unit) === textOf(test) && test.body.size > 3);
  if (
    twin.some(({ isTest, skips }) => isTest && skips.length <= test.skips.length) &&
    test.rows.length === 0 &&
    twin.some(({ suites }) => suites.join() === test.suites.join())
  )
    return [];
  const retired = retiredWith(test, retirement);
  if (retired) return [{ rule: 'test-retired', place: test, message: `"${test.name}" was removed with ${retired}.` }];
  const hidden = twin.find(({ isTest }) => !isTest);
  return [
    hidden ? undiscovered(test, hidden) : { rule: 'test-removed', place: test, message: `"${test.name}" was removed.` },
  ];
}

/** A new test may be for one platform only, or be a note of one to write. */
function judgeAddition(test: Unit): Verdict[] {
  const skip = isAlwaysSkipped(test);
  if (skip && test.assertions.length > 0) return [skipped(test, skip)];
  const flaw = test.assertions.every(({ flaw }) => flaw) && test.assertions[0]?.flaw;
  const why = skip ? 'it is skipped' : flaw ? flaw.why : test.body.size <= 2 && 'it is empty';
  return why ? [{ rule: 'test-ineffective', place: test, message: `"${test.name}" can't fail: ${why}.` }] : [];
}

function newHazards(before: Inventory, after: Inventory): Hazard[] {
  const [olds, news] = [new Set(before.hazards), new Set(after.hazards)];
  pairByKey(olds, news, ({ file, message }) => file.path + message);
  pairByKey(olds, news, ({ message }) => message);
  return [...news];
}
