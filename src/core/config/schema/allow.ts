import * as z from 'zod/mini';
import { text } from './values.ts';

/** `qa.allow`: findings of the guard that a person accepts. */
export const allowances = z.array(
  z.strictObject({ rule: text, path: z.optional(text), test: z.optional(text), reason: text }),
);
