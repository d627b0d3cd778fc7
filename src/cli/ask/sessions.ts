import { InputError } from '../../core/errors.ts';
import { listConversations, removeConversation } from '../../core/store/history/conversations.ts';
import { formatDuration, plural, SECOND } from '../../core/text/units.ts';
import type { Workspace } from '../../core/workspace.ts';
import { EXIT } from '../exit.ts';
import type { Terminal } from '../terminal.ts';
import { alignColumns } from '../views/columns.ts';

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
    return EXIT.ok;
  }
  const age = (time: number) => `${formatDuration(Math.ceil((Date.now() - time) / SECOND) * SECOND)} ago`;
  const rows = conversations.map(({ name, route, turns, updatedAt }) => [name, route, plural(turns, 'turn'), age(updatedAt)]);
  for (const line of alignColumns(rows)) terminal.print(line);
  if (rows.length === 0) terminal.note('No conversation is stored. Start one with --session NAME.');
  return EXIT.ok;
}

export function removeSession(workspace: Workspace, name: string): number {
  if (removeConversation(workspace.history(), name)) return EXIT.ok;
  throw new InputError(`no conversation is named "${name}"`, 'See polaris-ask --list-sessions.');
}
