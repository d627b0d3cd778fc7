import * as z from 'zod/mini';
import type { StopReason } from '../types.ts';
import { type ApiDialect, cacheCounts, ending, openAiUsage, words } from './dialect.ts';

const message = z.nullish(z.object({ content: words, reasoning_content: words, refusal: words }));
const counts = z.object({ prompt_tokens: z.int(), completion_tokens: z.int(), prompt_tokens_details: cacheCounts });

const reply = z.object({
  choices: z.nullish(z.array(z.object({ delta: message, message, finish_reason: words }))),
  usage: z.nullish(counts),
});

const STOP_REASONS = new Map<string, StopReason>([
  ['stop', 'end_turn'],
  ['length', 'max_tokens'],
  ['content_filter', 'refusal'],
  // Servers that imitate this API pass their own model's words on.
  ['end_turn', 'end_turn'],
  ['stop_sequence', 'end_turn'],
  ['eos', 'end_turn'],
  ['eos_token', 'end_turn'],
  ['max_tokens', 'max_tokens'],
  ['model_length', 'max_tokens'],
]);

export const openai: ApiDialect = {
  path: () => '/chat/completions',

  body({ model, prompt, images, maxTokens, system, schema, isLocal }) {
    const pictures = images.map(({ mimeType, base64 }) => ({
      type: 'image_url',
      image_url: { url: `data:${mimeType};base64,${base64}` },
    }));
    const content = images.length > 0 ? [{ type: 'text', text: prompt }, ...pictures] : prompt;
    return {
      model,
      messages: [...(system ? [{ role: 'system', content: system }] : []), { role: 'user', content }],
      max_completion_tokens: maxTokens,
      // Ollama knows only the older name, which OpenAI refuses beside the newer.
      max_tokens: isLocal ? maxTokens : undefined,
      response_format: schema && { type: 'json_schema', json_schema: { name: 'answer', schema } },
      stream: true,
      stream_options: { include_usage: true },
    };
  },

  read(data) {
    const { data: parsed } = reply.safeParse(data);
    if (!parsed) return undefined;
    const { choices, usage } = parsed;
    const [choice] = choices ?? [];
    const said = choice?.delta ?? choice?.message;
    const finish = choice?.finish_reason ?? (choice?.message ? 'stop' : undefined);
    return {
      text: said?.content || said?.refusal || undefined,
      thinking: said?.reasoning_content ?? undefined,
      ...ending(said?.refusal ? 'content_filter' : finish, STOP_REASONS),
      usage: usage ? openAiUsage(usage.prompt_tokens, usage.completion_tokens, usage.prompt_tokens_details) : undefined,
    };
  },
};
