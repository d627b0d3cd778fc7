import { type Code, render, wordsOf } from '../code/code.ts';
import type { Assertion, Unit } from '../reading/model.ts';
import { callsIn, coverage, dataOf, likeness, literalsIn, remembered, wordsIn } from './likeness.ts';
import { vocabularyOf } from './pairing.ts';
import { isAlwaysSkipped } from './skips.ts';
import { expectedOf, isWeaker } from './strength.ts';

interface Gain {
  readonly assertion: Assertion;
  readonly unit: Unit;
}

/** Fewer words than this are alike by chance. */
const MIN_WORDS = 5;

const rowData = remembered((row: Code) => literalsIn(row));

/** The working assertions and rows that a change adds, wherever they are. They may account for some that it takes away. */
export class Gains {
  readonly #gains: Gain[] = [];
  readonly #rows = new Set<Code>();
  readonly #taken = new Set<Assertion>();

  add(unit: Unit, assertions: Iterable<Assertion>, rows: Iterable<Code>): void {
    if (isAlwaysSkipped(unit)) return;
    for (const row of rows) this.#rows.add(row);
    for (const assertion of assertions) if (!assertion.flaw) this.#gains.push({ assertion, unit });
  }

  /** Whether an assertion has moved, become a row of a table, or become a part of a larger one. */
  accountsFor(old: Assertion, from: Unit): boolean {
    const calls = callsIn(...old.resolved);
    return this.#gains.some((gain) => {
      const { assertion, unit } = gain;
      if (assertion.meant === old.meant) return isAsSure(gain, old, from);
      if (assertion.written === old.written && coverage(dataOf(old), vocabularyOf(unit)) >= 0.6)
        return isAsSure(gain, old, from);
      if (dataOf(old).size === 0 || coverage(calls, vocabularyOf(unit)) < 0.6 || isWeaker(assertion, old)) return false;
      return isPartOf(old, assertion) || this.#isRowOf(old, gain);
    });
  }

  #isRowOf(old: Assertion, { assertion, unit }: Gain): boolean {
    if (unit.rows.length === 0) return false;
    const rest = new Set(
      [...dataOf(old)].filter((word) => !dataOf(assertion).has(word) && !/^(true|false|null)$/.test(word)),
    );
    return unit.rows.some((row) => this.#rows.has(row) && coverage(rest, rowData(row)) === 1);
  }

  /** Takes a new assertion that is an old one rewritten in another test. Each can be taken once. */
  takeHeir(old: Assertion, from: Unit): Assertion | undefined {
    const isHeir = (gain: Gain) => {
      const { assertion, unit } = gain;
      if (this.#taken.has(assertion) || isWeaker(assertion, old) || !isAsSure(gain, old, from)) return false;
      if (wordsIn(old).size >= MIN_WORDS && likeness(wordsIn(old), wordsIn(assertion)) >= 0.6) return true;
      const isLikeTest =
        vocabularyOf(from).size >= 2 * MIN_WORDS && coverage(vocabularyOf(from), vocabularyOf(unit)) >= 0.7;
      return isLikeTest && unit.name !== from.name && assertion.relation === old.relation;
    };
    const heir = this.#gains.find(isHeir)?.assertion;
    if (heir) this.#taken.add(heir);
    return heir;
  }

  /** Marks a new assertion as having replaced one in its own test. */
  take(assertion: Assertion): void {
    this.#taken.add(assertion);
  }

  /** Whether a table's row lives on, in another table or as an assertion of its own. */
  keeps(row: Code): boolean {
    const data = rowData(row);
    if (data.size === 0) return [...this.#rows].some((each) => render(each) === render(row));
    const isInTable = [...this.#rows].some((each) => likeness(data, rowData(each)) === 1);
    return isInTable || this.#gains.some(({ assertion }) => coverage(data, dataOf(assertion)) > 0.6);
  }
}

function isAsSure({ assertion, unit }: Gain, old: Assertion, from: Unit): boolean {
  return assertion.conditions.length + unit.skips.length <= old.conditions.length + from.skips.length;
}

/** Whether what one assertion expects, and the names that lead to it, turn up in a larger one. */
function isPartOf(old: Assertion, larger: Assertion): boolean {
  const isError = larger.relation === 'throws';
  if (
    !isError &&
    !expectedOf(larger).some(({ kind, name }) => kind === 'list' || (name.length > 20 && old.relation === 'in'))
  )
    return false;
  const isThere = (word: string) => larger.meant.includes(word.replace(/^"/, ''));
  const told = (isError ? larger.resolved : expectedOf(larger)).map(render).join();
  const expected = [...literalsIn(...expectedOf(old))];
  if (
    expected.length === 0 ||
    !expected.every((word) => dataOf(larger).has(word) || (word.length > 3 && told.includes(word.slice(1))))
  )
    return false;
  const words = [...wordsOf(...old.resolved)];
  return isError || words.filter(isThere).length > 0.7 * words.length;
}
