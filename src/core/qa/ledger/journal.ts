import { relative } from 'node:path';
import * as z from 'zod/mini';
import { parseJson } from '../../text/json.ts';
import { ENDED_EARLY, type Runner } from './runner.ts';

const words = z.optional(z.string());
const amount = z.optional(z.nullable(z.number()));

const eventSchema = z.discriminatedUnion('event', [
  z.object({ event: z.enum(['start', 'watch']) }),
  z.object({ event: z.literal('exit'), file: z.string() }),
  z.object({ event: z.literal('end'), unfinished: amount }),
  z.object({
    event: z.literal('test'),
    name: z.string(),
    status: z.enum(['passed', 'failed', 'skipped']),
    ms: amount,
    line: amount,
    file: words,
    selector: words,
    isInline: z.optional(z.boolean()),
    message: words,
    trace: words,
    expected: words,
    actual: words,
  }),
]);

/** Reads what Polaris's own reporters write, for the runners that have no report to ask for. */
export function journalOf(name: string): Runner {
  return {
    name,
    read(report, { checkout }) {
      const events = report.split('\n').flatMap((line) => eventSchema.safeParse(parseJson(line)).data ?? []);
      const tests = events.flatMap((each) =>
        each.event === 'test' ? { ...each, ms: each.ms ?? undefined, line: each.line ?? undefined } : [],
      );
      const last = events.at(-1);
      if (last?.event === 'watch') return { tests, flaws: [`${name} was started in watch mode, and would never end`] };
      if (last?.event === 'exit')
        return {
          tests,
          flaws: [`the process of ${relative(checkout.folder, last.file)} exited before its tests were over`],
        };
      return { tests, flaws: last?.event === 'end' && !last.unfinished ? [] : [ENDED_EARLY] };
    },
  };
}
