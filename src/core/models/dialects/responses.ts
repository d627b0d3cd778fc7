// OpenAI's Responses API, which is the only one that some of its models serve.
import * as z from 'zod/mini';
import type { StopReason } from '../types.ts';
import { type ApiDialect, cacheCounts, type Delta, ending, openAiUsage, words } from './dialect.ts';

const part = z.object({ type: z.string(), text: words, refusal: words });

const response = z.object({
  status: words,
  error: z.nullish(z.object({ code: words, message: words })),
  incomplete_details: z.nullish(z.object({ reason: words })),
  output: z.nullish(z.array(z.object({ content: z.nullish(z.array(part)) }))),
  usage: z.nullish(z.object({ input_tokens: z.int(), output_tokens: z.int(), input_tokens_details: cacheCounts })),
});

const event = z.object({ type: z.string(), delta: words, code: words, message: words, response: z.nullish(response) });

const STOP_REASONS = new Map<string, StopReason>([
  ['completed', 'end_turn'],
  ['max_output_tokens', 'max_tokens'],
  ['content_filter', 'refusal'],
]);

export const responses: ApiDialect = {
  path: () => '/responses',

  body({ model, prompt, images, maxTokens, system, schema }) {
    const pictures = images.map(({ mimeType, base64 }) => ({
      type: 'input_image',
      image_url: `data:${mimeType};base64,${base64}`,
      detail: 'auto',
    }));
    return {
      model,
      instructions: system,
      input: [{ role: 'user', content: [{ type: 'input_text', text: prompt }, ...pictures] }],
      max_output_tokens: maxTokens,
      text: schema && { format: { type: 'json_schema', name: 'answer', schema, strict: false } },
      // Unless it is told not to, this API keeps what it is sent.
      store: false,
      stream: true,
    };
  },

  read(data) {
    const streamed = event.safeParse(data).data;
    if (streamed) return readEvent(streamed);
    const whole = response.safeParse(data).data;
    return whole?.status ? readWhole(whole) : undefined;
  },
};

function readEvent({ type, delta, code, message, response }: z.output<typeof event>): Delta {
  const text = delta ?? undefined;
  if (type === 'response.output_text.delta') return { text };
  if (type === 'response.refusal.delta') return { text, stopReason: 'refusal' };
  if (/^response\.reasoning_(?:summary_)?text\.delta$/.test(type)) return { thinking: text };
  if (type === 'error') return { failure: [code, message].filter(Boolean).join(': ') || type };
  const status = /^response\.(completed|incomplete|failed)$/.exec(type)?.[1];
  return status ? readEnd({ ...response, status }) : {};
}

function readWhole(whole: z.output<typeof response>): Delta {
  const parts = whole.output?.flatMap(({ content }) => content ?? []) ?? [];
  return {
    text: parts.map(({ type, text, refusal }) => (type === 'output_text' ? text : refusal)).join(''),
    ...readEnd(whole),
    ...(parts.some(({ type }) => type === 'refusal') && { stopReason: 'refusal' }),
  };
}

function readEnd({ status, error, incomplete_details, usage }: z.output<typeof response>): Delta {
  return {
    ...ending(incomplete_details?.reason ?? status, STOP_REASONS),
    ...(error && { failure: `${error.code}: ${error.message}` }),
    usage: usage ? openAiUsage(usage.input_tokens, usage.output_tokens, usage.input_tokens_details) : undefined,
  };
}
