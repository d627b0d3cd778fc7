import { type Code, render, wordsOf } from '../code/code.ts';
import type { Assertion, Unit } from '../reading/model.ts';
import { callsIn, coverage, dataOf, similarity, literalsIn, keysOf, memoized, wordsIn } from './similarity.ts';
import { SimilarityIndex } from './similarity-index.ts';
import { vocabularyOf } from './pairing.ts';
import { isAlwaysSkipped } from './skips.ts';
import { expectedOf, isWeaker } from './strength.ts';

interface Gain {
  readonly assertion: Assertion;
  readonly unit: Unit;
}

/** Fewer words than this are alike by chance. */
const MIN_WORDS = 5;

const rowData = memoized((row: Code) => literalsIn(row));
const rowKeys = (row: Code) => [render(row), ...rowData(row)];

/** The working assertions and rows that a change adds, wherever they are. They may account for some that it takes away. */
export class Gains {
  readonly #gains = new Map<Assertion, Gain>();
  readonly #rows = new Map<Code, Unit>();
  #lookups: { all: SimilarityIndex<Gain>; untaken: SimilarityIndex<Gain>; rows: SimilarityIndex<Code> } | undefined;

  /** All is added before anything is asked. */
  get #find() {
    const keys = ({ assertion }: Gain) => keysOf(assertion);
    return (this.#lookups ??= {
      all: new SimilarityIndex(this.#gains.values(), keys),
      untaken: new SimilarityIndex(this.#gains.values(), keys),
      rows: new SimilarityIndex(this.#rows.keys(), rowKeys),
    });
  }

  add(unit: Unit, assertions: Iterable<Assertion>, rows: Iterable<Code>): void {
    if (isAlwaysSkipped(unit)) return;
    for (const row of rows) this.#rows.set(row, unit);
    for (const assertion of assertions) if (!assertion.flaw) this.#gains.set(assertion, { assertion, unit });
  }

  /** Whether an assertion has moved, become a row of a table, or become a part of a larger one. */
  accountsFor(old: Assertion, from: Unit): boolean {
    const calls = callsIn(...old.resolved);
    return this.#find.all.near(keysOf(old)).some((gain) => {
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
    return this.#find.rows
      .near(dataOf(old))
      .some((row) => this.#rows.get(row) === unit && coverage(rest, rowData(row)) === 1);
  }

  /** Takes a new assertion that is an old one rewritten in another test. Each can be taken once. */
  takeHeir(old: Assertion, from: Unit): Assertion | undefined {
    const isHeir = (gain: Gain) => {
      const { assertion, unit } = gain;
      if (isWeaker(assertion, old) || !isAsSure(gain, old, from)) return false;
      if (wordsIn(old).size >= MIN_WORDS && similarity(wordsIn(old), wordsIn(assertion)) >= 0.6) return true;
      const isLikeTest =
        vocabularyOf(from).size >= 2 * MIN_WORDS && coverage(vocabularyOf(from), vocabularyOf(unit)) >= 0.7;
      return isLikeTest && unit.name !== from.name && assertion.relation === old.relation;
    };
    const heir = this.#find.untaken.near(keysOf(old)).find(isHeir)?.assertion;
    if (heir) this.take(heir);
    return heir;
  }

  /** Marks a new assertion as having replaced one in its own test. */
  take(assertion: Assertion): void {
    const gain = this.#gains.get(assertion);
    if (gain) this.#find.untaken.delete(gain);
  }

  /** Whether a table's row lives on, in another table or as an assertion of its own. */
  keeps(row: Code): boolean {
    const data = rowData(row);
    const rows = this.#find.rows.near(rowKeys(row));
    if (data.size === 0) return rows.some((each) => render(each) === render(row));
    const isInTable = rows.some((each) => similarity(data, rowData(each)) === 1);
    return isInTable || this.#find.all.near(data).some(({ assertion }) => coverage(data, dataOf(assertion)) > 0.6);
  }
}

function isAsSure({ assertion, unit }: Gain, old: Assertion, from: Unit): boolean {
  return assertion.conditions.length + unit.skips.length <= old.conditions.length + from.skips.length;
}

/** Whether what one assertion expects, and the names that lead to it, turn up in a larger one. */
function isPartOf(old: Assertion, larger: Assertion): boolean {
  const isError = larger.relation === 'throws';
  const isLarge = ({ kind, name }: Code) => kind === 'list' || (name.length > 20 && old.relation === 'in');
  if (!isError && !expectedOf(larger).some(isLarge)) return false;
  const isThere = (word: string) => larger.meant.includes(word.replace(/^"/, ''));
  const told = (isError ? larger.resolved : expectedOf(larger)).map(render).join();
  const expected = [...literalsIn(...expectedOf(old))];
  const isTold = (word: string) => dataOf(larger).has(word) || (word.length > 3 && told.includes(word.slice(1)));
  if (expected.length === 0 || !expected.every(isTold)) return false;
  const words = [...wordsOf(...old.resolved)];
  return isError || words.filter(isThere).length > 0.7 * words.length;
}
