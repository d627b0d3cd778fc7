import { groupBy } from '../../../text/group.ts';
import { type Code, findAll, part, wordsOf } from '../code/code.ts';
import type { Assertion } from '../reading/model.ts';
import { FEW, SimilarityIndex } from './similarity-index.ts';

export const wordsIn = memoized(({ operands, resolved }: Assertion) => wordsOf(...operands, ...resolved));
export const dataOf = memoized(({ resolved }: Assertion) => literalsIn(...resolved));

/** What an assertion is looked up by. */
export const keysOf = (assertion: Assertion) => [assertion.meant, assertion.written, ...wordsIn(assertion)];

/** The share of two sets' members that both have. */
export function similarity(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  const shared = countShared(a, b);
  return shared / (a.size + b.size - shared || 1);
}

/** The share of `wanted` that is in `had`. */
export function coverage(wanted: ReadonlySet<string>, had: ReadonlySet<string>): number {
  return wanted.size === 0 ? 1 : countShared(wanted, had) / wanted.size;
}

function countShared(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let shared = 0;
  for (const word of a) if (b.has(word)) shared++;
  return shared;
}

export function callsIn(...roots: readonly Code[]): Set<string> {
  const calls = roots.flatMap((root) => findAll(root, ({ kind }) => kind === 'call'));
  return new Set(calls.map((call) => part(call, 0).name).filter(Boolean));
}

export function literalsIn(...roots: readonly Code[]): Set<string> {
  return wordsOf(...roots.flatMap((root) => findAll(root, ({ kind }) => kind === 'literal')));
}

/** A function that works out its answer once for each object. */
export function memoized<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => {
    const value = known.get(key) ?? compute(key);
    known.set(key, value);
    return value;
  };
}

/** Pairs off the members of two sets that have the same key, in order, and takes them out of the sets. */
export function pairByKey<T>(olds: Set<T>, news: Set<T>, keyOf: (item: T) => string | undefined): [T, T][] {
  const waiting = groupBy(news, keyOf);
  waiting.delete(undefined);
  return [...olds].flatMap((old): [T, T][] => {
    const match = waiting.get(keyOf(old))?.shift();
    if (match === undefined) return [];
    olds.delete(old);
    news.delete(match);
    return [[old, match]];
  });
}

/** As `pairByKey`, but the best score first. A score of 0 is no match. */
export function pairByScore<T>(
  olds: Set<T>,
  news: Set<T>,
  wordsOfItem: (item: T) => Iterable<string>,
  scoreOf: (old: T, current: T) => number,
): [T, T][] {
  function pairAmong(choices: (old: T, place: number) => T[]): [T, T][] {
    const candidates = [...olds].flatMap((old, place) =>
      choices(old, place).map((current) => ({ old, current, score: scoreOf(old, current) })),
    );
    return candidates
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score)
      .flatMap(({ old, current }): [T, T][] => {
        if (!olds.has(old) || !news.has(current)) return [];
        olds.delete(old);
        news.delete(current);
        return [[old, current]];
      });
  }
  const [similar, isMany] = [new SimilarityIndex(news, wordsOfItem), news.size > FEW];
  const alike = pairAmong((old) => similar.near(wordsOfItem(old)));
  // Where no rare word tells them apart, their order does.
  const rest = isMany ? [...news] : [];
  return [...alike, ...pairAmong((_, place) => rest.slice(place - (place % FEW), place - (place % FEW) + FEW))];
}
