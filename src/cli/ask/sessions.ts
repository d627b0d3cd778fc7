import { InputError } from '../../core/errors.ts';
import {
  type ConversationListing,
  listConversations,
  removeConversation,
} from '../../core/store/history/conversations.ts';
import { formatAge } from '../../core/text/units.ts';
import type { Context } from '../../core/context.ts';
import { EXIT } from '../exit.ts';
import type { Terminal } from '../terminal.ts';
import { type Column, table } from '../views/table.ts';

const COLUMNS: Column<ConversationListing>[] = [
  { title: 'name', cell: ({ name }) => name },
  { title: 'agent', cell: ({ route }) => route },
  { title: 'turns', cell: ({ turns }) => String(turns), figures: true },
  { title: 'last turn', cell: ({ updatedAt }) => formatAge(Date.now() - updatedAt) },
];

export function listSessions(context: Context, terminal: Terminal, asJson: boolean): number {
  const history = context.pastHistory();
  const conversations = history ? listConversations(history) : [];
  if (asJson) {
    const sessions = conversations.map(({ name, route, turns, updatedAt }) => ({
      name,
      agent: route,
      turns,
      updated_at: new Date(updatedAt).toISOString(),
    }));
    terminal.json({ sessions });
  } else if (conversations.length > 0) terminal.print(table(COLUMNS, conversations, terminal.stdout));
  else terminal.note('No conversation is stored. Start one with --session NAME.');
  return EXIT.ok;
}

export function removeSession(context: Context, terminal: Terminal, asJson: boolean, name: string): number {
  const history = context.pastHistory();
  if (!history || !removeConversation(history, name))
    throw new InputError(`no conversation is named "${name}"`, 'See polaris-ask --list-sessions.');
  if (asJson) terminal.json({ name, action: 'remove' });
  return EXIT.ok;
}
