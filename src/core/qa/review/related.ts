import { codeContext } from '../../search/context.ts';
import type { Context } from '../../context.ts';
import { optionally } from '../optional.ts';
import type { GateRequest } from '../request.ts';

const MAX_TOKENS = 4000;
const MAX_QUERY = 4000;

/** Code that bears on a diff, with its callers. */
export async function relatedCode(context: Context, diff: string, request: GateRequest): Promise<string> {
  const changed = diff.match(/(?<=^[+-])(?![+-]{2} ).+|(?<=^@@ .{1,40} @@ ).+/gm) ?? [];
  const query = [request.task, ...changed].join('\n').slice(0, MAX_QUERY);
  if (!/\w/.test(query)) return '';
  const search = () => codeContext(context, query, { maxTokens: MAX_TOKENS, signal: request.signal });
  return (await optionally(request, 'the reviewer gets no related code', search)) ?? '';
}
