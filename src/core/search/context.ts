import { PLAN_FILE } from '../config/locations.ts';
import type { IndexRun } from '../indexing/events.ts';
import { fenced } from '../text/fence.ts';
import { estimateTokens } from '../text/units.ts';
import type { Context } from '../context.ts';
import { excerptOf, type Hit, labelOf } from './hit.ts';
import { searchCode } from './search.ts';

const MAX_HITS = 12;

/** The code that bears on `query`, as text for a prompt of at most `maxTokens`. It is empty if nothing is found. */
export async function codeContext(
  context: Context,
  query: string,
  { maxTokens, ...run }: IndexRun & { maxTokens: number },
): Promise<string> {
  if (!query.trim()) return '';
  const hits = await searchCode(context, { ...run, query, limit: MAX_HITS, expand: true });
  // The plan matches its own tasks best of all, and is no code.
  const code = hits.filter(({ path }) => path !== PLAN_FILE);
  return renderHits(code, maxTokens);
}

/** Hits as Markdown, best first. One that doesn't fit is cut short, or only named. */
export function renderHits(hits: readonly Hit[], maxTokens: number): string {
  const sections: string[] = [];
  let room = maxTokens;
  for (const hit of hits) {
    // No hit takes more than half, so that one long function can't crowd out the rest.
    const section = largestFitting(hit, hits.length > 1 ? Math.min(room, maxTokens / 2) : room);
    if (section === undefined) continue;
    sections.push(section);
    room -= estimateTokens(`${section}\n\n`);
  }
  return sections.join('\n\n');
}

function largestFitting(hit: Hit, tokens: number): string | undefined {
  const title = `### ${labelOf(hit)}`;
  const related = (hit.related ?? []).map((each) => `- ${each.relation}: ${labelOf(each)}`);
  for (let shown = hit.endLine - hit.startLine + 1; shown > 0; shown = Math.floor(shown * 0.75)) {
    const section = [title, fenced(excerptOf(hit, shown), hit.language), ...related].join('\n');
    if (estimateTokens(section) <= tokens) return section;
  }
  return estimateTokens(title) <= tokens ? title : undefined;
}
