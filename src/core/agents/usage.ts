import { sumUsage, type Usage } from '../store/history/calls.ts';
import type { TokenCounts } from './replies.ts';

/** The sum of what an agent reported, or undefined if it reported nothing. */
export function usageOf(reports: readonly TokenCounts[]): Usage | undefined {
  const usage = sumUsage(reports.map(separate));
  return usage.inputTokens + usage.outputTokens > 0 ? usage : undefined;
}

/** Agents differ on whether input includes the cache, and output the thinking. Their total shows which. */
function separate(counts: TokenCounts): Usage {
  const { inputTokens, outputTokens, totalTokens, thoughtTokens = 0 } = counts;
  const { cachedReadTokens: read = 0, cachedWriteTokens: written = 0 } = counts;
  const cached = read + written;
  const beyond = totalTokens === undefined ? cached : totalTokens - inputTokens - outputTokens;
  const thinkingApart = beyond === thoughtTokens || beyond === cached + thoughtTokens;
  const cacheApart = beyond >= cached && beyond !== thoughtTokens;
  return {
    inputTokens: inputTokens + (cacheApart ? cached : 0),
    outputTokens: outputTokens + (thinkingApart ? thoughtTokens : 0),
    cacheReadTokens: read,
    cacheWriteTokens: written,
    estimated: false,
  };
}
