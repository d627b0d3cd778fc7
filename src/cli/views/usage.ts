import { stringify } from 'csv-stringify/sync';
import { reportData, type UsageGroup, type UsageReport } from '../../core/report/usage.ts';
import { formatCost, formatTokens, meanLatencyOf, passRateOf } from '../../core/report/usage-totals.ts';
import { oneLine } from '../../core/text/printable.ts';
import { formatCount, formatDuration, plural } from '../../core/text/units.ts';
import type { Output } from '../terminal.ts';
import { type Column, table } from './table.ts';

const MAX_KEY_WIDTH = 48;

const FIGURES: Record<string, (group: UsageGroup) => string> = {
  CALLS: ({ calls }) => formatCount(calls),
  FAILED: ({ failedCalls }) => formatCount(failedCalls),
  CACHED: ({ cacheHits }) => formatCount(cacheHits),
  INPUT: (group) => formatTokens(group, group.inputTokens),
  OUTPUT: (group) => formatTokens(group, group.outputTokens),
  LATENCY: (group) => orDash(meanLatencyOf(group), formatDuration),
  COST: formatCost,
  'QA PASS': (group) => orDash(passRateOf(group), (rate) => `${Math.round(rate * 100)}% of ${group.qaJudged}`),
};

export const USAGE_FORMATS = {
  table: renderTable,
  json: (report: UsageReport) => JSON.stringify(reportData(report)),
  csv: renderCsv,
};

function renderTable({ by, total, groups }: UsageReport, output: Output): string {
  if (groups.length === 0) return 'No calls were recorded.';
  const columns: Column<UsageGroup>[] = [
    ...by.map((grouping, index) => ({
      title: grouping.replace('_', ' '),
      cell: ({ keys }: UsageGroup) => oneLine(keys[index] ?? '-', MAX_KEY_WIDTH),
    })),
    ...Object.entries(FIGURES).map(([title, cell]) => ({ title, cell, figures: true })),
  ];
  const totalRow = { ...total, keys: by.map((_, index) => (index === 0 ? 'total' : '')) };
  const rows = groups.length > 1 ? [...groups, totalRow] : groups;
  return `${table(columns, rows, output)}\n\n${output.style.dim(footnotes(total).join('\n'))}`;
}

function footnotes({ cacheReadTokens, cacheWriteTokens, estimatedCalls, unpricedCalls }: UsageReport['total']) {
  const [read, written] = [cacheReadTokens, cacheWriteTokens].map(formatCount);
  return [
    'Costs are API-equivalent estimates, not what a subscription bills.',
    unpricedCalls > 0 && `They leave out ${plural(unpricedCalls, 'call')} of unknown price.`,
    estimatedCalls > 0 && `~ The tokens of ${plural(estimatedCalls, 'call')} are estimated from the text's length.`,
    cacheReadTokens + cacheWriteTokens > 0 && `Input includes the prompt cache: ${read} read, ${written} written.`,
  ].filter(Boolean);
}

/** A model's name comes from an agent or a server, so it must not become a spreadsheet's formula. */
function renderCsv(report: UsageReport): string {
  const { groups: records, ...total } = reportData(report);
  const columns = [...report.by, ...Object.keys(total)];
  const cast = { string: (text: string) => oneLine(text) };
  return stringify(records, { header: true, columns, cast, escape_formulas: true, quoted_match: ';' }).trimEnd();
}

function orDash(value: number | null, format: (value: number) => string): string {
  return value === null ? '-' : format(value);
}
