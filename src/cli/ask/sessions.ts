import { InputError } from '../../core/errors.ts';
import {
  type ConversationListing,
  listConversations,
  removeConversation,
} from '../../core/store/history/conversations.ts';
import { formatDuration } from '../../core/text/units.ts';
import type { Workspace } from '../../core/workspace.ts';
import { EXIT } from '../exit.ts';
import type { Terminal } from '../terminal.ts';
import { type Column, table } from '../views/table.ts';

const COLUMNS: Column<ConversationListing>[] = [
  { title: 'name', cell: ({ name }) => name },
  { title: 'agent', cell: ({ route }) => route },
  { title: 'turns', cell: ({ turns }) => String(turns), figures: true },
  { title: 'last turn', cell: ({ updatedAt }) => `${formatDuration(Date.now() - updatedAt)} ago` },
];

export function listSessions(workspace: Workspace, terminal: Terminal, asJson: boolean): number {
  const conversations = listConversations(workspace.history());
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

export function removeSession(workspace: Workspace, name: string): number {
  if (removeConversation(workspace.history(), name)) return EXIT.ok;
  throw new InputError(`no conversation is named "${name}"`, 'See polaris-ask --list-sessions.');
}
