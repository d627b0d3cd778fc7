// Every key of the two config files.
import { normalize } from 'node:path';
import * as z from 'zod/mini';
import { allowances, count, duration, orEmpty, section, text, word } from './values.ts';
import { NAME_PATTERN, POLICIES, PRESET_NAMES, STAGES, TASK_TYPES } from './vocabulary.ts';

const matching = (pattern: RegExp, complaint: string) => z.string().check(z.regex(pattern, complaint));
const percent = z.number().check(z.gte(0), z.lte(100));

function eachOf<Schema extends z.ZodMiniType>(keys: readonly string[], schema: Schema) {
  return orEmpty(section(Object.fromEntries(keys.map((key) => [key, schema]))));
}

const routes = eachOf(['default', ...STAGES, ...TASK_TYPES], text);
const strengths = eachOf(TASK_TYPES, orEmpty(z.record(z.string(), percent)));

const name = matching(NAME_PATTERN, 'is not a usable name\nUse letters, digits, dots, - and _.');

const agent = section({
  preset: z.enum(PRESET_NAMES),
  command: text,
  args: z.array(word),
  env: orEmpty(z.record(z.string(), word)),
  pass_env: z.array(text),
  policy: z.enum(POLICIES),
  model: text,
  proxy: z.boolean(),
  remote_folder: matching(/^\//, 'must be an absolute path'),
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

const path = matching(/^(?:\/|~\/|~$)/, 'must be an absolute path, or start with ~/');
const host = matching(
  /^(?:\*\.)?[\w.-]+(?::\d{1,5})?$/,
  'must be a host, as in example.com, *.example.com or localhost:8080',
);
const sandbox = section({ write: z.array(path), hide: z.array(path), hosts: z.array(host), pass_env: z.array(text) });
export type SandboxSettings = z.output<typeof sandbox>;

const prefix = z.array(word).check(z.minLength(1));
const launcher = z.union([prefix, z.strictObject({ command: prefix, pass_env: z.optional(z.array(text)) })]);

/** Whatever starts a program, grants a permission or sends code somewhere is set here, never by a project. */
export const userSchema = section({
  agents: orEmpty(z.record(name, orEmpty(agent))),
  providers: orEmpty(z.record(name, provider)),
  cache_ttl: duration,
  embeddings: matching(
    /^(local|none|(~|\.{1,2})?\/.*|\w[\w.-]*\/.+)$/,
    'must be local, none, PROVIDER/MODEL or a folder\nStart a folder with /, ~/ or ./.',
  ),
  rerank: matching(/^\w[\w.-]*\/.+$/, 'must be PROVIDER/MODEL\nFor example: voyage/rerank-2.5.'),
  routes,
  strengths,
  sandbox: orEmpty(sandbox),
  workspaces: orEmpty(section({ max_gb: z.number().check(z.gte(0)) })),
  launchers: orEmpty(z.record(z.string(), launcher)),
  notify: text,
});
export type UserSettings = z.output<typeof userSchema>;

const normalized = z.transform((folder: string) => normalize(folder).replace(/(?<=.)\/$/, ''));
const insideProject = matching(/^(?!\/|\.\.(?:\/|$))/, 'must be a folder inside the project');
const asList = z.transform((glob: string) => [glob]);
const command = word.check(z.regex(/\S/, "can't be empty"));

const check = z.strictObject({
  run: command,
  timeout: z.optional(duration),
  cwd: z.optional(z.pipe(z.pipe(word, normalized), insideProject)),
  paths: z.optional(z.union([z.array(text), z.pipe(text, asList)])),
  results: z.optional(text),
});

const qa = section({
  checks: orEmpty(z.record(z.string(), z.union([check, command]))),
  timeout: duration,
  evidence_budget: duration,
  allow: z.nullable(allowances),
});

const loop = section({
  max_iterations: count,
  long_suite: duration,
  max_time: duration,
  max_tokens: count,
  max_cost: z.number().check(z.positive()),
  max_wait: duration,
  timeout: duration,
  silence: duration,
  completion_promise: matching(/^[^<>\n]{1,100}$/, 'must be a few words without < or >'),
  exam: z.boolean(),
});

export const projectSchema = section({
  routes,
  strengths,
  ownership: orEmpty(z.record(z.string(), text)),
  index: orEmpty(section({ drift_threshold: percent })),
  qa: orEmpty(qa),
  loop: orEmpty(loop),
  worktree: orEmpty(section({ setup: text })),
});
export type ProjectSettings = z.output<typeof projectSchema>;
