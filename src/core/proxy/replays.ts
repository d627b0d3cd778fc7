import { hash } from 'node:crypto';
import * as z from 'zod/mini';
import { fingerprintTree } from '../agents/tree-state.ts';
import { cacheTtl } from '../models/cache.ts';
import { findAnswer, saveAnswer } from '../store/history/answers.ts';
import { parseJson } from '../text/json.ts';
import type { Context } from '../context.ts';
import type { ProxiedRequest } from './forward.ts';

/** Who asks and for which version of the API, as against what changes with each try or session. */
const SHAPING_HEADERS = /^(authorization|x-api-key|api-key|anthropic-.*)$/;

const replay = z.object({ contentType: z.string(), body: z.string() });
export type Replay = z.output<typeof replay>;

/** One request's place in the cache. */
export interface ReplaySlot {
  found: Replay | undefined;
  save(replay: Replay): void;
}

/** Only a digest of the request is stored, so neither its key nor its prompt is. */
export async function replaySlot(
  context: Context,
  { upstream, request }: ProxiedRequest,
  question: Record<string, unknown>,
): Promise<ReplaySlot> {
  const headers = Object.entries(request.headers)
    .filter(([name]) => SHAPING_HEADERS.test(name))
    .sort(([a], [b]) => (a < b ? -1 : 1));
  // Claude Code puts its session's id in `metadata`, which the model never sees.
  const asked = [upstream.href, request.url, headers, { ...question, metadata: undefined }];
  const key = hash('sha256', JSON.stringify([asked, await fingerprintTree(context.root)]));
  const ttl = cacheTtl(context.config);
  const stored = findAnswer(context.history(), key, ttl);
  return {
    found: stored && replay.safeParse(parseJson(stored.text)).data,
    save: (fresh) => saveAnswer(context.history(), key, { model: null, text: JSON.stringify(fresh) }, ttl),
  };
}
