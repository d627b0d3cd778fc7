import { hash } from 'node:crypto';
import type { Config } from '../config/load.ts';
import { findAnswer, saveAnswer } from '../store/history/answers.ts';
import { HOUR } from '../text/units.ts';
import type { Context } from '../context.ts';
import type { Respondent, Turn } from './turn.ts';
import type { StopReason } from './types.ts';

const DEFAULT_TTL = 1 * HOUR;

export function cacheTtl(config: Config): number {
  return config.user.settings.cache_ttl ?? DEFAULT_TTL;
}

/** Answers a bare call from the cache if it can, else through `respondent`. */
export async function answerWithCache(
  context: Context,
  respondent: Respondent,
  turn: Turn,
): Promise<{ stopReason: StopReason; cached: boolean }> {
  const { route, prompt, images, codeState, system, schema, folder, cache = true, accepts } = turn.request;
  if (folder !== undefined || !cache) return { stopReason: await respondent.answer(turn), cached: false };

  const ttl = cacheTtl(context.config);
  const extras = system || schema ? [system, schema] : [];
  const question = [route.name, route.model, respondent.identity, prompt, images ?? [], codeState, ...extras];
  const key = hash('sha256', JSON.stringify(question));
  const found = findAnswer(context.history(), key, ttl);
  if (found) {
    turn.model = found.model ?? undefined;
    turn.reportedUsage = { ...turn.usage, estimated: false };
    turn.emit({ type: 'text', text: found.text });
    return { stopReason: 'end_turn', cached: true };
  }

  const stopReason = await respondent.answer(turn);
  const { text, model = null, usedTools, forbiddenWrites } = turn;
  const isPlainAnswer = stopReason === 'end_turn' && text.trim() && !usedTools && forbiddenWrites.length === 0;
  if (isPlainAnswer && (accepts?.(text) ?? true)) saveAnswer(context.history(), key, { model, text }, ttl);
  return { stopReason, cached: false };
}
