import * as z from 'zod/mini';
import { orEmpty, section, text, word } from './values.ts';

const path = z.string().check(z.regex(/^(?:\/|~\/|~$)/, 'must be an absolute path, or start with ~/'));
const host = z
  .string()
  .check(
    z.regex(/^(?:\*\.)?[\w.-]+(?::\d{1,5})?$/, 'must be a host, as in example.com, *.example.com or localhost:8080'),
  );

const sandbox = section({ write: z.array(path), hide: z.array(path), hosts: z.array(host), pass_env: z.array(text) });
export type SandboxSettings = z.output<typeof sandbox>;

const prefix = z.array(word).check(z.minLength(1));

export const isolationSettings = {
  sandbox: orEmpty(sandbox),
  workspaces: orEmpty(section({ max_gb: z.number().check(z.gte(0)) })),
  launchers: orEmpty(
    z.record(z.string(), z.union([prefix, z.strictObject({ command: prefix, pass_env: z.optional(z.array(text)) })])),
  ),
};
