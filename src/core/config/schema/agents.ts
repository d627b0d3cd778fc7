import * as z from 'zod/mini';
import { POLICIES } from '../vocabulary.ts';
import { orEmpty, section, text, word } from './values.ts';

const agent = section({
  command: text,
  args: z.array(word),
  env: z.record(z.string(), word),
  policy: z.enum(POLICIES),
  model: text,
});

const provider = z.strictObject({
  api: z.enum(['openai', 'anthropic', 'voyage']),
  base_url: z.optional(z.url({ protocol: /^https?$/, error: 'must be an http or https address' })),
  key_env: z.optional(text),
});
export type ProviderSettings = z.output<typeof provider>;

export const agentSettings = {
  agents: orEmpty(z.record(z.string(), orEmpty(agent))),
  providers: orEmpty(z.record(z.string(), provider)),
};
