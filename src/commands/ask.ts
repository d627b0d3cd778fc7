import { existsSync, statSync } from 'node:fs';
import { type AskFlags, manual } from '../cli/ask/manual.ts';
import { defineCommand, expectNoWords } from '../cli/command.ts';
import { withPipedInput } from '../cli/stdin.ts';
import { InputError } from '../core/errors.ts';
import { openContext } from '../core/context.ts';

const CONFLICTS = [
  ['bare', 'session', 'a bare call is always a fresh conversation'],
  ['bare', 'chat', 'a bare call is always a fresh conversation'],
  ['list-sessions', 'remove-session', 'each is a command of its own'],
  ['schema', 'chat', 'a chat has many answers'],
  ['patch', 'bare', 'a bare call has no files'],
  ['patch', 'chat', 'a patch is the work of one turn'],
  ['patch', 'session', 'a patch is the work of one turn'],
  ['patch', 'schema', 'each is what stdout holds'],
  ['json', 'events', 'the last event is the result that --json prints'],
] as const;

export default defineCommand(manual, async ({ flags, words, ...session }) => {
  refuseConflicts(flags);
  if (flags.folder !== undefined) enter(flags.folder);
  const context = await openContext();
  if (flags['list-sessions'] || flags['remove-session'] !== undefined) {
    expectNoWords(words);
    const { listSessions, removeSession } = await import('../cli/ask/sessions.ts');
    const name = flags['remove-session'];
    return name === undefined
      ? listSessions(context, session.terminal, flags.json)
      : removeSession(context, session.terminal, flags.json, name);
  }

  const [{ Asker }, { readAttachments, splitWords }] = await Promise.all([
    import('../cli/ask/asker.ts'),
    import('../cli/ask/question.ts'),
  ]);
  const { agent, prompt } = splitWords(context.config, words);
  const schema =
    flags.schema === undefined
      ? undefined
      : await (await import('../core/models/schema.ts')).readSchema(flags.schema, session.signal);
  const terminal = flags.patch && !flags.json && !flags.events ? session.terminal.aside() : session.terminal;
  const attachments = await readAttachments(flags, session.signal);
  const asker = new Asker(context, { ...session, terminal }, flags, agent, attachments, schema);
  try {
    if (flags.chat) return await (await import('../cli/ask/chat.ts')).chat(asker, prompt, session);
    const message = flags.stdin ? await withPipedInput(prompt, session.signal, flags.timeout) : prompt;
    if (!message.trim() && !flags.file)
      throw new InputError('no prompt was given', 'Give one as an argument, pipe one in, or use --chat.');
    if (!flags.patch) return await asker.ask(message);
    return await (await import('../cli/ask/patch.ts')).askForPatch(asker, message, { context, flags, ...session });
  } finally {
    await asker.close();
  }
});

function enter(folder: string): void {
  if (!existsSync(folder) || !statSync(folder).isDirectory())
    throw new InputError(`${folder} is not a folder`, 'Give -C a folder that exists.');
  process.chdir(folder);
}

function refuseConflicts(flags: AskFlags): void {
  const conflict = CONFLICTS.find(([one, other]) => flags[one] && flags[other]);
  if (!conflict) return;
  const [one, other, reason] = conflict;
  throw new InputError(`--${one} can't be used with --${other}: ${reason}`, 'Leave one of them out.');
}
