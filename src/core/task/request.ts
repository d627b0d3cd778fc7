import * as z from 'zod/mini';
import type { NewTask } from '../plan/edit.ts';
import { TASK_MARK } from '../plan/lines.ts';
import { clip } from '../text/clip.ts';
import { parseJson } from '../text/json.ts';
import { oneLine, printable } from '../text/printable.ts';

const TITLE_LENGTH = 200;
const TEXT_LENGTH = 60_000;

const ticketSchema = z.object({
  title: z.string(),
  body: z.nullish(z.string()),
  description: z.nullish(z.string()),
});

/** One task in a person's words, which may be a stranger's. */
export interface Request {
  title: string;
  text: string;
}

/** The title is the one that gh or glab prints, in lines or as JSON, or else the first line. */
export function readRequest(given: string): Request {
  const ticket = ticketSchema.safeParse(parseJson(given)).data;
  const whole = printable(ticket ? `${ticket.title}\n\n${ticket.body ?? ticket.description ?? ''}` : given).trim();
  const [first = '', ...rest] = whole.split('\n');
  const title = oneLine((/^title:\t(.*\S)/m.exec(whole)?.[1] ?? first).replace(/^#+ /, ''), TITLE_LENGTH);
  return { title, text: clip(first.trim() === title ? rest.join('\n').trim() : whole, TEXT_LENGTH) };
}

/** In a quotation no line is a check, an allowance or another task. */
export function asTask({ title, text }: Request): NewTask {
  const lines = text ? text.split('\n').flatMap((line) => line.match(/.{1,4000}/gsu) ?? '') : [];
  return {
    text: TASK_MARK.test(title) ? `${title}.` : title || 'Do what this asks',
    details: lines.map((line) => `> ${line}`.trimEnd()),
  };
}
