import { priceCalls } from '../models/price.ts';
import type { Database } from '../store/database.ts';
import { callsSince, type PastCall } from '../store/history/calls.ts';
import { outcomesSince } from '../store/history/outcomes.ts';
import { addBill, addCall, addOutcome, noUsage, type UsageTotals, usageData } from './usage-totals.ts';

/** What calls and outcomes have in common. */
type Entry = Pick<PastCall, 'at' | 'agent' | 'model' | 'stage' | 'taskType'>;

const KEYS = {
  agent: ({ agent }) => agent,
  model: ({ model }) => model ?? null,
  stage: ({ stage }) => stage,
  task_type: ({ taskType }) => taskType ?? null,
  day: ({ at }) => localDay(at),
} satisfies Record<string, (entry: Entry) => string | null>;

export type Grouping = keyof typeof KEYS;
export const GROUPINGS: readonly Grouping[] = ['agent', 'model', 'stage', 'task_type', 'day'];

export interface UsageGroup extends UsageTotals {
  /** A value for each grouping that was asked for: null for a call that had no model or task type. */
  keys: (string | null)[];
}

export interface UsageReport {
  by: readonly Grouping[];
  total: UsageTotals;
  /** In the order of their keys. */
  groups: UsageGroup[];
}

/** Sums up the calls and QA outcomes from `since` on. Without a history, the report is empty. */
export async function reportUsage(
  history: Database | undefined,
  { by, since = 0 }: { by: readonly Grouping[]; since?: number | undefined },
): Promise<UsageReport> {
  const total = noUsage();
  const groups = new Map<string, { group: UsageGroup; calls: PastCall[] }>();
  const placeOf = (entry: Entry) => {
    const keys = by.map((grouping) => KEYS[grouping](entry));
    const id = keys.join('\0');
    const place = groups.get(id) ?? { group: { keys, ...noUsage() }, calls: [] };
    groups.set(id, place);
    return place;
  };

  for (const call of history ? callsSince(history, since) : []) placeOf(call).calls.push(call);
  for (const { group, calls } of groups.values()) {
    const bill = await priceCalls(calls);
    for (const sum of [total, group]) {
      addBill(sum, bill);
      for (const call of calls) addCall(sum, call);
    }
  }
  for (const outcome of history ? outcomesSince(history, since) : []) {
    for (const sum of [total, placeOf({ ...outcome, stage: 'work' }).group]) addOutcome(sum, outcome);
  }
  const sorted = [...groups].sort(([a], [b]) => (a < b ? -1 : 1));
  return { by, total, groups: sorted.map(([, { group }]) => group) };
}

/** The report as JSON and CSV have it. */
export function reportData({ by, total, groups }: UsageReport) {
  const keysOf = ({ keys }: UsageGroup) => Object.fromEntries(by.map((grouping, index) => [grouping, keys[index]]));
  return { ...usageData(total), groups: groups.map((group) => ({ ...keysOf(group), ...usageData(group) })) };
}

/** `2026-03-09`, in the user's time zone. */
function localDay(at: number): string {
  const date = new Date(at);
  return [date.getFullYear(), date.getMonth() + 1, date.getDate()]
    .map((part) => String(part).padStart(2, '0'))
    .join('-');
}
