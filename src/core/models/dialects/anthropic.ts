import * as z from 'zod/mini';
import type { Usage } from '../../store/history/calls.ts';
import type { StopReason } from '../types.ts';
import { type ApiDialect, count, ending, words } from './dialect.ts';

/** The API wants a limit, and every current model allows this one. */
const DEFAULT_MAX_TOKENS = 8192;

const counts = z.object({
  input_tokens: count,
  output_tokens: count,
  cache_read_input_tokens: count,
  cache_creation_input_tokens: count,
});
const block = z.object({ text: words, thinking: words, stop_reason: words });

// A whole message and the events of a stream share their field names.
const reply = z.object({
  content: z.nullish(z.array(block)),
  delta: z.nullish(block),
  stop_reason: words,
  usage: z.nullish(counts),
  message: z.nullish(z.object({ usage: z.nullish(counts) })),
});

const STOP_REASONS = new Map<string, StopReason>([
  ['end_turn', 'end_turn'],
  ['stop_sequence', 'end_turn'],
  // Only an agent behind the proxy has tools. It goes on from these with another request.
  ['tool_use', 'end_turn'],
  ['pause_turn', 'end_turn'],
  ['compaction', 'end_turn'],
  ['max_tokens', 'max_tokens'],
  ['model_context_window_exceeded', 'max_tokens'],
  ['refusal', 'refusal'],
]);

export const anthropic: ApiDialect = {
  // Anthropic's own clients take the address without its version, and OpenAI's with it, so people write both.
  path: (baseUrl) => (baseUrl.endsWith('/v1') ? '/messages' : '/v1/messages'),

  body({ model, prompt, images, maxTokens = DEFAULT_MAX_TOKENS, system, schema }) {
    const pictures = images.map(({ mimeType, base64 }) => ({
      type: 'image',
      source: { type: 'base64', media_type: mimeType, data: base64 },
    }));
    const content = images.length > 0 ? [...pictures, { type: 'text', text: prompt }] : prompt;
    const output_config = schema && { format: { type: 'json_schema', schema } };
    return { model, system, output_config, max_tokens: maxTokens, messages: [{ role: 'user', content }], stream: true };
  },

  read(data, earlier) {
    const { data: event } = reply.safeParse(data);
    if (!event) return undefined;
    const blocks = event.content ?? (event.delta ? [event.delta] : []);
    const reason = event.stop_reason ?? event.delta?.stop_reason;
    const usage = event.usage ?? event.message?.usage;
    return {
      text: blocks.map(({ text }) => text).join(''),
      thinking: blocks.map(({ thinking }) => thinking).join(''),
      ...ending(reason, STOP_REASONS),
      usage: usage ? updated(earlier, usage) : undefined,
    };
  },
};

/** Counts are running totals, and a later event may leave some out. The API's input count excludes the cache. */
function updated(earlier: Usage | undefined, now: z.output<typeof counts>): Usage {
  const cacheReadTokens = now.cache_read_input_tokens ?? earlier?.cacheReadTokens ?? 0;
  const cacheWriteTokens = now.cache_creation_input_tokens ?? earlier?.cacheWriteTokens ?? 0;
  const uncached =
    now.input_tokens ?? (earlier ? earlier.inputTokens - earlier.cacheReadTokens - earlier.cacheWriteTokens : 0);
  return {
    inputTokens: uncached + cacheReadTokens + cacheWriteTokens,
    outputTokens: now.output_tokens ?? earlier?.outputTokens ?? 0,
    cacheReadTokens,
    cacheWriteTokens,
    estimated: false,
  };
}
