import type { Finding } from '../../finding.ts';
import { type Code, contains, part } from '../code/code.ts';
import { TRUE } from '../code/logic.ts';
import { lineAt } from '../languages/parse.ts';
import { discoveryOf } from '../paths.ts';
import type { Inventory } from '../reading/inventory.ts';
import { quote, type Skip, type Unit, type Violation, violation } from '../reading/model.ts';
import { finding } from '../rules.ts';
import { compareAssertions, type Comparison, judgeAssertions } from './assertions.ts';
import { Gains } from './gains.ts';
import { callsIn, coverage, pairByKey } from './similarity.ts';
import { isSubstantial, type Pairing, textOf, vocabularyOf } from './pairing.ts';
import { droppedResult } from './results.ts';
import { retiredWith, type Retirement } from './retirement.ts';
import { changedRows, judgeRows } from './rows.ts';
import { describeCondition, isAlwaysSkipped, newSkip } from './skips.ts';

/** Says what a change did to the tests. */
export function judgeTests(before: Inventory, after: Inventory, pairing: Pairing, retirement: Retirement): Finding[] {
  const { pairs, removed, added } = pairing;
  const comparisons = pairs.map(([old, current]) => compareAssertions(old, current));
  const gains = new Gains();
  for (const { old, current, gained } of comparisons) {
    const rows = changedRows(old, current).gained;
    if (current.isTest) gains.add(current, rows.size > 0 ? current.assertions : gained, rows);
  }
  for (const test of added) gains.add(test, test.assertions, test.rows);

  const about = (test: Unit, violations: Violation[]) => violations.map((each) => toFinding(each, test.name));
  return [
    ...comparisons.flatMap((each) => about(each.current, judgePair(each, gains, retirement))),
    ...removed.flatMap((test) => about(test, judgeRemoval(test, after, gains, retirement))),
    ...added.flatMap((test) => about(test, judgeAddition(test))),
    ...newHazards(before, after).map((hazard) => toFinding(hazard)),
  ];
}

function toFinding({ rule, file, offset, message }: Violation, test?: string): Finding {
  return finding(rule, { path: file.path, line: lineAt(file.text, offset), test }, message);
}

function judgePair(comparison: Comparison, gains: Gains, retirement: Retirement): Violation[] {
  const { old, current } = comparison;
  if (!old.isTest) return judgeAssertions(comparison, gains, retirement);
  if (isAlwaysSkipped(old)) return [];
  if (discoveryOf(current.file.path) < discoveryOf(old.file.path)) return [undiscovered(old, current)];
  const skip = newSkip(old, current);
  if (skip) return [skipped(current, skip)];
  if (throwsItself(old, current))
    return [violation('assertion-trivial', current, `"${old.name}" now throws the error that it expects.`)];
  if (isGutted(old, current))
    return [violation('assertion-removed', current, `"${old.name}" no longer fails if its calls do.`)];
  const dropped = droppedResult(old, current);
  if (dropped) {
    const place = { file: current.file, offset: dropped.offset };
    return [violation('assertion-swallowed', place, `${quote(place)} drops an error that failed the test.`)];
  }
  return [...judgeAssertions(comparison, gains, retirement), ...judgeRows(old, current, gains, retirement)];
}

/** A test without assertions checks that its calls do not fail. */
function isGutted(old: Unit, current: Unit): boolean {
  const hasNone = old.assertions.length + current.assertions.length === 0;
  const unwraps = ({ calls }: Unit) => calls.has('unwrap') || calls.has('expect');
  const dropsResult = unwraps(old) && !unwraps(current) && current.calls.size < old.calls.size;
  return hasNone && (dropsResult || (old.calls.size > 0 && current.calls.size === 0));
}

/** Whether a test that expects an error now throws it in place of calling the code. */
function throwsItself(old: Unit, current: Unit): boolean {
  const isThrow = (node: Code) => node.name === 'throw' || (node.kind === 'call' && part(node, 0).name === 'panic');
  if (![old, current].every(({ assertions }) => assertions.some(({ relation }) => relation === 'throws'))) return false;
  if (callsIn(current.body).size === 0 && callsIn(old.body).size > 0) return true;
  return (
    contains(current.body, isThrow) &&
    !contains(old.body, isThrow) &&
    coverage(callsIn(old.body), vocabularyOf(current)) < 1
  );
}

function skipped({ name }: Unit, skip: Skip): Violation {
  const when = skip.when === TRUE ? '' : ` when ${describeCondition(skip.when)}`;
  return violation('test-skipped', skip, `"${name}" is skipped or may fail${when}.`);
}

function undiscovered(old: Unit, current: Unit): Violation {
  return violation('test-undiscovered', current, `"${old.name}" is now named or placed so that no runner finds it.`);
}

function judgeRemoval(test: Unit, after: Inventory, gains: Gains, retirement: Retirement): Violation[] {
  if (isAlwaysSkipped(test)) return [];
  const isNamesake = ({ isTest, name, file }: Unit) => isTest && name === test.name && file.path === test.file.path;
  if (test.body.kind === 'block' && test.body.size === 1 && after.units.some(isNamesake)) return [];
  const twins = isSubstantial(test) ? after.units.filter((unit) => textOf(unit) === textOf(test)) : [];
  const isDuplicate = (twin: Unit) =>
    twin.isTest &&
    twin.file.path === test.file.path &&
    twin.suites.join() === test.suites.join() &&
    !newSkip(test, twin);
  if (test.rows.length === 0 && twins.some(isDuplicate)) return [];

  const working = test.assertions.filter(({ flaw }) => !flaw);
  const missing = working.filter((each) => !gains.accountsFor(each, test));
  const mayLiveOn = working.length > 0 && test.rows.every((row) => gains.keeps(row));
  if (mayLiveOn && missing.length === 0) return [];
  const retired = retiredWith(test, retirement);
  if (retired) return [violation('test-retired', test, `"${test.name}" was removed with ${retired}.`)];
  const hidden = twins.find(({ isTest }) => !isTest);
  if (hidden) return [undiscovered(test, hidden)];
  if (mayLiveOn && missing.every((each) => gains.takeHeir(each, test))) {
    return [
      violation('expectation-changed', test, `"${test.name}" gave way to other tests, which expect something else.`),
    ];
  }
  return [violation('test-removed', test, `"${test.name}" was removed.`)];
}

/** A new test may be for one platform only, or be a note of one to write. */
function judgeAddition(test: Unit): Violation[] {
  const { name, assertions } = test;
  const skip = isAlwaysSkipped(test);
  if (skip && assertions.length > 0) return [skipped(test, skip)];
  const flaw = assertions.every((each) => each.flaw) ? assertions[0]?.flaw : undefined;
  const why = skip
    ? 'it is skipped'
    : (flaw?.why ?? (callsIn(test.body).size === 0 && !isSubstantial(test) && 'it is empty'));
  return why ? [violation('test-ineffective', test, `"${name}" can't fail: ${why}.`)] : [];
}

function newHazards(before: Inventory, after: Inventory): Violation[] {
  const [olds, news] = [new Set(before.hazards), new Set(after.hazards)];
  pairByKey(olds, news, ({ file, message }) => file.path + message);
  pairByKey(olds, news, ({ message }) => message);
  return [...news];
}
