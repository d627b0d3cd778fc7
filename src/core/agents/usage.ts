import type { Usage } from '../store/history/calls.ts';
import type { TokenCounts } from './replies.ts';

/** The sum of what an agent reported, or undefined if it reported nothing. */
export function usageOf(reports: readonly TokenCounts[]): Usage | undefined {
  const parts = reports.map(separate);
  const sum = (key: keyof Counts) => parts.reduce((total, part) => total + part[key], 0);
  if (sum('input') + sum('output') === 0) return undefined;
  return {
    inputTokens: sum('input'),
    outputTokens: sum('output'),
    cacheReadTokens: sum('read'),
    cacheWriteTokens: sum('written'),
    estimated: false,
  };
}

type Counts = Record<'input' | 'output' | 'read' | 'written', number>;

/** Agents differ on whether input includes the cache, and output the thinking. Their total shows which. */
function separate(counts: TokenCounts): Counts {
  const { inputTokens, outputTokens, totalTokens, thoughtTokens = 0 } = counts;
  const { cachedReadTokens: read = 0, cachedWriteTokens: written = 0 } = counts;
  const cached = read + written;
  const beyond = totalTokens === undefined ? cached : totalTokens - inputTokens - outputTokens;
  const thinkingApart = beyond === thoughtTokens || beyond === cached + thoughtTokens;
  const cacheApart = beyond >= cached && beyond !== thoughtTokens;
  return {
    input: inputTokens + (cacheApart ? cached : 0),
    output: outputTokens + (thinkingApart ? thoughtTokens : 0),
    read,
    written,
  };
}
