import { type Code, render, wordsOf } from '../code/code.ts';
import { isFixed } from '../code/constant.ts';
import type { Assertion, Unit } from '../reading/model.ts';
import { callsIn, coverage, literalsIn, remembered } from './likeness.ts';
import { vocabularyOf } from './pairing.ts';
import { isAlwaysSkipped } from './skips.ts';

const RANK = { vague: 0, partial: 1, exact: 2 };

export function isWeaker(current: Assertion, old: Assertion): boolean {
  return Boolean(current.strength && old.strength && RANK[current.strength] < RANK[old.strength]);
}

const rowLiterals = remembered((row: Code) => literalsIn(row));
const dataOf = remembered(({ resolved }: Assertion) => literalsIn(...resolved));

/** The working assertions that a change adds, wherever they are. They may account for some that it takes away. */
export class Gains {
  readonly #gained: { assertion: Assertion; unit: Unit }[] = [];
  readonly #rows: Code[] = [];

  add(unit: Unit, assertions: Iterable<Assertion>, rows: Iterable<Code>): void {
    if (isAlwaysSkipped(unit)) return;
    this.#rows.push(...rows);
    for (const assertion of assertions) if (!assertion.flaw) this.#gained.push({ assertion, unit });
  }

  /** The test to which an assertion has moved as it is. */
  homeOf(old: Assertion, from: Unit): Unit | undefined {
    const found = this.#gained.find(({ assertion, unit }) => {
      if (assertion.conditions.length + unit.skips.length > old.conditions.length + from.skips.length) return false;
      if (assertion.meant === old.meant) return true;
      return assertion.written === old.written && coverage(dataOf(old), vocabularyOf(unit)) >= 0.6;
    });
    return found?.unit;
  }

  /** Whether an assertion has become a row of a table, or a part of a larger assertion. */
  absorbs(old: Assertion): boolean {
    const [data, calls] = [dataOf(old), callsIn(...old.resolved)];
    if (data.size === 0) return false;
    return this.#gained.some(({ assertion, unit }) => {
      if (isWeaker(assertion, old) || coverage(calls, vocabularyOf(unit)) < 0.6) return false;
      const own = dataOf(assertion);
      const isLarger =
        assertion.resolved.some((operand) => operand.kind === 'list' || assertion.relation === 'throws') &&
        isPartOf(old, assertion);
      const rest = new Set([...data].filter((word) => !own.has(word) && !/^(true|false|null)$/.test(word)));
      return isLarger || unit.rows.some((row) => this.#rows.includes(row) && coverage(rest, rowLiterals(row)) === 1);
    });
  }

  /** Whether a table's row lives on, in another table or as an assertion of its own. */
  keeps(row: Code): boolean {
    const text = render(row);
    const data = rowLiterals(row);
    if (this.#rows.some((each) => render(each) === text)) return true;
    return data.size > 0 && this.#gained.some(({ assertion }) => coverage(data, dataOf(assertion)) > 0.6);
  }
}

/** Whether all the data of one assertion, and the names that lead to it, turn up in another. */
function isPartOf(old: Assertion, larger: Assertion): boolean {
  const words = [...wordsOf(...old.resolved)].map((word) => word.replace(/^"/, ''));
  const isThere = (word: string) => larger.meant.includes(word.replace(/^"/, ''));
  const expected = old.resolved.filter(isFixed).flatMap((operand) => [...literalsIn(operand)]);
  const keepsExpected =
    expected.length > 0 && expected.every((word) => dataOf(larger).has(word) || (word.length > 4 && isThere(word)));
  return keepsExpected && (larger.relation === 'throws' || words.filter(isThere).length > 0.7 * words.length);
}
