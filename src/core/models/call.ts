import { findAgent, knownNames } from '../agents/registry.ts';
import { AgentRespondent } from '../agents/respondent.ts';
import type { Config } from '../config/load.ts';
import { InputError, Interrupted } from '../errors.ts';
import { recordCall } from '../store/history/calls.ts';
import type { Context } from '../context.ts';
import { suggest } from '../text/suggest.ts';
import { answerWithCache } from './cache.ts';
import { type Respondent, Turn } from './turn.ts';
import { type Answer, ModelError, type ModelRequest, TurnTimeout } from './types.ts';

/**
 * The one way to call a model, whether an agent or an HTTP API answers. Every call is recorded, however it ends.
 * A chat passes the same `respondent` to each of its calls.
 */
export async function callModel(
  context: Context,
  request: ModelRequest,
  respondent: Respondent = respondentNamed(context.config, request.route.name),
): Promise<Answer> {
  request.signal.throwIfAborted();
  // A history that can't be opened should stop the call before it costs anything.
  context.history();
  const started = performance.now();
  // What the user asks with polaris-ask is theirs to send.
  const secrets = request.stage === 'ask' ? undefined : await context.secrets();
  const mask = (text: string) => secrets?.mask(text) ?? text;
  const turn = new Turn({ ...request, prompt: mask(request.prompt) });
  const account = (status: string, cached: boolean) => {
    turn.end();
    const { model, usage, costUsd } = turn;
    const spent = { agent: request.route.name, model, usage, costUsd };
    const { stage, taskType } = request;
    request.onEvent?.({ type: 'usage', ...spent });
    const latencyMs = performance.now() - started;
    recordCall(context.history(), { ...spent, ...turn.sizes, stage, taskType, status, cached, latencyMs });
    return spent;
  };

  const ending = await answerWithCache(context, respondent, turn).catch((error: unknown) => {
    const cause: unknown = turn.signal.aborted ? turn.signal.reason : error;
    if (cause instanceof ModelError && !turn.usedTools && !turn.reportedUsage) turn.waive();
    account(statusOf(cause), false);
    throw cause;
  });
  return {
    ...account(ending.stopReason, ending.cached),
    ...ending,
    text: mask(turn.text),
    finalText: mask(turn.finalText),
    refused: turn.refused,
    denials: turn.denials,
    forbiddenWrites: turn.forbiddenWrites,
  };
}

export function statusOf(error: unknown): string {
  if (error instanceof ModelError) return error.fault;
  if (error instanceof TurnTimeout) return 'timeout';
  return error instanceof Interrupted ? 'interrupted' : 'failed';
}

export function respondentNamed(config: Config, name: string): Respondent {
  const agent = findAgent(config, name);
  if (agent) return new AgentRespondent(agent, config);
  const provider = new Map(Object.entries(config.user.settings.providers ?? {})).get(name);
  if (!provider)
    throw new InputError(`no enabled agent or provider is named "${name}"`, suggest(name, knownNames(config)));
  return {
    identity: provider,
    answer: async (turn) => (await import('./provider.ts')).askProvider({ ...provider, name }, turn),
    close: () => Promise.resolve(),
  };
}
