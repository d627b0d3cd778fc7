import * as z from 'zod/mini';
import { count, duration, orEmpty, section, text } from './values.ts';

const promiseWord = z.string().check(z.regex(/^[^<>\n]{1,100}$/, 'must be a few words without < or >'));

export const loopSettings = {
  loop: orEmpty(
    section({
      max_iterations: count,
      long_suite: duration,
      max_time: duration,
      max_tokens: count,
      max_cost: z.number().check(z.positive()),
      max_wait: duration,
      timeout: duration,
      silence: duration,
      completion_promise: promiseWord,
      exam: z.boolean(),
    }),
  ),
  worktree: orEmpty(section({ setup: text })),
};
