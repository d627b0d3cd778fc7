import * as z from 'zod/mini';
import { NAME_PATTERN, POLICIES, PRESET_NAMES } from '../vocabulary.ts';
import { count, duration, orEmpty, section, text, word } from './values.ts';

const name = z.string().check(z.regex(NAME_PATTERN, 'is not a usable name\nUse letters, digits, dots, - and _.'));

const agent = section({
  preset: z.enum(PRESET_NAMES),
  command: text,
  args: z.array(word),
  env: orEmpty(z.record(z.string(), word)),
  pass_env: z.array(text),
  policy: z.enum(POLICIES),
  model: text,
  proxy: z.boolean(),
  remote_folder: z.string().check(z.startsWith('/', 'must be an absolute path')),
  start_timeout: duration,
});
export type AgentSettings = z.output<typeof agent>;

const provider = z.strictObject({
  api: z.enum(['openai', 'anthropic', 'voyage']),
  base_url: z.optional(z.url({ protocol: /^https?$/, error: 'must be an http or https address' })),
  key_env: z.optional(text),
  model: z.optional(text),
  max_tokens: z.optional(count),
});
export type ProviderSettings = z.output<typeof provider>;

export const agentSettings = {
  agents: orEmpty(z.record(name, orEmpty(agent))),
  providers: orEmpty(z.record(name, provider)),
  cache_ttl: duration,
};
