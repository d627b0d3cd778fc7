import type { Exchange } from '../store/history/conversations.ts';
import { clip } from '../text/clip.ts';
import type { Context } from '../context.ts';
import { callModel } from './call.ts';
import { recapPrompt, summaryPrompt } from './prompts.ts';
import { ModelError, type ModelRequest, type Route } from './types.ts';

/** A conversation this short is its own best summary, and costs no call. */
const VERBATIM_LENGTH = 6000;
const MAX_TRANSCRIPT_LENGTH = 100_000;

export interface Summariser extends Pick<ModelRequest, 'signal' | 'onEvent'> {
  /** Who writes a summary. It is asked only when one is needed. */
  route(): Route | undefined;
}

/** What a new session is told of the conversation so far. */
export async function writeRecap(
  context: Context,
  exchanges: readonly Exchange[],
  summariser: Summariser,
): Promise<string> {
  const transcript = exchanges.map(({ prompt, answer }) => `User: ${prompt}\n\nAssistant: ${answer}`).join('\n\n');
  const summary = transcript.length > VERBATIM_LENGTH ? await summarise(context, transcript, summariser) : undefined;
  return recapPrompt(summary || clip(transcript, VERBATIM_LENGTH));
}

async function summarise(context: Context, transcript: string, summariser: Summariser): Promise<string | undefined> {
  const { signal, onEvent } = summariser;
  const route = summariser.route();
  if (!route) return undefined;
  try {
    const prompt = summaryPrompt(clip(transcript, MAX_TRANSCRIPT_LENGTH));
    const { text, stopReason } = await callModel(context, { route, prompt, stage: 'summary', signal });
    return stopReason === 'end_turn' ? text.trim() : undefined;
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    onEvent?.({ type: 'warning', message: `the conversation is passed on shortened, since ${error.message}` });
    return undefined;
  }
}
