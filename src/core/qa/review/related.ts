import { PLAN_FILE } from '../../config/locations.ts';
import { asExpected } from '../../errors.ts';
import { renderHits } from '../../search/context.ts';
import { searchCode } from '../../search/search.ts';
import type { Workspace } from '../../workspace.ts';
import type { GateRequest } from '../request.ts';

const MAX_TOKENS = 4000;
const MAX_HITS = 10;
const MAX_QUERY = 4000;

/** Code that bears on a diff, with its callers. A review can do without it, so a broken index only warns. */
export async function relatedCode(
  workspace: Workspace,
  diff: string,
  { task = '', signal, onEvent }: GateRequest,
): Promise<string> {
  const changed = diff.match(/(?<=^[+-])(?![+-]{2} ).+|(?<=^@@ .{1,40} @@ ).+/gm) ?? [];
  const query = [task, ...changed].join('\n').slice(0, MAX_QUERY);
  if (!/\w/.test(query)) return '';
  try {
    const hits = await searchCode(workspace, { query, limit: MAX_HITS, expand: true, signal });
    return renderHits(
      hits.filter(({ path }) => path !== PLAN_FILE),
      MAX_TOKENS,
    );
  } catch (error) {
    const expected = asExpected(error);
    if (!expected || signal.aborted) throw error;
    onEvent?.({ type: 'warning', message: `the reviewer gets no related code: ${expected.message}` });
    return '';
  }
}
