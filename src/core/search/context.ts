import { PLAN_FILE } from '../config/locations.ts';
import type { IndexRun } from '../indexing/events.ts';
import type { StoredChunk } from '../store/index/chunks.ts';
import { fenced } from '../text/fence.ts';
import { estimateTokens } from '../text/units.ts';
import type { Workspace } from '../workspace.ts';
import { type Hit, searchCode } from './search.ts';

const MAX_HITS = 12;

/** The code that bears on `query`, as text for a prompt of at most `maxTokens`. It is empty if nothing is found. */
export async function codeContext(
  workspace: Workspace,
  query: string,
  { maxTokens, ...run }: IndexRun & { maxTokens: number },
): Promise<string> {
  if (!query.trim()) return '';
  const hits = await searchCode(workspace, { ...run, query, limit: MAX_HITS, expand: true });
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
  const lines = hit.content.split('\n');
  const related = (hit.related ?? []).map((each) => `- ${each.relation}: ${label(each)}`);
  for (let shown = lines.length; shown > 0; shown = Math.floor(shown * 0.75)) {
    const code = [...lines.slice(0, shown), ...(shown < lines.length ? ['…'] : [])].join('\n');
    const section = [`### ${label(hit)}`, fenced(code, hit.language), ...related].join('\n');
    if (estimateTokens(section) <= tokens) return section;
  }
  const mention = `### ${label(hit)}`;
  return estimateTokens(mention) <= tokens ? mention : undefined;
}

function label({ path, startLine, endLine, kind, name }: StoredChunk): string {
  return `${path}:${startLine}-${endLine}${name ? ` (${kind} ${name})` : ''}`;
}
