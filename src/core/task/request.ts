import * as z from 'zod/mini';
import type { NewTask } from '../plan/edit.ts';
import { TASK_MARK } from '../plan/lines.ts';
import { clip } from '../text/clip.ts';
import { parseJson } from '../text/json.ts';
import { oneLine, printable } from '../text/printable.ts';

const TITLE_LENGTH = 200;
const TEXT_LENGTH = 60_000;
/** A brief cuts a task that is much longer. */
const DETAILS_LENGTH = 7000;

/** What gh and glab print into a pipe, above an issue or a comment. */
const HEADER = /^((?:[a-z-]+:\t.*\n)+)--(?:\n|$)/;

const optionalText = z.nullish(z.string());
const ticketSchema = z.looseObject({ title: optionalText, body: optionalText, description: optionalText });

/** A text as a tracker prints it. Plain text is all body. */
interface Ticket {
  title: string | undefined;
  body: string;
  /** Its other fields, such as its number, labels and comments. */
  fields: string;
}

/** One task in a person's words, which may be a stranger's. */
export interface Request {
  title: string;
  text: string;
}

export function readTicket(given: string): Ticket {
  const json = ticketSchema.safeParse(parseJson(given)).data;
  if (json) {
    const { title, body, description, ...rest } = json;
    const fields = JSON.stringify(rest, (_key, value: unknown) => value || undefined);
    return { title: title ?? undefined, body: body ?? description ?? '', fields: fields === '{}' ? '' : fields };
  }
  const [whole = '', header = ''] = HEADER.exec(given) ?? [];
  const fields = header.split('\n').filter((line) => /^(?!title:).*\t\S/.test(line));
  return { title: /^title:\t(.+)/.exec(header)?.[1], body: given.slice(whole.length), fields: fields.join('\n') };
}

/** `words` are the user's own, and `given` is from a file or a pipe. Without a ticket's title, the first line is one. */
export function readRequest(words: string, given = ''): Request {
  const ticket = readTicket(printable(given || words));
  const parts = [ticket.title, given && words, ticket.body, ticket.fields].flatMap((part) => part?.trim() || []);
  const whole = printable(parts.join('\n\n'));
  const [first = '', ...rest] = whole.split('\n');
  const title = oneLine(first.replace(/^#+ /, ''), TITLE_LENGTH);
  return { title, text: clip(first.trim() === title ? rest.join('\n').trim() : whole, TEXT_LENGTH) };
}

/** In a quotation no line is a check, an allowance or another task. */
export function asTask({ title, text }: Request): Required<NewTask> {
  const lines = text ? text.split('\n').flatMap((line) => line.match(/.{1,4000}/gsu) ?? '') : [];
  return {
    text: TASK_MARK.test(title) ? `${title}.` : title || 'Do what this asks',
    details: lines.map((line) => `> ${line}`.trimEnd()),
  };
}

/** A long request is also the run's goal, which workers, examiners and reviewers get whole. */
export function asGoal(request: Request): string | undefined {
  const quoted = asTask(request).details.join('\n');
  return quoted.length > DETAILS_LENGTH ? quoted : undefined;
}
