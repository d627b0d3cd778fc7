import { groupBy } from '../../text/group.ts';
import { SECOND } from '../../text/units.ts';
import { NARROWABLE } from '../checks/narrow.ts';
import { nearnessOf } from '../checks/nearness.ts';
import { type TestResult, withStatus } from '../ledger/ledger.ts';
import type { Project } from '../projects/project.ts';
import type { Parts } from './parts.ts';
import type { Subject } from './scenario.ts';

const LONG_SUITE_MS = 30 * SECOND;
const SHARE_OF_A_LONG_SUITE = 0.15;

/**
 * The tests to trace when those in the changed files are not enough. Undefined for all of them. Of a long suite it is
 * the nearest file, and as many of the next as fit into a share of its time.
 */
export function widerTests({ now }: Subject, parts: Parts, checkout: Project): TestResult[] | undefined {
  const passed = withStatus(now.ledger, 'passed');
  const isDivisible = passed.length > 0 && passed.every(({ runner }) => NARROWABLE.test(runner));
  if (now.durationMs < LONG_SUITE_MS || !isDivisible) return undefined;
  const byFile = groupBy(passed, ({ file }) => file);
  const timeOf = (tests: readonly TestResult[]) => tests.reduce((sum, { ms = 0 }) => sum + ms, 0);
  const loadingMs = Math.max(0, now.durationMs - timeOf(passed)) / byFile.size;
  let leftMs = SHARE_OF_A_LONG_SUITE * Math.max(now.durationMs, timeOf(passed));
  const others = [...byFile.keys()].filter((file) => !parts.tests.includes(file));
  return [...nearnessOf(others, parts.code, (path) => checkout.read(path))].flatMap(([file, nearness], rank) => {
    const tests = byFile.get(file) ?? [];
    const ms = loadingMs + timeOf(tests);
    if (ms > leftMs && (rank > 0 || nearness === 0)) return [];
    leftMs -= ms;
    return tests;
  });
}
