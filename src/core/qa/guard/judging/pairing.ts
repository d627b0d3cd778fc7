import { render, wordsOf } from '../code/code.ts';
import type { Unit } from '../reading/model.ts';
import { callsIn, coverage, similarity, literalsIn, pairByKey, pairByScore, memoized } from './similarity.ts';

export interface Pairing {
  readonly pairs: (readonly [old: Unit, current: Unit])[];
  readonly removed: Unit[];
  readonly added: Unit[];
}

export const textOf = memoized(({ body }: Unit) => render(body));
export const vocabularyOf = memoized(({ body, rows, assertions }: Unit) =>
  wordsOf(body, ...rows, ...assertions.flatMap(({ resolved }) => resolved)),
);
const titleOf = memoized(({ name }: Unit) => {
  const spaced = name.replace(/^test|(?=[A-Z][a-z])/g, ' ');
  return new Set(spaced.toLowerCase().match(/[a-z]+|\d+/g));
});
const inputsOf = memoized(({ body }: Unit) => literalsIn(body));
const calleesOf = memoized(({ body }: Unit) => callsIn(body));
const skipsOf = ({ skips }: Unit) => skips.map(({ when }) => render(when)).join();
const fullName = ({ file, suites, name }: Unit) => [file.path, ...suites, name].join('\0');

/** Whether a test has enough code to be known by it. */
export function isSubstantial({ body }: Unit): boolean {
  return body.size > 3;
}

/** Finds what became of each test: by its name, else by its code, else by what it is most like. */
export function pairUnits(before: readonly Unit[], after: readonly Unit[]): Pairing {
  const select = (units: readonly Unit[], isTest: boolean) => new Set(units.filter((unit) => unit.isTest === isTest));
  const [olds, news] = [select(before, true), select(after, true)];
  const pairs = [
    ...pairByKey(olds, news, (unit) => fullName(unit) + textOf(unit) + skipsOf(unit)),
    ...pairByKey(olds, news, (unit) => fullName(unit) + textOf(unit)),
    ...pairByKey(olds, news, (unit) => unit.name + textOf(unit)),
    ...pairByKey(olds, news, (unit) => (isSubstantial(unit) ? textOf(unit) + unit.rows.map(render).join() : undefined)),
    ...pairByKey(olds, news, fullName),
    ...pairByKey(olds, news, (unit) => (isSubstantial(unit) ? textOf(unit) : undefined)),
    ...pairByScore(olds, news, (unit) => [unit.name, ...vocabularyOf(unit)], kinship),
    ...pairByKey(select(before, false), select(after, false), fullName),
  ];
  return { pairs, removed: [...olds], added: [...news] };
}

/** How sure it is that a new test is an old one rewritten, and not another that was put in its place. */
function kinship(old: Unit, current: Unit): number {
  if (old.file.dialect !== current.file.dialect) return 0;
  const alike = similarity(vocabularyOf(old), vocabularyOf(current));
  if (old.name === current.name) return alike > 0.3 ? 1 + alike : 0;
  if (alike < 0.3) return 0;
  const titles = similarity(titleOf(old), titleOf(current));
  const keepsInputs = coverage(inputsOf(old), vocabularyOf(current)) > 0.7;
  const keepsCalls = coverage(calleesOf(old), vocabularyOf(current)) > 0.7;
  const keepsSubject = old.assertions.some(({ resolved }) =>
    resolved.some(
      (operand) => operand.size > 2 && current.assertions.some(({ meant }) => meant.includes(render(operand))),
    ),
  );
  const isKin =
    keepsSubject ||
    titles === 1 ||
    (keepsInputs && keepsCalls) ||
    alike > (vocabularyOf(old).size > 12 ? 0.5 : 0.75) ||
    (titles >= 0.5 && alike > 0.5);
  return isKin ? alike + titles / 2 : 0;
}
