import * as z from 'zod/mini';
import { allowances } from './allow.ts';
import { duration, orEmpty, section, word } from './values.ts';

const command = word.check(z.regex(/\S/, "can't be empty"));

const check = z.union([z.strictObject({ run: command, timeout: z.optional(duration) }), command]);

export const qaSettings = {
  qa: orEmpty(
    section({ checks: orEmpty(z.record(z.string(), check)), timeout: duration, allow: z.nullable(allowances) }),
  ),
};
